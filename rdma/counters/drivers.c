// SPDX-License-Identifier: GPL-2.0-only
/*
 * From the drivers in Linux 5.10 to 7.3. Only those events are listed whose names
 * would pass for errors. No name has two roles, so the driver need not be known.
 */
#include "counters/drivers.h"

/* clang-format off */
#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define ERRORS(...) .by_role[ROLE_ERROR] = NAMES(__VA_ARGS__)
#define EVENTS(...) .by_role[ROLE_EVENT] = NAMES(__VA_ARGS__)
#define LEVELS(...) .by_role[ROLE_LEVEL] = NAMES(__VA_ARGS__)
#define HOST_CONGESTION(...) .by_role[ROLE_HOST_CONGESTION] = NAMES(__VA_ARGS__)
#define CONGESTION(...) .by_role[ROLE_NETWORK_CONGESTION] = NAMES(__VA_ARGS__)
#define TRAFFIC(tx_bytes, rx_bytes, tx_packets, rx_packets) \
	.traffic = { { .name = (tx_bytes) }, { .name = (rx_bytes) }, \
		     { .name = (tx_packets) }, { .name = (rx_packets) } }

const struct driver_counters driver_counters[] = {
	{ /* InfiniBand's port counters, in sysfs */
		.traffic = { { "port_xmit_data", .counts_words = true },
			     { "port_rcv_data", .counts_words = true },
			     { .name = "port_xmit_packets" }, { .name = "port_rcv_packets" } },
		ERRORS("symbol_error", "link_error_recovery", "link_downed", "port_rcv_errors",
		       "port_rcv_remote_physical_errors", "port_rcv_switch_relay_errors",
		       "port_xmit_discards", "port_xmit_constraint_errors",
		       "port_rcv_constraint_errors", "local_link_integrity_errors",
		       "excessive_buffer_overrun_errors", "VL15_dropped"),
		CONGESTION("port_xmit_wait"),
	},
	{ /* mlx5 */
		TRAFFIC("rdma_tx_bytes", "rdma_rx_bytes", "rdma_tx_packets", "rdma_rx_packets"),
		ERRORS("out_of_buffer", "out_of_sequence", "duplicate_request", "rnr_nak_retry_err",
		       "packet_seq_err", "implied_nak_seq_err", "local_ack_timeout_err",
		       "resp_local_length_error", "req_remote_invalid_request",
		       "req_remote_access_errors", "resp_remote_access_errors",
		       "req_transport_retries_exceeded", "req_rnr_retries_exceeded",
		       "roce_adp_retrans", "roce_adp_retrans_to", "rx_icrc_encapsulated",
		       "req_cqe_other_error", "resp_cqe_other_error"),
		/* Every orderly teardown flushes the receives that it had posted. */
		EVENTS("req_cqe_error", "resp_cqe_error", "req_cqe_flush_error",
		       "resp_cqe_flush_error"),
		/* A switch marks a packet, its receiver sends a CNP, and its sender slows down. */
		CONGESTION("np_ecn_marked_roce_packets", "np_cnp_sent", "rp_cnp_handled",
			     "rp_cnp_ignored", "cc_rx_ce_pkts", "cc_rx_cnp_pkts", "cc_tx_cnp_pkts"),
	},
	{ /* mlx4 */
		ERRORS("rq_num_lle", "sq_num_lle", "rq_num_lqpoe", "sq_num_lqpoe", "rq_num_lpe",
		       "sq_num_lpe", "sq_num_mwbe", "sq_num_bre", "rq_num_rire", "sq_num_rire",
		       "rq_num_rae", "sq_num_rae", "sq_num_roe", "sq_num_tree", "sq_num_rree",
		       "rq_num_rnr", "sq_num_rnr", "rq_num_oos", "sq_num_oos", "rq_num_dup",
		       "sq_num_to", "num_cqovf", "rq_num_udsdprd"),
	},
	{ /* bnxt_re, which has since taken some of mlx5's names */
		TRAFFIC("tx_bytes", "rx_bytes", "tx_pkts", "rx_pkts"),
		ERRORS("recoverable_errors", "tx_roce_errors", "tx_roce_discards", "rx_roce_errors",
		       "rx_roce_drops", "rx_roce_discards", "to_retransmits", "seq_err_naks_rcvd",
		       "max_retry_exceeded", "rnr_naks_rcvd", "missing_resp", "unrecoverable_err",
		       "bad_resp_err", "local_qp_op_err", "local_protection_err", "mem_mgmt_op_err",
		       "remote_invalid_req_err", "remote_access_err", "remote_op_err", "dup_req",
		       "res_*", "oos_drop_count", "rx_out_of_buffer"),
		LEVELS("active_*", "watermark_*", "db_fifo_register"),
		CONGESTION("rx_ecn_marked_pkts", "rx_cnp_pkts", "tx_cnp_pkts", "np_cnp_pkts"),
	},
	{ /* efa, whose traffic is named as bnxt_re's */
		ERRORS("rx_drops", "rdma_read_wr_err", "rdma_write_wr_err", "retrans_pkts",
		       "retrans_timeout_events", "unresponsive_remote_events",
		       "impaired_remote_conn_events"),
		EVENTS("retrans_bytes"),
	},
	{ /* rxe */
		TRAFFIC("sent_bytes", "rcvd_bytes", "sent_pkts", "rcvd_pkts"),
		ERRORS("out_of_seq_request", "rcvd_rnr_err", "send_rnr_err", "rcvd_seq_err",
		       "retry_exceeded_err", "retry_rnr_exceeded_err", "completer_retry_err",
		       "send_err"),
	},
	{ /* irdma */
		.traffic = { { "ip4OutOctets", .plus = "ip6OutOctets" },
			     { "ip4InOctets", .plus = "ip6InOctets" },
			     { "ip4OutPkts", .plus = "ip6OutPkts" },
			     { "ip4InPkts", .plus = "ip6InPkts" } },
		ERRORS("ip4InDiscards", "ip4InTruncatedPkts", "ip4OutNoRoutes", "ip6InDiscards",
		       "ip6InTruncatedPkts", "ip6OutNoRoutes", "rxVlanErrors", "RetransSegs",
		       "InOptErrors", "InProtoErrors", "tcpRetransSegs", "tcpInOptErrors",
		       "tcpInProtoErrors", "RNR sent", "RNR received", "Nak Sequence Error",
		       "Nak Sequence Error Implied", "RTO", "Rcvd Out of order packets",
		       "CRC errors"),
		CONGESTION("RxECNMrkd", "cnpHandled", "cnpIgnored", "cnpSent"),
	},
	{ /* cxgb4 */
		.traffic = { [TX_PACKETS] = { "ip4OutSegs", .plus = "ip6OutSegs" },
			     [RX_PACKETS] = { "ip4InSegs", .plus = "ip6InSegs" } },
		ERRORS("ip4RetransSegs", "ip6RetransSegs"),
	},
	{ /* hns */
		TRAFFIC(NULL, NULL, "tx_pkt", "rx_pkt"),
		ERRORS("rx_err_pkt", "tx_err_pkt", "trp_get_mpt_err_pkt", "trp_get_irrl_err_pkt"),
		CONGESTION("rx_cnp_pkt", "tx_cnp_pkt"),
	},
	{ /* mana, whose bytes are named as bnxt_re's */
		TRAFFIC(NULL, NULL, "tx_packets", "rx_packets"),
		ERRORS("requester_*", "requestor_local_prot_error", "responder_*", "nak_*",
		       "general_hw_error", "total_fatal_error", "dup_rx_requests"),
		LEVELS("current_rate"),
	},
	{ /* erdma */
		TRAFFIC("tx_bytes_cnt", "rx_bytes_cnt", "tx_packets_cnt", "rx_packets_cnt"),
		ERRORS("tx_disable_drop_cnt", "tx_bps_limit_drop_cnt", "tx_pps_limit_drop_cnt",
		       "rx_disable_drop_cnt", "rx_bps_limit_drop_cnt", "rx_pps_limit_drop_cnt"),
	},
	{ /* hfi1, which adds ",32" to a narrow counter's name */
		ERRORS("TxUnVLErr*", "TxInvalLen*", "TxMMLenErr*", "TxUnderrun*", "TxDropped*",
		       "TxHdrErr*", "SwLinkDown*", "UnknownFrame", "XmitDscd,32", "XmitCstrErr",
		       "RcvCstrErr", "RcResend", "RnrNak", "OtherNak", "RcTimeOut", "PktDrop",
		       "RcSeqNak", "RcDupRew", "RdmaSeq", "SeqNak", "RcvHdrOvr*"),
	},
	{ /* ionic, whose names come from its firmware */
		TRAFFIC("tx_rdma_ucast_bytes", "rx_rdma_ucast_bytes", "tx_rdma_ucast_pkts",
			"rx_rdma_ucast_pkts"),
		ERRORS("tx_rdma_retx_pkts", "req_rx_dup_response", "req_rx_inval_pkts",
		       "resp_rx_dup_request", "resp_rx_outof_buf", "resp_rx_outouf_seq",
		       "resp_rx_inval_request", "resp_rx_outof_atomic", "resp_rx_ccl_cts_outouf_seq"),
		CONGESTION("rx_rdma_ecn_pkts", "rx_rdma_cnp_pkts", "tx_rdma_cnp_pkts"),
	},
};

