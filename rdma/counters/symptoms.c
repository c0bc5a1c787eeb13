// SPDX-License-Identifier: GPL-2.0-only
/* The names are those of InfiniBand, mlx5, rxe, mlx4 and bnxt_re. */
#include "base/comma_list.h"
#include "counters/symptoms.h"

/* The most telling come first. */
static const struct {
	enum symptom symptom;
	const char *names, *meaning;
} rows[] = {
	{ SYMPTOM_NOT_READY_EXCEEDED, "req_rnr_retries_exceeded,retry_rnr_exceeded_err,sq_num_rree",
	  "The peer answered, but had no receive request posted for as long as rnr_retry allows." },
	{ SYMPTOM_ACCESS_REFUSED, "req_remote_access_errors,sq_num_rae,remote_access_err",
	  "The peer refused access to its memory: the rkey, the range or the rights are wrong." },
	{ SYMPTOM_REQUEST_REFUSED, "req_remote_invalid_request,sq_num_rire,remote_invalid_req_err",
	  "The peer refused a request as invalid: it was longer than the buffer or the MTU there, or of a kind that its QP does not allow." },
	{ SYMPTOM_BAD_ACCESS, "resp_remote_access_errors,rq_num_rae",
	  "The peer asked for memory with a wrong rkey, range or rights." },
	{ SYMPTOM_TOO_LONG, "resp_local_length_error,rq_num_lle",
	  "The peer sent a message that was longer than the receive buffer." },
	{ SYMPTOM_TIMEOUTS_EXCEEDED,
	  "req_transport_retries_exceeded,retry_exceeded_err,sq_num_tree,max_retry_exceeded",
	  "A peer did not answer, and the retries ran out." },
	{ SYMPTOM_LINK_DOWNED, "link_downed,link_down_events_phy", "The link has been down." },
	{ SYMPTOM_PHYSICAL,
	  "symbol_error,link_error_recovery,port_rcv_errors,local_link_integrity_errors,port_rcv_remote_physical_errors,rx_icrc_encapsulated,rx_crc_errors_phy,rx_symbol_err_phy,rx_pcs_symbol_err_phy",
	  "Packets arrive damaged." },
	{ SYMPTOM_PARTITION, "port_xmit_constraint_errors,port_rcv_constraint_errors",
	  "Packets are refused for their partition." },
	{ SYMPTOM_LOSS,
	  "packet_seq_err,implied_nak_seq_err,out_of_sequence,rcvd_seq_err,out_of_seq_request,sq_num_oos,rq_num_oos,seq_err_naks_rcvd,oos_drop_count",
	  "Packets are being lost: some arrive, but out of sequence." },
	{ SYMPTOM_NOT_READY, "rnr_nak_retry_err,rcvd_rnr_err,sq_num_rnr,rnr_naks_rcvd",
	  "The peer answers, but has no receive request posted." },
	{ SYMPTOM_TIMEOUT,
	  "local_ack_timeout_err,completer_retry_err,roce_adp_retrans,roce_adp_retrans_to,sq_num_to,to_retransmits",
	  "Packets get no answer in time, and are sent again." },
	{ SYMPTOM_FAILED_COMPLETION,
	  "req_cqe_other_error,resp_cqe_other_error,sq_num_lle,sq_num_lpe,rq_num_lpe,local_protection_err,local_qp_op_err",
	  "A request has failed for a reason that has no counter of its own, such as a wrong lkey." },
	{ SYMPTOM_NO_BUFFER, "out_of_buffer,send_rnr_err,rq_num_rnr,rx_out_of_buffer",
	  "Messages arrive for which a program here has no receive request posted." },
	{ SYMPTOM_DISCARDS, "port_xmit_discards",
	  "The port discards packets that it cannot send." },
};

enum symptom counter_symptom(const char *name)
{
	for_each_in(row, rows, ARRAY_SIZE(rows))
		for_each_item(item, row->names)
			if (!strncmp(name, item.text, item.length) && !name[item.length])
				return row->symptom;
	return SYMPTOM_UNKNOWN;
}

const char *symptoms_meaning(unsigned int symptoms)
{
	for_each_in(row, rows, ARRAY_SIZE(rows))
		if (symptoms & row->symptom)
			return row->meaning;
	return NULL;
}
