// SPDX-License-Identifier: GPL-2.0-only
/* Performance management. Data counters count four-byte words. */
#include "mad/layouts/layouts.h"

#define SELECTION RESERVED(8), DEC("port_select", 8, BRIEF), HEX("counter_select", 16)
#define OPCODE_SELECTION HEX("op_code", 8), DEC("port_select", 8, BRIEF), HEX("counter_select", 16)

static const struct mad_field port_counters[] = {
	SELECTION,
	DEC("symbol_error_counter", 16, BRIEF),
	DEC("link_error_recovery_counter", 8),
	DEC("link_downed_counter", 8, BRIEF),
	DEC("port_rcv_errors", 16, BRIEF),
	DEC("port_rcv_remote_physical_errors", 16),
	DEC("port_rcv_switch_relay_errors", 16),
	DEC("port_xmit_discards", 16, BRIEF),
	DEC("port_xmit_constraint_errors", 8),
	DEC("port_rcv_constraint_errors", 8),
	HEX("counter_select2", 8),
	DEC("local_link_integrity_errors", 4),
	DEC("excessive_buffer_overrun_errors", 4),
	DEC("qp1_dropped", 16),
	DEC("vl15_dropped", 16),
	DEC("port_xmit_data", 32, BRIEF),
	DEC("port_rcv_data", 32, BRIEF),
	DEC("port_xmit_pkts", 32),
	DEC("port_rcv_pkts", 32),
	DEC("port_xmit_wait", 32),
	END,
};

static const struct mad_field port_counters_extended[] = {
	SELECTION,
	HEX("counter_select2", 32),
	DEC("port_xmit_data", 64, BRIEF),
	DEC("port_rcv_data", 64, BRIEF),
	DEC("port_xmit_pkts", 64, BRIEF),
	DEC("port_rcv_pkts", 64, BRIEF),
	DEC("port_unicast_xmit_pkts", 64),
	DEC("port_unicast_rcv_pkts", 64),
	DEC("port_multicast_xmit_pkts", 64),
	DEC("port_multicast_rcv_pkts", 64),
	DEC("symbol_error_counter", 64),
	DEC("link_error_recovery_counter", 64),
	DEC("link_downed_counter", 64),
	DEC("port_rcv_errors", 64),
	DEC("port_rcv_remote_physical_errors", 64),
	DEC("port_rcv_switch_relay_errors", 64),
	DEC("port_xmit_discards", 64),
	DEC("port_xmit_constraint_errors", 64),
	DEC("port_rcv_constraint_errors", 64),
	DEC("local_link_integrity_errors", 64),
	DEC("excessive_buffer_overrun_errors", 64),
	DEC("vl15_dropped", 64),
	DEC("port_xmit_wait", 64),
	DEC("qp1_dropped", 64),
	END,
};

static const struct mad_field rcv_error_details[] = {
	SELECTION,
	DEC("port_local_physical_errors", 16, BRIEF),
	DEC("port_malformed_pkt_errors", 16, BRIEF),
	DEC("port_buffer_overrun_errors", 16, BRIEF),
	DEC("port_dlid_mapping_errors", 16, BRIEF),
	DEC("port_vl_mapping_errors", 16, BRIEF),
	DEC("port_looping_errors", 16, BRIEF),
	END,
};

static const struct mad_field xmit_discard_details[] = {
	SELECTION,
	DEC("port_inactive_discards", 16, BRIEF),
	DEC("port_neighbor_mtu_discards", 16, BRIEF),
	DEC("port_sw_lifetime_limit_discards", 16, BRIEF),
	DEC("port_sw_hoq_lifetime_limit_discards", 16, BRIEF),
	END,
};

/* Under RS-FEC the lanes count symbols and the port counts blocks. The MAD does not say which. */
static const struct mad_field extended_speeds_counters[] = {
	RESERVED(8),
	DEC("port_select", 8, BRIEF),
	RESERVED(48),
	HEX("counter_select", 64),
	DEC("sync_header_error_counter", 16, BRIEF),
	DEC("unknown_block_counter", 16, BRIEF),
	ARRAY("error_detection_by_lane", 12, 16),
	ARRAY("fec_correctable_by_lane", 12, 32, BRIEF),
	ARRAY("fec_uncorrectable_by_lane", 12, 32, BRIEF),
	DEC("port_fec_correctable_blocks", 32),
	DEC("port_fec_uncorrectable_blocks", 32, BRIEF),
	DEC("port_fec_corrected_symbols", 32),
	END,
};

