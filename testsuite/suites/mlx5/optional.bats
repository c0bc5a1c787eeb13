# SPDX-License-Identifier: GPL-2.0-only
# Optional counters of bound QPs, which the series and Linux 6.15 have.
# bats file_tags=roce,binding

export JUDGES_DRIVER=1
load helpers
declare -g started qps

@test "the manual's example counts bytes for the port and for each process" {
	enable rdma_tx_bytes
	before=$(port_value rdma_tx_bytes)
	rdma statistic qp set link mlx5_0 mode auto pid optional-counters on
	job small 1
	connectx inject tx "${qps[0]}" 10 1000
	job large 2
	start_waiting rates rdma -j statistic watch qp link mlx5_0 interval 0.3
	connectx inject tx "${qps[0]}" 100 4000
	connectx inject tx "${qps[1]}" 100 4000
	prints '[["small",10000],["large",800000]]' query 'map([.comm, .rdma_tx_bytes])' statistic qp show
	prints $((before + 810000)) port_value rdma_tx_bytes
	same '' -j <<-END
	statistic qp show
	statistic qp mode link mlx5_0
	END
	grep -E '^rdma_qp_transmit_bytes_total\{.*comm="large"\} 800000$' <(rdma statistic export)
	await has_lines $(($(wc -l <rates.out) + 6)) rates
	kill -INT "$started"
	wait "$started"
	jq -c 'select(.comm == "large")' rates.out >large-rates.out
	within 1 "$(total large-rates tx_bytes)" 800000
}

# Each kind of packet comes in a different number, so that a sum shows which were counted.
traffic()
{
	local qp

	for qp; do
		connectx inject rx "$qp" 1 100
		connectx inject rx "$qp" 2 200 ce
		connectx inject rx "$qp" 4 300 ce ipv6
		connectx inject rx "$qp" 8 60 cnp
		connectx inject rx "$qp" 16 60 cnp ce
		connectx inject tx "$qp" 32 500
		connectx inject tx "$qp" 64 60 cnp
	done
}

OPTIONAL='[to_entries[] | select(.key | test("^(cc|rdma)_")) | "\(.key) \(.value)"] | join(" ")'

# step TITLE: sends on every QP, and prints the counts and the rules, with letters for the QPs.
step()
{
	echo "== $1"
	traffic "$a" "$b" "$c"
	{
		query ".[] | \"port \" + ($OPTIONAL)" statistic show link mlx5_0/1
		query ".[] | \"\(.lqpn | map(\"qp \(.)/\") | join(\" \")) \" + ($OPTIONAL)" statistic qp show
		connectx tables
	} | sed -E "s/(qp|sqn) $a\//\1 A\//; s/(qp|sqn) $b\//\1 B\//; s/(qp|sqn) $c\//\1 C\//"
}

scenario()
{
	job leaving 2
	a=${qps[0]} b=${qps[1]} leaving=$started
	job staying 1
	c=${qps[0]}

	enable cc_rx_ce_pkts,rdma_tx_packets,rdma_tx_bytes
	step 'enable'
	bind_qp "$a"
	step 'bind A'
	enable "$CONGESTION,$TRAFFIC" 2>/dev/null
	step 'enable more'
	bind_qp "$b" cntn "$(counter_of "$a")"
	bind_qp "$c"
	step "bind B to A's counter, and C to a new one"
	unbind_qp "$a"
	step 'unbind A'
	kill "$leaving"
	wait "$leaving" || true
	step 'the process of A and B exits'
	# Under a bound QP and enabled counters.
	mlx5 down
	echo '== unload'
	connectx objects
	mlx5 up
}

@test "one scenario gives the counts, masks, values and actions that upstream's driver gives" {
	reload
	scenario >outcome
	diff -u "$BATS_TEST_DIRNAME/upstream.txt" outcome
}

@test "without a capability, a counter is refused or not offered" {
	for lacking in rdma_tx.ft_support rdma_rx.bth_opcode; do
		connectx withhold $lacking
		reload
		connectx withhold
		run -1 enable "$CONGESTION"
		prints '' rdma statistic mode link mlx5_0
		enable cc_rx_ce_pkts,rdma_rx_bytes
	done
	reload
}
