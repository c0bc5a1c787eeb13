// SPDX-License-Identifier: GPL-2.0-only
/* Every in-tree driver's counters, by their real names, each raised in turn. */
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "counters/counter_set.h"

/*
 * What a rise of each must move, model-labelled from the drivers' sources: "!" errors,
 * "B:" and "b:" bytes sent and received, "P:" and "p:" packets; "=" marks a level.
 */
static const struct {
	const char *driver, *names;
} drivers[] = {
	{ "sysfs",
	  "!symbol_error|!link_error_recovery|!link_downed|!port_rcv_errors|"
	  "!port_rcv_remote_physical_errors|!port_rcv_switch_relay_errors|!port_xmit_discards|"
	  "!port_xmit_constraint_errors|!port_rcv_constraint_errors|"
	  "!local_link_integrity_errors|!excessive_buffer_overrun_errors|!VL15_dropped|"
	  "B:port_xmit_data|b:port_rcv_data|P:port_xmit_packets|p:port_rcv_packets|"
	  "port_xmit_wait|unicast_xmit_packets|unicast_rcv_packets|multicast_xmit_packets|"
	  "multicast_rcv_packets" },
	{ "mlx5",
	  "rx_write_requests|rx_read_requests|rx_atomic_requests|rx_dct_connect|!out_of_buffer|"
	  "!out_of_sequence|!duplicate_request|!rnr_nak_retry_err|!packet_seq_err|"
	  "!implied_nak_seq_err|!local_ack_timeout_err|rp_cnp_ignored|rp_cnp_handled|"
	  "np_ecn_marked_roce_packets|np_cnp_sent|!resp_local_length_error|!resp_cqe_error|"
	  "!req_cqe_error|!req_remote_invalid_request|!req_remote_access_errors|"
	  "!resp_remote_access_errors|resp_cqe_flush_error|req_cqe_flush_error|"
	  "!req_transport_retries_exceeded|!req_rnr_retries_exceeded|!roce_adp_retrans|"
	  "!roce_adp_retrans_to|roce_slow_restart|roce_slow_restart_cnps|"
	  "roce_slow_restart_trans|!rx_icrc_encapsulated|cc_rx_ce_pkts|cc_rx_cnp_pkts|"
	  "cc_tx_cnp_pkts|P:rdma_tx_packets|B:rdma_tx_bytes|p:rdma_rx_packets|b:rdma_rx_bytes" },
	{ "mlx4", "!rq_num_lle|!sq_num_lle|!rq_num_lqpoe|!sq_num_lqpoe|!rq_num_lpe|!sq_num_lpe|"
		  "rq_num_wrfe|sq_num_wrfe|!sq_num_mwbe|!sq_num_bre|!sq_num_rire|!rq_num_rire|"
		  "!sq_num_rae|!rq_num_rae|!sq_num_roe|!sq_num_tree|!sq_num_rree|!rq_num_rnr|"
		  "!sq_num_rnr|!rq_num_oos|!sq_num_oos|!rq_num_dup|!sq_num_to|!num_cqovf|"
		  "!rq_num_udsdprd" },
	{ "bnxt_re 6.12",
	  "=active_pds|=active_ahs|=active_qps|=active_rc_qps|=active_ud_qps|=active_srqs|"
	  "=active_cqs|=active_mrs|=active_mws|=watermark_pds|=watermark_ahs|=watermark_qps|"
	  "=watermark_rc_qps|=watermark_ud_qps|=watermark_srqs|=watermark_cqs|=watermark_mrs|"
	  "=watermark_mws|resize_cq_cnt|p:rx_pkts|b:rx_bytes|P:tx_pkts|B:tx_bytes|"
	  "!recoverable_errors|!tx_roce_errors|!tx_roce_discards|!rx_roce_errors|"
	  "!rx_roce_discards|!to_retransmits|!seq_err_naks_rcvd|!max_retry_exceeded|"
	  "!rnr_naks_rcvd|!missing_resp|!unrecoverable_err|!bad_resp_err|!local_qp_op_err|"
	  "!local_protection_err|!mem_mgmt_op_err|!remote_invalid_req_err|!remote_access_err|"
	  "!remote_op_err|!dup_req|!res_exceed_max|!res_length_mismatch|!res_exceeds_wqe|"
	  "!res_opcode_err|!res_rx_invalid_rkey|!res_rx_domain_err|!res_rx_no_perm|"
	  "!res_rx_range_err|!res_tx_invalid_rkey|!res_tx_domain_err|!res_tx_no_perm|"
	  "!res_tx_range_err|!res_irrq_oflow|!res_unsup_opcode|!res_unaligned_atomic|"
	  "!res_rem_inv_err|!res_mem_err|!res_srq_err|!res_cmp_err|!res_invalid_dup_rkey|"
	  "!res_wqe_format_err|!res_cq_load_err|!res_srq_load_err|!res_tx_pci_err|"
	  "!res_rx_pci_err|!oos_drop_count|tx_atomic_req|tx_read_req|tx_read_resp|tx_write_req|"
	  "tx_send_req|tx_roce_only_pkts|tx_roce_only_bytes|rx_atomic_req|rx_read_req|"
	  "rx_read_resp|rx_write_req|rx_send_req|rx_roce_only_pkts|rx_roce_only_bytes|"
	  "rx_roce_good_pkts|rx_roce_good_bytes|!rx_out_of_buffer|tx_cnp_pkts|rx_cnp_pkts|"
	  "rx_ecn_marked_pkts|pacing_reschedule|pacing_complete|pacing_alerts|=db_fifo_register" },
	{ "bnxt_re 7.3",
	  "p:rx_pkts|b:rx_bytes|P:tx_pkts|B:tx_bytes|!recoverable_errors|!tx_roce_errors|"
	  "!tx_roce_discards|!rx_roce_errors|!rx_roce_discards|!local_ack_timeout_err|"
	  "!packet_seq_err|!max_retry_exceeded|!rnr_nak_retry_err|!implied_nak_seq_err|"
	  "!unrecoverable_err|!bad_resp_err|!local_qp_op_err|!local_protection_err|"
	  "!mem_mgmt_op_err|!req_remote_invalid_request|!req_remote_access_errors|"
	  "!remote_op_err|!duplicate_request|!res_exceed_max|!resp_local_length_error|"
	  "!res_exceeds_wqe|!res_opcode_err|!res_rx_invalid_rkey|!res_rx_domain_err|"
	  "!res_rx_no_perm|!res_rx_range_err|!res_tx_invalid_rkey|!res_tx_domain_err|"
	  "!res_tx_no_perm|!res_tx_range_err|!res_irrq_oflow|!res_unsup_opcode|"
	  "!res_unaligned_atomic|!res_rem_inv_err|!res_mem_err|!res_srq_err|!res_cmp_err|"
	  "!res_invalid_dup_rkey|!res_wqe_format_err|!res_cq_load_err|!res_srq_load_err|"
	  "!res_tx_pci_err|!res_rx_pci_err|!out_of_sequence|tx_atomic_req|tx_read_req|"
	  "tx_read_resp|tx_write_req|tx_send_req|tx_roce_only_pkts|tx_roce_only_bytes|"
	  "rx_atomic_requests|rx_read_requests|rx_read_resp|rx_write_requests|rx_send_req|"
	  "rx_roce_only_pkts|rx_roce_only_bytes|rx_roce_good_pkts|rx_roce_good_bytes|"
	  "!out_of_buffer|np_cnp_pkts|rp_cnp_handled|np_ecn_marked_roce_packets|req_cqe_error|"
	  "resp_cqe_error|resp_remote_access_errors|port_rcv_errors|port_rcv_constraint_errors|"
	  "port_xmit_constraint_errors|port_xmit_discards" },
	{ "efa",
	  "B:tx_bytes|P:tx_pkts|b:rx_bytes|p:rx_pkts|!rx_drops|send_bytes|send_wrs|recv_bytes|"
	  "recv_wrs|rdma_read_wrs|rdma_read_bytes|!rdma_read_wr_err|rdma_read_resp_bytes|"
	  "rdma_write_wrs|rdma_write_bytes|!rdma_write_wr_err|rdma_write_recv_bytes|"
	  "retrans_bytes|!retrans_pkts|!retrans_timeout_events|!unresponsive_remote_events|"
	  "!impaired_remote_conn_events" },
	{ "erdma", "tx_reqs_cnt|P:tx_packets_cnt|B:tx_bytes_cnt|!tx_disable_drop_cnt|"
		   "!tx_bps_limit_drop_cnt|!tx_pps_limit_drop_cnt|p:rx_packets_cnt|b:rx_bytes_cnt|"
		   "!rx_disable_drop_cnt|!rx_bps_limit_drop_cnt|!rx_pps_limit_drop_cnt" },
	{ "hns",
	  "rx_rc_pkt|rx_uc_pkt|rx_ud_pkt|rx_xrc_pkt|p:rx_pkt|!rx_err_pkt|rx_cnp_pkt|tx_rc_pkt|"
	  "tx_uc_pkt|tx_ud_pkt|tx_xrc_pkt|P:tx_pkt|!tx_err_pkt|tx_cnp_pkt|!trp_get_mpt_err_pkt|"
	  "!trp_get_irrl_err_pkt|ecn_doorbell|rx_buffer|trp_rx_sof|cq_cqe|cq_poe|cq_notify" },
	{ "irdma 6.12",
	  "!ip4InDiscards|!ip4InTruncatedPkts|!ip4OutNoRoutes|!ip6InDiscards|"
	  "!ip6InTruncatedPkts|!ip6OutNoRoutes|!tcpRetransSegs|!tcpInOptErrors|"
	  "!tcpInProtoErrors|!rxVlanErrors|b:ip4InOctets|p:ip4InPkts|ip4InReasmRqd|"
	  "ip4InMcastPkts|B:ip4OutOctets|P:ip4OutPkts|ip4OutSegRqd|ip4OutMcastPkts|"
	  "b:ip6InOctets|p:ip6InPkts|ip6InReasmRqd|ip6InMcastPkts|B:ip6OutOctets|P:ip6OutPkts|"
	  "ip6OutSegRqd|ip6OutMcastPkts|tcpInSegs|tcpOutSegs|iwInRdmaReads|iwInRdmaSends|"
	  "iwInRdmaWrites|iwOutRdmaReads|iwOutRdmaSends|iwOutRdmaWrites|iwRdmaBnd|iwRdmaInv|"
	  "cnpHandled|cnpIgnored|cnpSent|ip4InMcastOctets|ip4OutMcastOctets|ip6InMcastOctets|"
	  "ip6OutMcastOctets|RxUDP|TxUDP|RxECNMrkd" },
	{ "irdma 7.3",
	  "!ip4InDiscards|!ip4InTruncatedPkts|!ip4OutNoRoutes|!ip6InDiscards|"
	  "!ip6InTruncatedPkts|!ip6OutNoRoutes|!rxVlanErrors|b:ip4InOctets|p:ip4InPkts|"
	  "ip4InReasmRqd|ip4InMcastPkts|B:ip4OutOctets|P:ip4OutPkts|ip4OutSegRqd|"
	  "ip4OutMcastPkts|b:ip6InOctets|p:ip6InPkts|ip6InReasmRqd|ip6InMcastPkts|"
	  "B:ip6OutOctets|P:ip6OutPkts|ip6OutSegRqd|ip6OutMcastPkts|InRdmaReads|InRdmaSends|"
	  "InRdmaWrites|OutRdmaReads|OutRdmaSends|OutRdmaWrites|RdmaBnd|RdmaInv|cnpHandled|"
	  "cnpIgnored|cnpSent|ip4InMcastOctets|ip4OutMcastOctets|ip6InMcastOctets|"
	  "ip6OutMcastOctets|RxUDP|TxUDP|RxECNMrkd|!RetransSegs|!InOptErrors|!InProtoErrors|"
	  "InSegs|OutSegs|!RNR sent|!RNR received|ord limit count|ird limit count|Rx atomics|"
	  "Tx atomics|!Nak Sequence Error|!Nak Sequence Error Implied|!RTO|"
	  "!Rcvd Out of order packets|!CRC errors" },
	{ "mana",
	  "!requester_timeout|!requester_oos_nak|!requester_rnr_nak|!responder_rnr_nak|"
	  "!responder_oos|!responder_dup_request|!requester_implicit_nak|"
	  "!requester_readresp_psn_mismatch|!nak_inv_req|!nak_access_error|!nak_opp_error|"
	  "!nak_inv_read|!responder_local_len_error|!requestor_local_prot_error|"
	  "!responder_rem_access_error|!responder_local_qp_error|!responder_malformed_wqe|"
	  "!general_hw_error|!requester_rnr_nak_retries_exceeded|!requester_retries_exceeded|"
	  "!total_fatal_error|received_cnps|num_qps_congested|rate_inc_events|num_qps_recovered|"
	  "=current_rate|!dup_rx_requests|B:tx_bytes|b:rx_bytes|rx_send_requests|"
	  "rx_write_requests|rx_read_requests|P:tx_packets|p:rx_packets" },
	{ "cxgb4", "p:ip4InSegs|P:ip4OutSegs|!ip4RetransSegs|ip4OutRsts|p:ip6InSegs|P:ip6OutSegs|"
		   "!ip6RetransSegs|ip6OutRsts" },
	{ "rxe",
	  "P:sent_pkts|p:rcvd_pkts|!duplicate_request|!out_of_seq_request|!rcvd_rnr_err|"
	  "!send_rnr_err|!rcvd_seq_err|ack_deferred|!retry_exceeded_err|!retry_rnr_exceeded_err|"
	  "!completer_retry_err|!send_err|!link_downed|rdma_sends|rdma_recvs|B:sent_bytes|"
	  "b:rcvd_bytes" },
	{ "hfi1",
	  "!TxUnVLErr,32|!TxInvalLen,32|!TxMMLenErr,32|!TxUnderrun,32|TxFlowStall,32|"
	  "!TxDropped,32|!TxHdrErr,32|TxPkt|TxWords|TxWait|TxFlitVL0|TxPktVL0|TxWaitVL0|RxPkt|"
	  "RxWords|!SwLinkDown,32|SwLinkUp,32|!UnknownFrame|!XmitDscd,32|XmitDscdVl0,32|"
	  "!XmitCstrErr|!RcvCstrErr|LoopPkts|!RcResend|!RnrNak|!OtherNak|!RcTimeOut|!PktDrop|"
	  "DmaWait|!RcSeqNak|!RcDupRew|!RdmaSeq|Unaligned|!SeqNak|RcCrWait|RcAcks|RcQacks|"
	  "RcDelayComp|!RcvHdrOvr0|!RcvHdrOvr45|link_downed|port_xmit_discards|"
	  "port_xmit_constraint_errors|port_rcv_constraint_errors" },
	{ "ionic",
	  "B:tx_rdma_ucast_bytes|b:rx_rdma_ucast_bytes|P:tx_rdma_ucast_pkts|"
	  "p:rx_rdma_ucast_pkts|!tx_rdma_retx_pkts|!req_rx_dup_response|!req_rx_inval_pkts|"
	  "!resp_rx_dup_request|!resp_rx_outof_buf|!resp_rx_outouf_seq|!resp_rx_inval_request|"
	  "!resp_rx_outof_atomic|!resp_rx_ccl_cts_outouf_seq" },
};

