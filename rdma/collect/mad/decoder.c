// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "base/bytes.h"
#include "collect/mad/decoder.h"
#include "collect/mad/pairing.h"
#include "collect/mad/reassembly.h"
#include "mad/cm.h"

#define SMALL_PAIRING 4096

void decoder_open(struct mad_decoder *decoder)
{
	const struct mad_options *options = decoder->base.options;

	decoder->pairing = pairing_new(options->is_for_monitor ? SMALL_PAIRING :
								 PAIRING_MAX_REQUESTS);
	decoder->reassembly = options->needs_tables ? reassembly_new() : NULL;
}

void decoder_close(struct mad_decoder *decoder)
{
	free(decoder->pairing);
	if (decoder->reassembly)
		reassembly_free(decoder->reassembly);
}

static void add_cause(const struct mad_decoder *decoder, struct event *event,
		      struct decoded_mad *decoded)
{
	const struct mad_options *options = decoder->base.options;
	const uint8_t *mad = decoded->record->data;

	decoded->hint = mad_cause(decoded);
	/* A line of snoop says this in its own way. */
	event->cause = decoded->hint ?: options->is_for_monitor ? mad_plain_cause(decoded) : NULL;
	event->fault = hash_mix(hash_mix(mad_class(mad) << 16 | mad_attr(mad), mad_status(mad)),
				(uintptr_t)event->cause);
	if (event->cause)
		event_add(event, EVENT_CAUSE, .is_json_only = decoded->hint);
}

static void report(const struct mad_decoder *decoder, struct decoded_mad *decoded)
{
	static const char *const failures[] = {
		[MAD_EVENT_MAD] = "[MAD_REFUSED]",
		[MAD_EVENT_TIMEOUT] = "[MAD_TIMEOUT]",
		[MAD_EVENT_SEND_ERROR] = "[MAD_SEND_ERROR]",
	};
	const struct mad_record *record = decoded->record;
	bool has_failed = mad_is_failure(&record->origin, record->data) &&
			  !(record->origin.event == MAD_EVENT_MAD &&
			    cm_answers_probe(record->data, record->length));
	struct event event;

	event_init(&event, has_failed ? failures[record->origin.event] : "[MAD]",
		   has_failed ? SEVERITY_WARNING : SEVERITY_INFO, record->time_ns);
	memcpy(event.link.name, record->device_name, sizeof(event.link.name));
	event.link.port = record->origin.port;
	event.pid = record->process.pid;
	event.comm = event.pid ? record->process.comm : NULL;
	/* On a wire, the peer is whoever is asked. */
	event.peer = peer_of(decoded, decoded->parts.is_response || decoded->exchange.is_reply);
	event.mad = decoded;
	event_add(&event, EVENT_LINK);
	event_add(&event, EVENT_MAD);
	if (has_failed)
		add_cause(decoder, &event, decoded);
	collector_emit(&decoder->base, &event);
}

void decoder_take(struct mad_decoder *decoder, struct mad_record *record)
{
	struct decoded_mad decoded;

	decoded.record = record;
	decoded.has_table = false;
	decoded.hint = NULL;
	mad_dissect(&decoded.parts, record->data, record->length);
	pairing_follow(decoder->pairing, &decoded);
	if (decoder->reassembly)
		reassembly_follow(decoder->reassembly, &decoded);
	report(decoder, &decoded);
}
