// SPDX-License-Identifier: GPL-2.0-only
#include <infiniband/umad_cm.h>
#include <infiniband/umad_sa.h>
#include <infiniband/verbs.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "cmd/snoop/details.h"
#include "cmd/snoop/line.h"
#include "cmd/snoop/values.h"
#include "event/address.h"
#include "mad/classes.h"
#include "mad/cm.h"
#include "mad/filter.h"
#include "print/cache.h"
#include "print/duration.h"
#include "print/print.h"
#include "print/timestamp.h"
#include "sys/dynlib.h"

static __always_inline void print_word(const char *key, const char *label, const char *word)
{
	print_key_as(key, label);
	print_string(word);
}

/* JSON has the number and the name; text the name, or failing that the number. */
static void print_named(const char *key, const char *name_key, unsigned int number,
			const char *name)
{
	char text[32];

	print_json_uint(key, number);
	if (name) {
		print_word(name_key, " ", name);
	} else {
		snprintf(text, sizeof(text), " %s-0x%02x", key, number);
		print_text(text);
	}
}

struct address_keys {
	const char *brief, *gid, *lid, *label;
};

/* Who asks whom for what takes a third of a line's time, and few lines have anything new there. */
struct subject {
	struct mad_address source, destination;
	uint32_t port, oui;
	uint16_t attr, qp;
	uint16_t direction;
	uint8_t class, method;
	char device_name[sizeof(((struct mad_record *)0)->device_name)];
};

static void print_end(const struct address_keys *keys, const struct mad_address *address)
{
	if (address->has_lid || address->has_gid || !print_style.json) {
		print_key_as(keys->brief, keys->label);
		print_address(address);
	}
	if (address->has_gid && print_style.json) {
		print_key(keys->gid);
		print_gid(address->gid);
	}
	if (address->has_lid)
		print_json_uint(keys->lid, address->lid);
}

static void print_place(const struct subject *subject)
{
	static const struct address_keys source = { "src", "sgid", "slid", " " };
	static const struct address_keys destination = { "dst", "dgid", "dlid", " > " };

	print_color(COLOR_NAME);
	print_word("ifname", " ", subject->device_name);
	if (subject->port) {
		print_key_as("port", "/");
		print_uint(subject->port);
	}
	print_color(COLOR_NONE);
	print_json_uint("qp", subject->qp);
	print_word("qp_name", " ", subject->qp ? "gsi" : "smi");
	if (subject->direction != MAD_PASSING)
		print_word("dir", " ", subject->direction == MAD_TX ? "tx" : "rx");
	print_color(COLOR_ADDRESS);
	print_end(&source, &subject->source);
	print_end(&destination, &subject->destination);
	print_color(COLOR_NONE);
}

static void print_header(const struct subject *subject)
{
	uint8_t class = subject->class;
	char text[sizeof("-0xff/0xffffffff")];

	print_named("class", "class_name", class, mad_class_name(class));
	if (mad_class_has_oui(class)) {
		snprintf(text, sizeof(text), "-0x%02x/0x%06x", class, subject->oui);
		print_text(text);
		print_json_uint("oui", subject->oui);
	} else if (class >= UMAD_CLASS_VENDOR_RANGE1_START &&
		   class <= UMAD_CLASS_VENDOR_RANGE1_END) {
		snprintf(text, sizeof(text), "-0x%02x", class);
		print_text(text);
	}
	print_named("method", "method_name", subject->method,
		    mad_method_name(class, subject->method));
	print_named("attr", "attr_name", subject->attr, mad_attr_name(class, subject->attr));
}

static void print_subject(const void *subject)
{
	print_place(subject);
	print_header(subject);
}

static void recall_subject(const struct mad_record *record)
{
	const uint8_t *mad = record->data;
	struct subject subject;

	/* Member by member: gcc clears a whole struct with an instruction that is slow to start. */
	subject.source = record->source;
	subject.destination = record->destination;
	subject.port = record->origin.port;
	subject.oui = mad_class_has_oui(mad_class(mad)) ? mad_oui(mad) : 0;
	subject.attr = mad_attr(mad);
	subject.qp = record->origin.qp;
	subject.direction = record->origin.direction;
	subject.class = mad_class(mad);
	subject.method = mad_method(mad);
	memcpy(subject.device_name, record->device_name, sizeof(subject.device_name));
	print_cached(print_subject, &subject, cache_key_size(&subject, device_name));
}