const size_t driver_counter_rows = ARRAY_SIZE(driver_counters);

/* mlx5's. FEC corrects bits on every healthy link. */
const struct driver_counters ethernet_counters = {
	ERRORS("rx_crc_errors_phy", "rx_symbol_err_phy", "rx_pcs_symbol_err_phy",
	       "link_down_events_phy", "module_bus_stuck", "module_high_temp", "module_bad_shorted",
	       "rx_pci_signal_integrity", "tx_pci_signal_integrity", "tx_pause_storm_error_events"),
	EVENTS("rx_corrected_bits_phy", "rx_err_lane_?_phy", "module_unplug"),
	LEVELS("outbound_pci_stalled_rd", "outbound_pci_stalled_wr"),
	HOST_CONGESTION("tx_pause_ctrl_phy", "tx_global_pause", "tx_global_pause_duration",
		  "tx_prio?_pause", "tx_prio?_pause_duration", "tx_pause_storm_warning_events",
		  "rx_discards_phy", "rx_prio?_discards", "rx_prio?_buf_discard",
		  "rx_prio?_cong_discard", "rx_prio?_marked", "outbound_pci_buffer_overflow",
		  "outbound_pci_stalled_rd_events", "outbound_pci_stalled_wr_events"),
	CONGESTION("rx_pause_ctrl_phy", "rx_global_pause", "rx_global_pause_duration",
		     "rx_prio?_pause", "rx_prio?_pause_duration", "tx_discards_phy"),
};

