# SPDX-License-Identifier: GPL-2.0-only

load helpers
declare -g started

# A 4096-byte write is four packets, each with a BTH and an ICRC, the first with a RETH too.
WRITE=$((4096 + 4 * (12 + 4) + 16))
ACK=$((12 + 4 + 4))
TRAFFIC='[.rdma_tx_bytes, .rdma_tx_packets, .rdma_rx_bytes, .rdma_rx_packets]'

enable_all()
{
	rdma statistic set link rxe0/1 optional-counters \
		rdma_tx_bytes,rdma_tx_packets,rdma_rx_bytes,rdma_rx_packets
}

# What both ends of N messages add up to.
both_ends()
{
	echo "[$(($1 * (WRITE + ACK))),$(($1 * 5)),$(($1 * (WRITE + ACK))),$(($1 * 5))]"
}

port_bytes()
{
	query '.[0].rdma_tx_bytes' statistic show link rxe0/1
}

teardown()
{
	clean_up
	printf '%s\n' 'statistic qp set mode off' 'statistic unset link rxe0/1 optional-counters' |
		rdma -b -
}

@test "two processes' transfers land in their own counters, with the right bytes" {
	enable_all
	before=$(port_bytes)
	rdma statistic qp set link rxe0 mode auto pid optional-counters on
	prepare small 10
	prepare large 25
	send small
	send large
	prints "$(both_ends 10)" query ".[] | $TRAFFIC" statistic qp show pid "$(<small.pid)"
	prints "$(both_ends 25)" query ".[] | $TRAFFIC" statistic qp show pid "$(<large.pid)"
	same '' -j <<-END
	statistic qp show
	statistic qp mode
	statistic mode supported link rxe0
	statistic show link rxe0/1
	END
	refuses 'when there is a bound QP' rdma statistic qp set link rxe0 mode auto pid

	clean_up
	prints '' rdma statistic qp show
	prints $((before + 35 * (WRITE + ACK))) port_bytes
}

@test "by default QPs of one type share a counter, which has only the enabled counters" {
	run -0 rdma statistic qp set mode auto optional-counters on
	contains "$output" 'rdma statistic set link rxe0/1 optional-counters rdma_tx_bytes,rdma_rx_bytes'
	rdma statistic set link rxe0/1 optional-counters rdma_rx_bytes
	prepare small 1
	prepare large 2
	send small
	send large
	prints "[\"RC\",4,[null,null,$((3 * (WRITE + ACK))),null]]" \
		query ".[] | [.\"qp-type\", (.lqpn | length), $TRAFFIC]" statistic qp show
}

@test "with optional-counters off the bytes go to the port alone" {
	enable_all
	before=$(port_bytes)
	"$PEER" statistic qp set link rxe0/1 auto pid on optional-counters off
	prepare only 10
	send only
	prints '[50,[null,null,null,null]]' query ".[] | [.sent_pkts, $TRAFFIC]" statistic qp show
	prints $((before + 10 * (WRITE + ACK))) port_bytes
}

@test "QPs are bound and unbound by hand, with optional counters" {
	enable_all
	prepare only 10
	read -r sender receiver < <(query 'map(.lqpn) | join(" ")' resource show qp pid "$started")
	rdma statistic qp bind link rxe0/1 lqpn "$sender"
	send only
	prints "[$((10 * WRITE)),40,$((10 * ACK)),10]" query ".[] | $TRAFFIC" statistic qp show

	counter=$(query '.[0].cntn' statistic qp show)
	rdma statistic qp bind link rxe0/1 lqpn "$receiver" cntn "$counter"
	same <<<'statistic qp show'
	rdma statistic qp unbind link rxe0/1 cntn "$counter" lqpn "$sender"
	send only
	prints "[[$receiver],$((10 * (WRITE + ACK)))]" query '.[] | [.lqpn, .rdma_tx_bytes]' statistic qp show

	"$PEER" statistic qp bind link rxe0/1 lqpn "$sender" cntn "$counter"
	rdma statistic qp unbind link rxe0/1 cntn "$counter"
	prints '' rdma statistic qp show
}

