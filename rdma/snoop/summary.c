// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <infiniband/verbs.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "dynlib.h"
#include "loop.h"
#include "mad/classes.h"
#include "mad/header.h"
#include "print.h"
#include "snoop/summary.h"

static void print_time(uint64_t ns)
{
	time_t seconds = (time_t)(ns / NS_PER_SECOND);
	char text[sizeof("18446744073.000000")];
	struct tm local;
	size_t length;

	if (print_style.json)
		length = snprintf(text, sizeof(text), "%" PRIu64, (uint64_t)seconds);
	else
		length = strftime(text, sizeof(text), "%T", localtime_r(&seconds, &local));
	snprintf(text + length, sizeof(text) - length, ".%06u",
		 (unsigned int)(ns % NS_PER_SECOND / 1000));
	print_key_as("time", "");
	print_numeral(text);
}

static void print_word(const char *key, const char *label, const char *word)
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

/* The brief form is what a user would type: a LID if there is one, or else an IP address. */
static void print_address(const struct address_keys *keys, const struct mad_address *address)
{
	static const uint8_t ipv4_prefix[12] = { [10] = 0xff, [11] = 0xff };
	char gid[INET6_ADDRSTRLEN], brief[INET6_ADDRSTRLEN] = "?";

	if (address->has_gid)
		inet_ntop(AF_INET6, address->gid, gid, sizeof(gid));

	if (address->has_lid)
		snprintf(brief, sizeof(brief), "lid:%u", address->lid);
	else if (address->has_gid && !memcmp(address->gid, ipv4_prefix, sizeof(ipv4_prefix)))
		inet_ntop(AF_INET, address->gid + sizeof(ipv4_prefix), brief, sizeof(brief));
	else if (address->has_gid)
		memcpy(brief, gid, sizeof(brief));

	if (address->has_lid || address->has_gid || !print_style.json)
		print_word(keys->brief, keys->label, brief);
	if (address->has_gid)
		print_json_string(keys->gid, gid);
	if (address->has_lid)
		print_json_uint(keys->lid, address->lid);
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

static void print_header(const uint8_t *mad)
{
	uint8_t class = mad_class(mad);
	char text[sizeof("0xffffffffffffffff")];

	print_named("class", "class_name", class, mad_class_name(class));
	print_json_uint("class_version", mad_class_version(mad));
	if (mad_class_has_oui(class)) {
		snprintf(text, sizeof(text), "-0x%02x/0x%06x", class, mad_oui(mad));
		print_text(text);
		print_json_uint("oui", mad_oui(mad));
	}
	print_named("method", "method_name", mad_method(mad),
		    mad_method_name(class, mad_method(mad)));
	print_named("attr", "attr_name", mad_attr(mad), mad_attr_name(class, mad_attr(mad)));
	snprintf(text, sizeof(text), "0x%016" PRIx64, (uint64_t)mad_tid(mad));
	print_word("tid", " tid ", text);
	print_status(mad);
}

static const char *send_error_text(int error)
{
	static __typeof__(ibv_wc_status_str) *status_text;
	const struct dynlib_symbol symbol = { "ibv_wc_status_str", &status_text };

	if (error < 0)
		return strerror(-error);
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

void summary_print(const struct mad_record *record)
{
	static const struct address_keys source = { "src", "sgid", "slid", " " };
	static const struct address_keys destination = { "dst", "dgid", "dlid", " > " };
	const struct mad_origin *origin = &record->origin;

	print_row_begin();
	print_time(record->time_ns);
	print_word("ifname", " ", record->device_name);
	print_key_as("port", "/");
	print_uint(origin->port);
	print_json_uint("qp", origin->qp);
	print_word("qp_name", " ", origin->qp ? "gsi" : "smi");
	print_word("dir", " ", origin->direction == MAD_TX ? "tx" : "rx");
	print_address(&source, &record->source);
	print_address(&destination, &record->destination);
	print_json_uint("remote_qpn", record->remote_qpn);
	print_header(record->data);
	print_event(record);
	print_row_end();
}
