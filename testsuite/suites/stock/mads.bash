# SPDX-License-Identifier: GPL-2.0-only
# What the tests of every live source share.

declare -g started

# With no agent for it, the peer's kernel ignores a GetTable.
unanswered_get_table()
{
	madgen -m 0x12 -t 50 "$@" "$(gid_of rxe1)"
}

answered_get()
{
	start_until ready responder madgen -d rxe1 -l "$@"
	madgen -t 30000 "$(gid_of rxe1)"
	wait "$started"
}

footprint()
{
	grep -c 'bpf_prog_.*_sent' /proc/kallsyms || true
	wc -l </sys/kernel/debug/kprobes/list
	cat /sys/module/ib_core/refcnt /sys/kernel/tracing/kprobe_events
}

has_no_probes()
{
	! grep -q . /sys/kernel/debug/kprobes/list /sys/kernel/tracing/kprobe_events
}

has_left_nothing()
{
	[ "$(footprint)" = "$1" ]
}

# sa_errors_show SOURCE WORD...: the headline command shows a refusal and a timeout, and nothing healthy.
sa_errors_show()
{
	snoop sa class 0x03 errors "${@:2}"
	answered_get
	answered_get -s 0x0300
	unanswered_get_table -r 2
	await has_lines 3 sa
	finish sa
	prints 'rxe0 rx mad 768, rxe0 tx timeout 0, rxe1 tx mad 768' seen sa '"\(.ifname) \(.dir) \(.event) \(.status)"'
	equal "$(tail -n 2 sa.err)" "listening on all links via $1"$'\n3 shown, 0 dropped'
}

# peer_shows: -v gives the path of a QP that was connected without the CM.
peer_shows()
{
	start_until ready job doomed rxe0 retry
	prints '[["10.9.0.1",1024]]' query 'map([.peer, .mtu]) | unique' -v resource show qp pid "$started"
}

# senders_show WORD...: on the fabric, each MAD has the process behind it, and the kernel's own have none.
senders_show()
{
	local asker refused

	snoop who "$@"
	snoop named comm saquery errors "$@"
	saquery -C sim1 -t 30000 NodeRecord >/dev/null &
	asker=$!
	wait $asker
	run ! invalid_saquery
	rping -c -I 10.9.0.1 -a 10.9.0.2 -p 4420 -C 1 &
	refused=$!
	wait $refused || true
	await grep -q '"tx".*REJ' who.out
	finish who
	finish named

	prints "sim0 rx null, sim0 tx opensm, sim1 rx saquery $asker, sim1 tx saquery $asker" jq -rs \
		'map(select(.attr_name == "NodeRecord") | "\(.ifname) \(.dir) \(.comm)\(if .comm == "saquery" then " \(.pid)" else "" end)") |
		unique - ["sim0 tx null"] | join(", ")' who.out
	prints "rxe0 REJ $refused, rxe0 REQ $refused, rxe1 REJ null, rxe1 REQ null" \
		seen who 'select(.class == 7) | "\(.ifname) \(.attr_name) \(.pid)"'
	prints 'sim1 rx Request Invalid true' seen named '"\(.ifname) \(.dir) \(.status_name) \(.latency_us > 0)"'
	# A request is stamped when it is posted, so no server has it sooner than its client sent it.
	prints true jq -s 'map(select(.attr_name == "NodeRecord" and .latency_us)) |
		map(.ifname) == ["sim0", "sim1"] and .[0].latency_us <= .[1].latency_us' who.out
}

# lost_queries_show WORD...: libibmad gives up just before the kernel does; a program that is killed has not waited.
lost_queries_show()
{
	local pids=()

	snoop lost errors summary "$@"
	snoop sent link sim1 class 0x30 "$@"
	for _ in {1..20}; do
		smpquery -C sim1 -D nodeinfo 0,1,5 2>/dev/null &
		pids+=($!)
	done
	wait "${pids[@]}" || true
	start impatient madgen -d sim1 -c 0x30 -m 0x12 -t 600000 lid:1
	await has_lines 1 sent
	kill "$started"
	wait "$started" || true
	finish lost
	contains "$(<lost.err)" ', 0 dropped'

	prints "$(printf '%s\n' "${pids[@]}" | sort -n)" jq -s 'map(select(.event == "timeout").pid) | unique[]' lost.out
	prints 'path:0,1,5 0' seen lost 'select(.event == "summary-peer") | "\(.peer) \(.errors)"'
}