@test "a QP counts what was enabled when it was bound, on a counter that is older" {
	rdma statistic qp set link rxe0 mode auto type optional-counters on
	prepare early 1
	run -0 rdma statistic set link rxe0/1 optional-counters rdma_tx_bytes
	contains "$output" 'these may miss their packets: rdma_tx_bytes.'
	prepare late 2
	send early
	send late
	prints "[4,$((2 * (WRITE + ACK)))]" query '.[] | [(.lqpn | length), .rdma_tx_bytes]' statistic qp show
}

@test "of two binds or two unbinds of one QP at once, one fails" {
	start_until ready qps hold rxe0 rc 2
	read -r contested other < <(query 'map(.lqpn) | join(" ")' resource show qp pid "$started")
	rdma statistic qp bind link rxe0/1 lqpn "$other"
	before=$(rdma statistic qp show)
	twice "$(query '.[0].ifindex' dev show rxe0)" "$contested" 2000
	equal "$(rdma statistic qp show)" "$before"
	clean_up
	rdma statistic qp set link rxe0 mode auto
}

@test "a driver that cannot bind refuses auto mode with a reason" {
	refuses 'The driver cannot bind QPs to counters' rdma statistic qp set link sim0 mode auto
	rdma statistic qp set mode auto
	prints '["rxe0","rxe1"]' query 'map(select(.mode != "qp auto off").ifname)' statistic qp mode
}

@test "watch qp gives each counter's bytes and process, and export has them too" {
	enable_all
	rdma statistic qp set mode auto pid optional-counters on
	prepare idle 1
	prepare busy 20
	watch_transfer rates busy qp link rxe0
	for name in idle busy; do
		jq -c "select(.pid == $(<$name.pid) and .comm == \"transfer\")" rates.out >"$name-rates.out"
	done
	prints 0 total idle-rates tx_bytes
	within 1 "$(total busy-rates tx_bytes)" $((20 * (WRITE + ACK)))
	[[ $(rdma statistic export) =~ rdma_qp_transmit_bytes_total\{[^}]*pid=\"$(<busy.pid)\",comm=\"transfer\"\}\ $((20 * (WRITE + ACK))) ]]
}

@test "a counter that is bound by type has a process only while it has one" {
	rdma statistic qp set mode auto type
	prepare first 1
	prints "$(<first.pid)" query 'select(.unbound | not).pid' statistic watch qp count 1 interval 0.01
	prepare second 1
	prints null query 'select(.unbound | not).pid' statistic watch qp count 1 interval 0.01
}

modes()
{
	"$PEER" -j statistic qp mode | jq -r '.[:2] | map(.mode) | join(", ")'
}

@test "auto mode is set in both spellings, for one link or all" {
	rdma statistic qp set mode auto
	prints 'qp auto type on optional-counters off, qp auto type on optional-counters off' modes
	rdma statistic qp set link rxe1 mode auto type,pid optional-counters off
	rdma statistic qp set link rxe0/1 auto off
	prints 'qp auto off, qp auto type,pid on optional-counters off' modes
	rdma statistic qp set link rxe0/1 auto pid on
	rdma statistic qp set link rxe1/1 mode off
	prints 'qp auto pid on optional-counters off, qp auto off' modes
}

# follow_note: runs the commands that the headline command advises, but for the last.
follow_note()
{
	rdma statistic qp set link rxe0 mode auto optional-counters on 2>note
	sed -n 's/^  rdma //p' note | grep -v watch | rdma -b -
}

@test "the note's commands give each process's bytes, before its job starts and while it runs" {
	follow_note
	prepare first 1
	send first
	prints "[[$(<first.pid),$((WRITE + ACK))]]" query 'map([.pid, .rdma_tx_bytes])' statistic qp show
	teardown

	prepare unbound 2
	rdma statistic qp set link rxe0 mode auto optional-counters on
	prepare bound 3
	follow_note
	send unbound
	send bound
	prints "[$((2 * (WRITE + ACK))),$((3 * (WRITE + ACK)))]" query 'map(.rdma_tx_bytes) | sort' statistic qp show
}

@test "in auto mode a process is neither bound nor unbound by hand, whatever it has already" {
	prepare early 1
	rdma statistic qp set mode auto pid
	prepare late 1
	for name in early late; do
		for verb in bind unbind; do
			refuses 'The port is in auto mode' rdma statistic qp $verb pid "$(<$name.pid)"
		done
	done
}
