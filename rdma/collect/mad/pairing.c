// SPDX-License-Identifier: GPL-2.0-only
#include <infiniband/umad_cm.h>
#include <infiniband/umad_sa.h>
#include <string.h>

#include "base/memory.h"
#include "collect/mad/pairing.h"
#include "mad/cm.h"
#include "print/diag.h"

/* After this long, the same ID is a new request; CM retries are seconds apart. */
#define RESEND_WINDOW_NS (60 * NS_PER_SECOND)
#define LONGEST_WAIT_NS (3600 * NS_PER_SECOND)

struct key {
	uint64_t requester;
	uint64_t id; /* a transaction's, or a CM message's local ID */
	uint32_t class_and_attr;
};

struct request {
	struct key key;
	uint64_t first_ns, last_ns;
	uint64_t service_id;
	uint64_t next; /* in its chain */
	uint32_t connection;
	struct mad_process process; /* of a REQ, the connection's owner */
	uint8_t method;
	bool has_connection;
	bool is_awaited;
	bool is_settled; /* answered, or given up */
	bool is_answered;
};

/*
 * A ring of requests, which have serial numbers from 1. A chain runs from newer
 * to older, and ends at the first that has been overwritten: nothing is unlinked.
 */
struct pairing {
	uint64_t size, added;
	bool has_overflowed;
	struct chain {
		uint64_t newest : 48;
		/* A bit for each of its keys, so that a search for a new one seldom walks it. */
		uint64_t marks : 16;
	} * chains;
	struct request slots[]; /* and then as many chains */
};

static struct key key_of(uint64_t requester, uint8_t class, uint16_t attr, uint64_t id)
{
	return (struct key){ requester, id, class << 16 | attr };
}

static struct chain *chain_of(struct pairing *pairing, const struct key *key, unsigned int *mark)
{
	uint64_t hash = hash_mix(hash_mix(key->requester, key->class_and_attr), key->id);

	*mark = 1U << (hash >> 60);
	return &pairing->chains[hash & (pairing->size - 1)];
}

static bool is_remembered(struct pairing *pairing, uint64_t serial)
{
	return serial && pairing->added - serial < pairing->size;
}

static struct request *slot_of(struct pairing *pairing, uint64_t serial)
{
	return &pairing->slots[serial & (pairing->size - 1)];
}

static __always_inline struct request *find(struct pairing *pairing, struct key key)
{
	unsigned int mark;
	const struct chain *chain = chain_of(pairing, &key, &mark);

	if (!(chain->marks & mark))
		return NULL;
	for (uint64_t serial = chain->newest; is_remembered(pairing, serial);
	     serial = slot_of(pairing, serial)->next) {
		const struct key *other = &slot_of(pairing, serial)->key;

		if (other->id == key.id && other->requester == key.requester &&
		    other->class_and_attr == key.class_and_attr)
			return slot_of(pairing, serial);
	}
	return NULL;
}

static void warn_if_awaited(struct pairing *pairing, const struct request *request, uint64_t now_ns)
{
	if (request->is_settled || now_ns - request->last_ns > RESEND_WINDOW_NS ||
	    pairing->has_overflowed)
		return;
	pairing->has_overflowed = true;
	notice("Warning: the pairing table holds the last %d requests, and is forgetting unanswered "
	       "ones; their replies will show no latency.",
	       (int)pairing->size);
}

static __always_inline struct request *add(struct pairing *pairing, struct key key, uint64_t now_ns)
{
	struct request *request = slot_of(pairing, ++pairing->added);
	unsigned int mark;
	struct chain *chain = chain_of(pairing, &key, &mark);

	if (pairing->added > pairing->size)
		warn_if_awaited(pairing, request, now_ns);
	*request = (struct request){ .key = key, .next = chain->newest };
	chain->marks = (is_remembered(pairing, chain->newest) ? chain->marks : 0) | mark;
	chain->newest = pairing->added;
	return request;
}

/* A connection's owner counts for more than whoever happens to end it. */
static void inherit(struct decoded_mad *decoded, const struct request *request)
{
	struct exchange *exchange = &decoded->exchange;

	if (!request)
		return;
	if (request->process.pid && (request->has_connection || !decoded->record->process.pid))
		decoded->record->process = request->process;
	if (request->has_connection) {
		exchange->has_connection = true;
		exchange->connection = request->connection;
		exchange->service_id = request->service_id;
	}
}

