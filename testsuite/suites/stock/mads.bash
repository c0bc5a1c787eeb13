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
