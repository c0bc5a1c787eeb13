/* SPDX-License-Identifier: GPL-2.0-only */
/* A record, with all that has been worked out about it. */
#ifndef MAD_DECODED_H
#define MAD_DECODED_H

#include "mad/dissection.h"
#include "mad/record.h"

struct exchange {
	bool is_request; /* a REP is this and a reply too */
	bool is_reply;
	bool is_resend;
	uint16_t asked_attr;  /* of the request that it answers; else its own */
	uint8_t asked_method; /* likewise; else 0 */
	/* A request's own flag, for whoever counts it; its reply then has ends_wait. */
	bool *is_awaited;
	bool ends_wait;
	bool has_latency;
	uint64_t latency_ns; /* since the request was first sent */
	/* A connection goes by the ID of its REQ. */
	bool has_connection;
	uint32_t connection;
	uint64_t service_id;
};

struct decoded_mad {
	struct mad_record *record;
	struct mad_dissection parts;
	struct exchange exchange;
	const char *hint; /* at the cause of a failure, or NULL; a constant */
	/* Set on the segment that completes an SA table. */
	bool has_table;
	const uint8_t *table;
	size_t table_length;
};

/*
 * The same for all that one party sends, or receives, at one link. A host may
 * see both ends of an exchange, and pairs each by itself.
 */
uint64_t mad_sender(const struct decoded_mad *decoded);
uint64_t mad_receiver(const struct decoded_mad *decoded);

#endif
