// SPDX-License-Identifier: GPL-2.0-only
/* What the port counts apart from its QPs, by the names that the drivers give to it. */
#include <string.h>

#include "model.h"

/* Those of congestion are a command's, and no register's. */
#define NO_REGISTER 0

/* NOLINTBEGIN(bugprone-macro-parentheses): these name members. */
#define WIDE(type, member)                                \
	{                                                 \
		offsetof(LAYOUT(type), member##_high), 64 \
	}
#define PORT(name, group, set, member)                                                       \
	{                                                                                    \
		name, REGISTER_PORT_COUNTERS, group, WIDE(ppcnt_reg, counter_set.set.member) \
	}
#define NARROW(name, group, set, member)                                                      \
	{                                                                                     \
		name, REGISTER_PORT_COUNTERS, group, PLACE(ppcnt_reg, counter_set.set.member) \
	}
#define PCIE(name, member)                                                                   \
	{                                                                                    \
		name, REGISTER_PCIE_COUNTERS, 0,                                             \
			PLACE(mpcnt_reg, counter_set.pcie_perf_cntrs_grp_data_layout.member) \
	}
/* NOLINTEND(bugprone-macro-parentheses) */
#define IEEE(name, member) PORT(name, 0x0, eth_802_3_cntrs_grp_data_layout, member)
#define PRIORITY(name, member) PORT(name, 0x10, eth_per_prio_grp_data_layout, member)
#define INFINIBAND(name, member) NARROW(name, 0x20, ib_port_cntrs_grp_data_layout, member)
#define CONGESTION(member)                                                       \
	{                                                                        \
#member, NO_REGISTER, 0, WIDE(query_cong_statistics_out, member) \
	}

static const struct {
	const char *name;
	u16 register_id, group;
	struct field field;
} counters[] = {
	IEEE("rx_crc_errors_phy", a_frame_check_sequence_errors),
	IEEE("rx_pause_ctrl_phy", a_pause_mac_ctrl_frames_received),
	IEEE("tx_pause_ctrl_phy", a_pause_mac_ctrl_frames_transmitted),
	PORT("rx_discards_phy", 0x1, eth_2863_cntrs_grp_data_layout, if_in_discards),
	PRIORITY("rx_pause", rx_pause),
	PRIORITY("tx_pause", tx_pause),
	PRIORITY("rx_pause_duration", rx_pause_duration),
	PRIORITY("tx_pause_duration", tx_pause_duration),
	PRIORITY("tx_pause_storm_error_events", device_stall_critical_watermark_cnt),
	PORT("buf_discard", 0x11, eth_per_tc_prio_grp_data_layout, no_buffer_discard_uc),
	NARROW("link_down_events_phy", 0x12, phys_layer_cntrs, link_down_events),
	PORT("rx_corrected_bits_phy", 0x16, phys_layer_statistical_cntrs, phy_corrected_bits),
	PORT("rx_pcs_symbol_err_phy", 0x16, phys_layer_statistical_cntrs, phy_symbol_errors),
	PCIE("rx_pci_signal_integrity", rx_errors),
	PCIE("outbound_pci_stalled_wr", outbound_stalled_writes),
	PCIE("outbound_pci_stalled_wr_events", outbound_stalled_writes_events),
	INFINIBAND("symbol_error", symbol_error_counter),
	INFINIBAND("link_downed", link_downed_counter),
	INFINIBAND("port_xmit_wait", port_xmit_wait),
	CONGESTION(np_cnp_sent),
	CONGESTION(np_ecn_marked_roce_packets),
	CONGESTION(rp_cnp_handled),
};

_Static_assert(ARRAY_SIZE(counters) <= PORT_COUNTERS, "the adapter has no room for them");

bool port_count(struct adapter *adapter, const char *counter, u64 amount, unsigned int priority)
{
	for (size_t i = 0; i < ARRAY_SIZE(counters) && priority < PRIORITIES; i++) {
		if (!strcmp(counters[i].name, counter)) {
			adapter->port_counts[i][priority] += amount;
			return true;
		}
	}
	return false;
}

static void fill(const struct adapter *adapter, u16 register_id, u16 group, size_t priority,
		 u8 *out)
{
	for (size_t i = 0; i < ARRAY_SIZE(counters); i++)
		if (counters[i].register_id == register_id && counters[i].group == group)
			set_field(out, counters[i].field, adapter->port_counts[i][priority]);
}

/* Both registers have the group in one place. */
void read_port_counters(const struct adapter *adapter, u16 register_id, const u8 *in, u8 *out)
{
	fill(adapter, register_id, GET(ppcnt_reg, in, grp),
	     GET(ppcnt_reg, in, prio_tc) % PRIORITIES, out);
}

enum status query_congestion(struct adapter *adapter, struct command *command)
{
	fill(adapter, NO_REGISTER, 0, 0, command->out);
	return STATUS_OK;
}
