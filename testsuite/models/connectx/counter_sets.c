// SPDX-License-Identifier: GPL-2.0-only
/* The sets of counters (Q counters) that QPs feed. */
#include <string.h>

#include "model.h"

#define COUNTER(name)                                   \
	{                                               \
#name, PLACE(query_q_counter_out, name) \
	}

static const struct {
	const char *name;
	struct field field;
} counters[] = {
	COUNTER(rx_write_requests),
	COUNTER(rx_read_requests),
	COUNTER(rx_atomic_requests),
	COUNTER(out_of_buffer),
	COUNTER(out_of_sequence),
	COUNTER(packet_seq_err),
	COUNTER(rnr_nak_retry_err),
	COUNTER(local_ack_timeout_err),
	COUNTER(req_cqe_error),
	COUNTER(req_cqe_flush_error),
	COUNTER(req_remote_access_errors),
	COUNTER(req_remote_invalid_request),
	COUNTER(req_rnr_retries_exceeded),
	COUNTER(req_transport_retries_exceeded),
	COUNTER(resp_cqe_error),
	COUNTER(resp_cqe_flush_error),
	COUNTER(resp_local_length_error),
	COUNTER(resp_remote_access_errors),
};

enum status query_q_counter(struct adapter *adapter, struct command *command)
{
	struct object *set = object_named(adapter, KIND_Q_COUNTER,
					  GET(query_q_counter_in, command->in, counter_set_id));

	if (!set)
		return STATUS_BAD_RESOURCE;
	memcpy(command->out, set->q_counts, sizeof(set->q_counts));
	return STATUS_OK;
}

bool qp_count(struct adapter *adapter, struct object *qp, const char *counter, u32 amount)
{
	struct object *set = object_find(adapter, KIND_Q_COUNTER, QPC(qp, counter_set_id));

	for (size_t i = 0; set && counter && i < ARRAY_SIZE(counters); i++) {
		if (strcmp(counters[i].name, counter) != 0)
			continue;
		set_field(set->q_counts, counters[i].field,
			  get_field(set->q_counts, counters[i].field) + amount);
		return true;
	}
	return false;
}