static void print_rmpp(const struct rmpp *rmpp)
{
	print_word("rmpp", " rmpp ", name_of(rmpp_types, rmpp->type));
	if (rmpp->type == RMPP_DATA || rmpp->type == RMPP_ACK) {
		print_key_as("rmpp_segment", " ");
		print_uint(rmpp->segment);
	}
	if (rmpp->type == RMPP_DATA) {
		print_flag("rmpp_first", " first", rmpp->first);
		print_flag("rmpp_last", " last", rmpp->last);
		print_json_uint("rmpp_length", rmpp->length_or_window);
	} else if (rmpp->type == RMPP_ACK) {
		print_key_as("rmpp_window", " window ");
		print_uint(rmpp->length_or_window);
	} else {
		print_color(COLOR_FAILURE);
		print_key_as("rmpp_status", " ");
		print_uint(rmpp->status);
		print_word("rmpp_status_name", " (",
			   name_of(rmpp_statuses, rmpp->status) ?: "unknown");
		print_text(")");
		print_color(COLOR_NONE);
	}
}

static void print_connection(const struct sighting *sighting)
{
	const struct exchange *exchange = &sighting->exchange;
	uint16_t attr = mad_attr(sighting->record->data);

	print_key_as("connection", " conn ");
	print_padded_hex(exchange->connection, 8);
	/* In text, a REQ has the service among its fields, and a REJ in its sentence. */
	if (print_style.json || (attr != UMAD_CM_ATTR_REQ && attr != UMAD_CM_ATTR_SIDR_REQ &&
				 attr != UMAD_CM_ATTR_REJ)) {
		print_text(" ");
		values_print_service(exchange->service_id);
	}
}

/* "10.0.0.2 rejected REQ for TCP port 4420: invalid service ID (8): nothing listens ..." */
static void print_rejection(const struct sighting *sighting)
{
	const uint8_t *mad = sighting->record->data;
	uint16_t reason = cm_reject_reason(mad);
	const char *hint = name_of(cm_reject_hints, reason);

	print_key_as("rejected_by", " ");
	print_address(&sighting->record->source);
	print_word("rejected", " rejected ",
		   cm_message_concerned(mad) <= 1 ?
			   name_of(cm_rejected_messages, cm_message_concerned(mad)) :
			   "the connection");
	if (sighting->exchange.has_connection && !print_style.json) {
		print_text(" for ");
		values_print_service(sighting->exchange.service_id);
	}
	print_word("reason_name", ": ", name_of(cm_reject_reasons, reason) ?: "unknown reason");
	print_key_as("reason", " (");
	print_uint(reason);
	print_text(")");
	if (hint)
		print_word("hint", ": ", hint);
}

static void print_status(const uint8_t *mad)
{
	char meaning[MAD_STATUS_TEXT_SIZE], label[sizeof(" status 0xffff (")];
	uint16_t status = mad_status(mad);

	print_json_uint("status", status);
	if (!status) {
		print_json_string("status_name", "Success");
		return;
	}
	mad_status_text(mad_class(mad), status, meaning);
	snprintf(label, sizeof(label), " status 0x%04x (", status);
	print_word("status_name", label, meaning);
	print_text(")");
}

/*
 * The kernel refuses whatever no program has registered for. An SA refuses in the
 * same words, but not the queries that every SA must answer.
 */
