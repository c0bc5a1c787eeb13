// SPDX-License-Identifier: GPL-2.0-only
#include <infiniband/umad_cm.h>
#include <infiniband/verbs.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "sys/dynlib.h"
#include "mad/classes.h"
#include "mad/cm.h"
#include "mad/filter.h"
#include "out/memo.h"
#include "out/print.h"
#include "cmd/snoop/address.h"
#include "cmd/snoop/details.h"
#include "cmd/snoop/line.h"
#include "cmd/snoop/values.h"
#include "out/timestamp.h"

const char *duration_text(uint64_t microseconds)
{
	static char text[sizeof("18446744073709.551s")];
	char *first = text + sizeof(text) - 1;
	const char *unit = microseconds < 1000 ? "us" : microseconds < 1000000 ? "ms" : "s";
	uint64_t number = microseconds < 1000000 ? microseconds : microseconds / 1000;
	int point = microseconds < 1000 ? -1 : 3;

	first = memcpy(first - strlen(unit), unit, strlen(unit) + 1);
	do {
		*--first = (char)('0' + number % 10);
		if (!--point)
			*--first = '.';
	} while (number /= 10);
	return first;
}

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

static void print_address(const struct address_keys *keys, const struct mad_address *address)
{
	if (address->has_lid || address->has_gid || !print_style.json)
		print_word(keys->brief, keys->label, address_text(address));
	if (address->has_gid && print_style.json)
		print_json_string(keys->gid, gid_text(address->gid));
	if (address->has_lid)
		print_json_uint(keys->lid, address->lid);
}

static void print_place(const struct mad_record *record)
{
	static const struct address_keys source = { "src", "sgid", "slid", " " };
	static const struct address_keys destination = { "dst", "dgid", "dlid", " > " };
	const struct mad_origin *origin = &record->origin;

	print_color(COLOR_NAME);
	print_word("ifname", " ", record->device_name);
	if (origin->port) {
		print_key_as("port", "/");
		print_uint(origin->port);
	}
	print_color(COLOR_NONE);
	print_json_uint("qp", origin->qp);
	print_word("qp_name", " ", origin->qp ? "gsi" : "smi");
	if (origin->direction != MAD_PASSING)
		print_word("dir", " ", origin->direction == MAD_TX ? "tx" : "rx");
	print_color(COLOR_ADDRESS);
	print_address(&source, &record->source);
	print_address(&destination, &record->destination);
	print_color(COLOR_NONE);
}

static void print_header(const struct sighting *sighting)
{
	const struct mad_attribute *attribute = sighting->anatomy.attribute;
	const uint8_t *mad = sighting->record->data;
	uint8_t class = mad_class(mad);
	char text[sizeof("-0xff/0xffffffff")];

	print_named("class", "class_name", class, mad_class_name(class));
	if (mad_class_has_oui(class)) {
		snprintf(text, sizeof(text), "-0x%02x/0x%06x", class, mad_oui(mad));
		print_text(text);
		print_json_uint("oui", mad_oui(mad));
	} else if (class >= UMAD_CLASS_VENDOR_RANGE1_START &&
		   class <= UMAD_CLASS_VENDOR_RANGE1_END) {
		snprintf(text, sizeof(text), "-0x%02x", class);
		print_text(text);
	}
	print_named("method", "method_name", mad_method(mad),
		    mad_method_name(class, mad_method(mad)));
	print_named("attr", "attr_name", mad_attr(mad), attribute ? attribute->name : NULL);
}

static void print_subject(const void *sighting)
{
	print_place(((const struct sighting *)sighting)->record);
	print_header(sighting);
}

static uint64_t flags_of(const struct mad_address *address)
{
	return !!address->has_gid << 1 | !!address->has_lid;
}

/* Who asks whom for what takes a third of a line's time, and few lines have anything new there. */
static void recall_subject(const struct sighting *sighting)
{
	const struct mad_record *record = sighting->record;
	const struct mad_origin *origin = &record->origin;
	const uint8_t *mad = record->data;
	uint64_t key[MEMO_KEY_WORDS];
	static struct memo memo;

	/* The key has room for a name of the usual length. */
	if (record->device_name[15]) {
		print_subject(sighting);
		return;
	}
	key[0] = (uint64_t)origin->port << 32 | origin->qp << 16 | origin->direction << 8 |
		 flags_of(&record->source) << 2 | flags_of(&record->destination);
	key[1] = (uint64_t)(mad_class_has_oui(mad_class(mad)) ? mad_oui(mad) : 0) << 32 |
		 (uint64_t)mad_attr(mad) << 16 | mad_class(mad) << 8 | mad_method(mad);
	key[2] = (uint64_t)record->source.lid << 32 | record->destination.lid;
	memcpy(key + 3, record->source.gid, 16);
	memcpy(key + 5, record->destination.gid, 16);
	memcpy(key + 7, record->device_name, 16);
	memo_print(&memo, key, print_subject, sighting);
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

	print_word("rejected_by", " ", address_text(&sighting->record->source));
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

static const char *send_error_text(int error)
{
	static __typeof__(ibv_wc_status_str) *status_text;
	const struct dynlib_symbol symbol = { "ibv_wc_status_str", &status_text };

	if (error < 0)
		return error == INT_MIN ? "unknown error" : strerror(-error);
	if (!status_text && dynlib_load("libibverbs.so.1", &symbol, 1))
		return "failed work completion";
	return status_text(error);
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

	if (exchange->has_latency && print_style.json)
		print_json_uint("latency_us", exchange->latency_ns / 1000);
	else if (exchange->has_latency)
		print_word("latency", " latency ", duration_text(exchange->latency_ns / 1000));
	if (exchange->is_resend) {
		print_color(COLOR_WARNING);
		print_flag("resend", " resend", true);
		print_color(COLOR_NONE);
	}
	if (sighting->anatomy.is_truncated)
		print_flag("truncated", " truncated", true);

	if (has_failed)
		print_color(COLOR_FAILURE);
	if (mad_class(record->data) == MAD_CLASS_CM && mad_attr(record->data) == UMAD_CM_ATTR_REJ &&
	    record->length >= CM_HEAD_SIZE)
		print_rejection(sighting);
	print_status(record->data);
	print_event(record);
	if (has_failed)
		print_color(COLOR_NONE);
}

void line_print(const struct sighting *sighting)
{
	print_row_begin();
	print_timestamp(sighting->record->time_ns);
	if (print_style.json)
		print_subject(sighting);
	else
		recall_subject(sighting);
	print_key_as("tid", " tid ");
	print_padded_hex(mad_tid(sighting->record->data), 16);
	if (sighting->anatomy.rmpp.type != RMPP_NONE)
		print_rmpp(&sighting->anatomy.rmpp);
	if (sighting->exchange.has_connection)
		print_connection(sighting);
	if (!print_style.json)
		details_print_brief(sighting);
	print_ending(sighting);
	details_print(sighting);
	print_row_end();
}