static const char *const traffic_marks[TRAFFIC_KINDS] = { "B:", "b:", "P:", "p:" };

static size_t mark_length(const char *word)
{
	return strchr("!=", word[0]) ? 1 : word[1] == ':' ? 2 : 0;
}

/* Two samples of @names, a second apart. In the second, those in @raised have gone up by @rise. */
static struct counter_set *sample(const char *names, const char *raised, uint64_t rise)
{
	struct counter_set *set = counter_set_new();

	for (uint64_t second = 1; second <= 2; second++) {
		char *copy = strdup(names), *rest = copy, key[COUNTER_NAME_SIZE + 2];

		counter_set_begin(set, second * NS_PER_SECOND);
		for (char *word; (word = strsep(&rest, "|"));) {
			const char *name = word + mark_length(word);

			snprintf(key, sizeof(key), "|%s|", name);
			counter_set_take(set,
					 counter_set_find(set, name) ?: counter_set_add(set, name),
					 second == 2 && strstr(raised, key) ? rise : 0);
		}
		counter_set_derive(set);
		counter_set_end(set);
		free(copy);
	}
	return set;
}

static void check_counter(const char *driver, const char *names, const char *word)
{
	const char *name = word + mark_length(word);
	char raised[COUNTER_NAME_SIZE + 2], marks[16], *end = marks;
	struct counter_set *set;

	snprintf(raised, sizeof(raised), "|%s|", name);
	set = sample(names, raised, 1);
	end = stpcpy(end, set->errors.rate == 1 ? "!" : set->errors.rate ? "?" : "");
	end = stpcpy(end, counter_set_find(set, name)->has_rate ? "" : "=");
	for (enum traffic kind = 0; kind < TRAFFIC_KINDS; kind++)
		if (set->traffic[kind].has_rate && set->traffic[kind].rate)
			end = stpcpy(end, traffic_marks[kind]);
	if (strlen(marks) != mark_length(word) || strncmp(marks, word, strlen(marks)) != 0)
		errx(1, "%s: got %s%s, expected %s", driver, marks, name, word);
	counter_set_free(set);
}

