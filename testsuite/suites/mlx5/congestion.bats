# SPDX-License-Identifier: GPL-2.0-only
# Congestion and the Ethernet side of a port, in statistic watch and export.
# bats file_tags=any-kernel,tool-only

load helpers

# shows COUNTER [PRIORITY] EXPECTED: after it has risen, a report has these classes and that slow side.
shows()
{
	local before

	before=$(wc -l <rates.out)
	connectx port "$1" 5000 "${@:2:$#-2}"
	await eval "tail -n +$((before + 1)) rates.out | jq -c '[(.classes | del(.errors)), .slow_side]' | grep -qxF '${*: -1}'"
}

# bats test_tags=roce
@test "watch shows CNPs, pauses, discards and stalls without -d, and says which side is slow" {
	dcb pfc set dev eth0 prio-pfc 3:on
	start_waiting rates rdma -j statistic watch link mlx5_0 interval 0.3
	shows rx_corrected_bits_phy '[{},null]'
	shows np_cnp_sent '[{"np_cnp_sent":"congestion"},"network"]'
	shows np_ecn_marked_roce_packets '[{"np_ecn_marked_roce_packets":"congestion"},"network"]'
	shows rx_pause 3 '[{"rx_prio3_pause":"congestion"},"network"]'
	shows tx_pause_duration 3 '[{"tx_prio3_pause_duration":"congestion"},"host"]'
	shows buf_discard 3 '[{"rx_prio3_buf_discard":"congestion"},"host"]'
	shows outbound_pci_stalled_wr_events '[{"outbound_pci_stalled_wr_events":"congestion"},"host"]'
	shows rx_crc_errors_phy '[{"rx_crc_errors_phy":"error"},null]'
	# The names move when PFC does.
	dcb pfc set dev eth0 prio-pfc 3:off 5:on
	await has_lines $(($(wc -l <rates.out) + 2)) rates
	shows tx_pause 5 '[{"tx_prio5_pause":"congestion"},"host"]'
	dcb pfc set dev eth0 prio-pfc all:off
	run ! grep -E 'prio[0-24]|corrected' rates.out
	connectx forget
}

# bats test_tags=roce
@test "the table names the slow side, and export puts each counter in its class" {
	keep_counting port tx_pause_ctrl_phy 9
	quits_on_q '~ tx_pause_ctrl_phy +' statistic watch link mlx5_0 interval 0.3
	grep -q 'slow: host' screen
	stop_counting
	connectx forget
	for counter in tx_pause_ctrl_phy rp_cnp_handled rx_pci_signal_integrity rx_corrected_bits_phy outbound_pci_stalled_wr; do
		connectx port $counter 77
	done
	rdma statistic export link mlx5_0 >port.prom
	prints '' "$CACHE/servers/usr/bin/promtool" check metrics <port.prom
	equal "$(sed -nE 's/^rdma_port_(\w+)\{.*counter="(.*)"\} 77$/\1 \2/p' port.prom)" 'errors_total rx_pci_signal_integrity
events_total rp_cnp_handled
events_total tx_pause_ctrl_phy
events_total rx_corrected_bits_phy
host_congestion_total tx_pause_ctrl_phy
network_congestion_total rp_cnp_handled
level outbound_pci_stalled_wr'
	connectx forget
}

# bats test_tags=ib
@test "waiting for credits on InfiniBand blames the network" {
	start_waiting rates rdma -j statistic watch link mlx5_0 interval 0.3
	shows port_xmit_wait '[{"port_xmit_wait":"congestion"},"network"]'
	connectx forget
}