static __always_inline void note_request(struct pairing *pairing, struct decoded_mad *decoded,
					 struct key key)
{
	struct exchange *exchange = &decoded->exchange;
	uint64_t now_ns = decoded->record->time_ns;
	struct request *request = find(pairing, key);

	if (decoded->record->origin.event != MAD_EVENT_MAD) {
		inherit(decoded, request);
		if (request)
			request->is_settled = true;
		return;
	}

	exchange->is_request = true;
	exchange->is_resend = request && now_ns - request->last_ns <= RESEND_WINDOW_NS;
	request = request ?: add(pairing, key, now_ns);
	if (exchange->is_resend && !decoded->record->process.pid)
		decoded->record->process = request->process;
	if (!exchange->is_resend)
		*request = (struct request){
			.key = key,
			.next = request->next,
			.first_ns = now_ns,
			.process = decoded->record->process,
			.method = mad_method(decoded->record->data),
			.has_connection = exchange->has_connection,
			.connection = exchange->connection,
			.service_id = exchange->service_id,
		};
	request->last_ns = now_ns;
	exchange->is_awaited = &request->is_awaited;
}

static __always_inline void note_reply(struct pairing *pairing, struct decoded_mad *decoded,
				       struct key key, bool is_final)
{
	struct exchange *exchange = &decoded->exchange;
	uint64_t now_ns = decoded->record->time_ns;
	struct request *request = find(pairing, key);

	inherit(decoded, request);
	if (decoded->record->origin.event != MAD_EVENT_MAD)
		return;

	exchange->asked_attr = key.class_and_attr & 0xffff;
	exchange->is_reply = is_final;
	if (!request)
		return;
	exchange->asked_method = request->method;
	exchange->is_resend = is_final && request->is_answered;
	exchange->ends_wait = is_final && request->is_awaited;
	request->is_awaited &= !is_final;
	/* A clock that jumps, as in a capture on veth, makes no latency. */
	if (!request->is_answered && now_ns >= request->first_ns &&
	    now_ns <= request->last_ns + LONGEST_WAIT_NS) {
		exchange->has_latency = true;
		exchange->latency_ns = now_ns - request->first_ns;
	}
	request->is_answered |= is_final;
	request->is_settled |= is_final;
}

/* The message that a CM message answers, or 0. */
static uint16_t cm_answers(const uint8_t *mad)
{
	static const uint16_t concerned[] = { UMAD_CM_ATTR_REQ, UMAD_CM_ATTR_REP, UMAD_CM_ATTR_LAP,
					      0 };

	switch (mad_attr(mad)) {
	case UMAD_CM_ATTR_REP:
		return UMAD_CM_ATTR_REQ;
	case UMAD_CM_ATTR_RTU:
		return UMAD_CM_ATTR_REP;
	case UMAD_CM_ATTR_DREP:
		return UMAD_CM_ATTR_DREQ;
	case UMAD_CM_ATTR_APR:
		return UMAD_CM_ATTR_LAP;
	case UMAD_CM_ATTR_SIDR_REP:
		return UMAD_CM_ATTR_SIDR_REQ;
	case UMAD_CM_ATTR_MRA:
		return concerned[cm_message_concerned(mad)];
	case UMAD_CM_ATTR_REJ:
		return cm_message_concerned(mad) <= 1 ? concerned[cm_message_concerned(mad)] : 0;
	default:
		return 0;
	}
}

static void open_connection(struct decoded_mad *decoded, uint64_t service_id)
{
	decoded->exchange.has_connection = true;
	decoded->exchange.connection = cm_local_id(decoded->record->data);
	decoded->exchange.service_id = service_id;
}