static const struct mad_field samples_control[] = {
	HEX("op_code", 8),
	DEC("port_select", 8, BRIEF),
	DEC("tick", 8),
	RESERVED(5),
	DEC("counter_width", 3),
	RESERVED(2),
	HEX("counter_masks0_to9", 30),
	RESERVED(1),
	HEX("counter_masks10_to14", 15),
	DEC("sample_mechanisms", 8),
	RESERVED(6),
	DEC("sample_status", 2, BRIEF),
	HEX("option_mask", 64),
	HEX("vendor_mask", 64),
	DEC("sample_start", 32),
	DEC("sample_interval", 32),
	HEX("tag", 16, BRIEF),
	TABLE(15, 16, HEX("counter_selects", 16)),
	RESERVED(32),
	HEX("samples_only_option_mask", 64),
	END,
};

static const struct mad_field samples_result[] = {
	HEX("tag", 16, BRIEF),
	RESERVED(14),
	DEC("sample_status", 2, BRIEF),
	ARRAY("counters", 15, 32, BRIEF),
	END,
};

/* clang-format off */
const struct mad_attribute perf_attributes[] = {
	{ 0x0010, "PortSamplesControl", samples_control },
	{ PERF_ATTR_SAMPLES_RESULT, "PortSamplesResult", samples_result },
	{ 0x0012, "PortCounters", port_counters },
	{ 0x0015, "PortRcvErrorDetails", rcv_error_details },
	{ 0x0016, "PortXmitDiscardDetails", xmit_discard_details },
	{ 0x0017, "PortOpRcvCounters",
	  ROW(OPCODE_SELECTION, DEC("port_op_rcv_pkts", 32, BRIEF), DEC("port_op_rcv_data", 32, BRIEF)) },
	{ 0x0018, "PortFlowCtlCounters",
	  ROW(SELECTION, DEC("port_xmit_flow_pkts", 32, BRIEF), DEC("port_rcv_flow_pkts", 32, BRIEF)) },
	{ 0x0019, "PortVLOpPackets", ROW(OPCODE_SELECTION, ARRAY("packets_by_vl", 16, 16, BRIEF)) },
	{ 0x001a, "PortVLOpData", ROW(OPCODE_SELECTION, ARRAY("data_by_vl", 16, 32, BRIEF)) },
	{ 0x001b, "PortVLXmitFlowCtlUpdateErrors", ROW(SELECTION, ARRAY("errors_by_vl", 16, 2, BRIEF)) },
	{ 0x001c, "PortVLXmitWaitCounters", ROW(SELECTION, ARRAY("wait_by_vl", 16, 16, BRIEF)) },
	{ 0x001d, "PortCountersExtended", port_counters_extended },
	{ 0x001e, "PortSamplesResultExtended", NULL },
	{ 0x001f, "PortExtendedSpeedsCounters", extended_speeds_counters },
	{ 0x0030, "SwPortVLCongestion", ROW(SELECTION, ARRAY("congestion_by_vl", 16, 16, BRIEF)) },
	{ 0x0031, "PortRcvConCtrl",
	  ROW(SELECTION, DEC("port_pkt_rcv_fecn", 32, BRIEF), DEC("port_pkt_rcv_becn", 32, BRIEF)) },
	{ 0x0032, "PortSLRcvFECN", ROW(SELECTION, ARRAY("fecn_by_sl", 16, 32, BRIEF)) },
	{ 0x0033, "PortSLRcvBECN", ROW(SELECTION, ARRAY("becn_by_sl", 16, 32, BRIEF)) },
	{ 0x0034, "PortXmitConCtrl", ROW(SELECTION, DEC("port_xmit_time_cong", 32, BRIEF)) },
	{ 0x0035, "PortVLXmitTimeCong", ROW(SELECTION, ARRAY("time_by_vl", 15, 32, BRIEF)) },
	{ 0x0036, "PortXmitDataSL", ROW(SELECTION, ARRAY("data_by_sl", 16, 32, BRIEF)) },
	{ 0x0037, "PortRcvDataSL", ROW(SELECTION, ARRAY("data_by_sl", 16, 32, BRIEF)) },
	{ 0 },
};
/* clang-format on */