static bool suggests_no_manager(const struct sighting *sighting)
{
	const uint8_t *mad = sighting->record->data;
	uint8_t asked = sighting->exchange.asked_method;

	if (mad_class(mad) != MAD_CLASS_SA || !sighting->dissection.is_response ||
	    (mad_status(mad) != UMAD_STATUS_METHOD_NOT_SUPPORTED &&
	     mad_status(mad) != UMAD_STATUS_ATTR_NOT_SUPPORTED))
		return false;
	switch (mad_attr(mad)) {
	case UMAD_ATTR_CLASS_PORT_INFO:
	case UMAD_SA_ATTR_NODE_REC:
	case UMAD_SA_ATTR_PORT_INFO_REC:
	case UMAD_SA_ATTR_PATH_REC:
		return asked == UMAD_METHOD_GET ||
		       mad_method(mad) == UMAD_SA_METHOD_GET_TABLE_RESP ||
		       (!asked && mad_method(mad) == UMAD_METHOD_GET_RESP);
	case UMAD_SA_ATTR_MCMEMBER_REC:
	case UMAD_SA_ATTR_SERVICE_REC:
		return mad_method(mad) == UMAD_METHOD_GET_RESP;
	default:
		return false;
	}
}

static const char *send_error_text(int error)
{
	static struct {
		DYNLIB_POINTER(ibv_wc_status_str)
	} library;
	const struct dynlib_symbol symbols[] = { DYNLIB_SYMBOL(library, ibv_wc_status_str) };

	if (error < 0)
		return error == INT_MIN ? "unknown error" : strerror(-error);
	if (!library.ibv_wc_status_str && dynlib_load("libibverbs.so.1", symbols, 1))
		return "failed work completion";
	return library.ibv_wc_status_str(error);
}

static void print_event(const struct mad_record *record)
{
	static const char *const events[] = {
		[MAD_EVENT_MAD] = "mad",
		[MAD_EVENT_TIMEOUT] = "timeout",
		[MAD_EVENT_SEND_ERROR] = "send-error",
	};

	if (record->origin.event != MAD_EVENT_MAD || print_style.json)
		print_word("event", " ", events[record->origin.event]);
	if (record->origin.event == MAD_EVENT_SEND_ERROR) {
		print_word("error", " (", send_error_text(record->error));
		print_text(")");
	}
}

static void print_ending(const struct sighting *sighting)
{
	const struct exchange *exchange = &sighting->exchange;
	const struct mad_record *record = sighting->record;
	bool has_failed = mad_is_failure(&record->origin, record->data);
	char text[DURATION_TEXT_SIZE];

	if (exchange->has_latency && print_style.json)
		print_json_uint("latency_us", exchange->latency_ns / 1000);
	else if (exchange->has_latency)
		print_word("latency", " latency ",
			   duration_text(text, exchange->latency_ns / 1000));
	if (exchange->is_resend) {
		print_color(COLOR_WARNING);
		print_flag("resend", " resend", true);
		print_color(COLOR_NONE);
	}
	if (sighting->dissection.is_truncated)
		print_flag("truncated", " truncated", true);

	if (has_failed)
		print_color(COLOR_FAILURE);
	if (mad_class(record->data) == MAD_CLASS_CM && mad_attr(record->data) == UMAD_CM_ATTR_REJ &&
	    record->length >= CM_HEAD_SIZE)
		print_rejection(sighting);
	print_status(record->data);
	if (has_failed && suggests_no_manager(sighting))
		print_word("hint", ": ", "no subnet manager seems to run on that port");
	print_event(record);
	if (has_failed)
		print_color(COLOR_NONE);
}

static void print_process(const struct mad_process *process)
{
	print_key_as("pid", " pid ");
	print_uint(process->pid);
	print_word("comm", " comm ", process->comm);
}

void line_print(const struct sighting *sighting)
{
	print_row_begin();
	(print_style.timestamps ? print_dated_timestamp :
				  print_timestamp)(sighting->record->time_ns);
	recall_subject(sighting->record);
	print_key_as("tid", " tid ");
	print_padded_hex(mad_tid(sighting->record->data), 16);
	if (sighting->dissection.rmpp.type != RMPP_NONE)
		print_rmpp(&sighting->dissection.rmpp);
	if (sighting->exchange.has_connection)
		print_connection(sighting);
	if (!print_style.json)
		details_print_brief(sighting);
	if (sighting->record->process.pid && (print_style.json || print_style.verbose))
		print_process(&sighting->record->process);
	print_ending(sighting);
	details_print(sighting);
	print_row_end();
}