/* Either end may have sent the REQ. The one that received it gets its owner by accepting. */
static void join_connection(struct pairing *pairing, struct decoded_mad *decoded)
{
	const uint8_t *mad = decoded->record->data;
	struct request *opening =
		find(pairing, key_of(mad_sender(decoded), MAD_CLASS_CM, UMAD_CM_ATTR_REQ, cm_local_id(mad))) ?:
			find(pairing, key_of(mad_receiver(decoded), MAD_CLASS_CM, UMAD_CM_ATTR_REQ,
					     cm_remote_id(mad)));

	if (opening && !opening->process.pid && mad_attr(mad) == UMAD_CM_ATTR_REP)
		opening->process = decoded->record->process;
	inherit(decoded, opening);
}

static void follow_cm(struct pairing *pairing, struct decoded_mad *decoded)
{
	const uint8_t *mad = decoded->record->data;
	uint16_t attr = mad_attr(mad), answers = cm_answers(mad);
	uint32_t local = cm_local_id(mad);
	uint32_t remote = attr == UMAD_CM_ATTR_SIDR_REP ? local : cm_remote_id(mad);
	bool opens = attr == UMAD_CM_ATTR_REQ || attr == UMAD_CM_ATTR_SIDR_REQ;

	if (opens)
		open_connection(decoded, cm_service_id(mad));
	else if (attr != UMAD_CM_ATTR_SIDR_REP)
		join_connection(pairing, decoded);
	else if (decoded->record->length >= CM_SIDR_REP_HEAD_SIZE && cm_resolved_service_id(mad))
		open_connection(decoded, cm_resolved_service_id(mad));
	if (answers)
		note_reply(pairing, decoded,
			   key_of(mad_receiver(decoded), MAD_CLASS_CM, answers, remote),
			   attr != UMAD_CM_ATTR_MRA);
	if (opens || attr == UMAD_CM_ATTR_REP || attr == UMAD_CM_ATTR_DREQ ||
	    attr == UMAD_CM_ATTR_LAP)
		note_request(pairing, decoded,
			     key_of(mad_sender(decoded), MAD_CLASS_CM, attr, local));
}

/* Two of the SA's methods are answered with another attribute than they were asked with. */
static uint16_t asked_attr(const uint8_t *mad)
{
	bool is_sa = mad_class(mad) == MAD_CLASS_SA;

	if (is_sa && (mad_method(mad) | UMAD_METHOD_RESP_MASK) == UMAD_SA_METHOD_GET_MULTI_RESP &&
	    mad_attr(mad) == UMAD_SA_ATTR_PATH_REC)
		return UMAD_SA_ATTR_MULTI_PATH_REC;
	return is_sa && mad_attr(mad) == UMAD_SA_ATTR_TRACE_REC ? UMAD_SA_ATTR_PATH_REC :
								  mad_attr(mad);
}

void pairing_follow(struct pairing *pairing, struct decoded_mad *decoded)
{
	const struct rmpp *rmpp = &decoded->parts.rmpp;
	const uint8_t *mad = decoded->record->data;
	bool is_response = decoded->parts.is_response;
	struct key key;

	decoded->exchange = (struct exchange){ .asked_attr = mad_attr(mad) };
	if (decoded->record->length < MAD_HEADER_SIZE)
		return;
	if (mad_method(mad) == UMAD_METHOD_SEND) {
		if (mad_class(mad) == MAD_CLASS_CM && decoded->record->length >= CM_HEAD_SIZE)
			follow_cm(pairing, decoded);
		return;
	}

	/* An ACK has the method of the request, and the attribute of the reply. */
	key = key_of((is_response ? mad_receiver : mad_sender)(decoded), mad_class(mad),
		     is_response || rmpp->type == RMPP_ACK ? asked_attr(mad) : mad_attr(mad),
		     mad_tid(mad));
	/* A transfer is asked and answered through its first segment. */
	if (rmpp->type != RMPP_NONE && !(rmpp->type == RMPP_DATA && rmpp->first))
		inherit(decoded, find(pairing, key));
	else if (is_response)
		note_reply(pairing, decoded, key, true);
	else
		note_request(pairing, decoded, key);
}

struct pairing *pairing_new(size_t size)
{
	struct pairing *pairing =
		zeroed(sizeof(*pairing) + size * (sizeof(struct request) + sizeof(struct chain)));

	pairing->size = size;
	pairing->chains = (struct chain *)&pairing->slots[size];
	return pairing;
}