static double errors(const char *names, const char *raised, uint64_t rise)
{
	struct counter_set *set = sample(names, raised, rise);
	double rate = set->errors.rate;

	counter_set_free(set);
	return rate;
}

int main(void)
{
	const char *mlx5 = drivers[1].names;

	for (size_t i = 0; i < ARRAY_SIZE(drivers); i++) {
		char *copy = strdup(drivers[i].names), *rest = copy;

		for (char *word; (word = strsep(&rest, "|"));)
			check_counter(drivers[i].driver, drivers[i].names, word);
		free(copy);
	}

	/* A teardown; a bad rkey, in a total and by name; and the same on a representor. */
	CHECK(errors(mlx5, "|resp_cqe_error|resp_cqe_flush_error|", 512) == 0);
	CHECK(errors(mlx5, "|req_cqe_error|req_remote_access_errors|", 3) == 3);
	CHECK(errors("vport_req_cqe_error|vport_req_cqe_flush_error|vport_out_of_buffer",
		     "|vport_req_cqe_error|vport_req_cqe_flush_error|vport_out_of_buffer|",
		     2) == 2);
	/* Names that no table has. */
	CHECK(errors("new_drops|new_drop_bytes|new_flush_errors|interrupts",
		     "|new_drops|new_drop_bytes|new_flush_errors|interrupts|", 5) == 5);
	return 0;
}