const struct counter_copy counter_copies[] = {
	/* bnxt_re */
	{ "resp_remote_access_errors", "res_rx_no_perm" },
	{ "port_rcv_errors", "rx_roce_errors" },
	{ "port_rcv_constraint_errors", "rx_roce_discards" },
	{ "port_xmit_constraint_errors", "tx_roce_errors" },
	{ "port_xmit_discards", "tx_roce_discards" },
	/* hfi1 */
	{ "link_downed", "SwLinkDown,32" },
	{ "port_xmit_discards", "XmitDscd,32" },
	{ "port_xmit_constraint_errors", "XmitCstrErr" },
	{ "port_rcv_constraint_errors", "RcvCstrErr" },
	{ 0 },
};

/* mlx5's. A local protection error, for one, has no counter of its own. */
const struct counter_remainder counter_remainders[] = {
	{ "req_cqe_other_error", "req_cqe_error",
	  NAMES("req_cqe_flush_error", "req_remote_invalid_request", "req_remote_access_errors",
		"req_transport_retries_exceeded", "req_rnr_retries_exceeded") },
	{ "resp_cqe_other_error", "resp_cqe_error",
	  NAMES("resp_cqe_flush_error", "resp_local_length_error", "resp_remote_access_errors") },
	{ 0 },
};
/* clang-format on */
