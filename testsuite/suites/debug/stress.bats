# SPDX-License-Identifier: GPL-2.0-only
# These tests assert only that the work was done. The kernel's checkers judge it.

load helpers
declare -g started

# Under faults a reply or a packet may never come, and its program would wait for ever.
briefly()
{
	timeout -k 5 30 "$@"
}

# end PID...
end()
{
	kill -KILL "$@"
	wait "$@"
	return 0
} 2>/dev/null

# flood DEV GID: with MADs, until it is ended or fails. Sets $started.
flood()
{
	start "flood-$1" madgen -d "$1" -n 100000000 -w 1 -t 200 "$2"
}

# hears LINK: a listener subscribes, gets ten MADs and closes.
hears()
{
	[ "$(briefly rdma snoop mad link "$1" via netlink count 10 | wc -l)" = 10 ]
}

# transfer_on DEV: RC writes, until they are ended or fail. Sets $started.
transfer_on()
{
	rm -f "transfer-$1".*
	start_until ready "transfer-$1" transfer "$1" 100000000 && kill -USR1 "$started"
}

# counter_of DEV: the number of a counter there.
counter_of()
{
	[[ $(rdma statistic qp show link "$1/1") =~ cntn\ ([0-9]+) ]] && echo "${BASH_REMATCH[1]}"
}

counts_bytes()
{
	[[ $(rdma statistic qp show link "$1/1") =~ rdma_rx_bytes\ [1-9] ]]
}

# bind_automatically DEV: a new transfer's QPs.
bind_automatically()
{
	rdma -b - <<-END && transfer_on "$1"
	statistic set link $1/1 optional-counters rdma_tx_bytes,rdma_rx_bytes
	statistic qp set link $1 mode auto type,pid optional-counters on
	END
}

# rebind DEV PID: take its two QPs from their counter, and give them a new one by hand.
rebind()
{
	local first second

	[[ $(rdma resource show qp link "$1" pid "$2") =~ lqpn\ ([0-9]+).*lqpn\ ([0-9]+) ]] || return
	first=${BASH_REMATCH[1]} second=${BASH_REMATCH[2]}
	rdma -b - <<-END || return
	statistic qp set link $1 mode off
	statistic qp unbind link $1/1 cntn $(counter_of "$1")
	statistic qp bind link $1/1 lqpn $first
	END
	rdma statistic qp bind link "$1/1" lqpn "$second" cntn "$(counter_of "$1")"
}

roce_mads()
{
	[[ $(briefly madgen -n 10 -w 2 -t 5000 "$(gid_of rxe1)") = *'bad-status '[1-9]* ]]
}

rmpp_mads()
{
	local status=0

	rm -f responder.*
	start_until ready responder madgen -d rxe1 -l -m 0x12 -R 1000 &&
		[[ $(briefly madgen -m 0x12 -R 1000 -t 10000 "$(gid_of rxe1)") = *'ok 1'* ]] ||
		status=1
	end "$started"
	return $status
}

# What follows are the workers' rounds. Each succeeds only if all of it took effect.

send_mads()
{
	local status=0

	roce_mads || status=1
	rmpp_mads || status=1
	path_query 5000 || status=1
	briefly smpquery -C sim1 -t 5000 -D nodeinfo 0 >/dev/null || status=1
	return $status
}

listen_and_close()
{
	[ "$(printf 'snoop mad via netlink count %s\n' 1 2 3 | briefly rdma -b - | wc -l)" = 6 ]
}

listen_and_die()
{
	local status=0

	rm -f doomed.*
	start_until listening doomed rdma snoop mad via netlink || status=1
	end "$started"
	return $status
}

read_counters()
{
	rdma -f -dd -b - >/dev/null <<-END
	statistic qp show link rxe0
	statistic show link rxe0/1
	statistic qp mode link rxe0
	resource show qp link rxe0
	END
}

bind_and_unbind()
{
	local status=0

	started=
	bind_automatically rxe0 && rebind rxe0 "$started" && counts_bytes rxe0 || status=1
	[ -z "$started" ] || end "$started"
	return $status
}

# load_up DEV: MADs and a counted transfer, known to be flowing. Sets $flooding and $transferring.
load_up()
{
	bind_automatically "$1" || return
	transferring=$started
	flood "$1" fe80::2
	flooding=$started
	hears "$1" && counts_bytes "$1"
}

is_unlisted()
{
	! rdma dev show "$1" >/dev/null 2>&1
}

# rxe's removal waits for the transfer, which runs on until the removal has begun.
add_and_delete()
{
	local status=0 flooding='' transferring=''

	rdma link add rxe2 type rxe netdev test2 && load_up rxe2 || status=1
	rdma link delete rxe2 &
	until is_unlisted rxe2 || is_gone $!; do :; done
	end ${transferring:+"$transferring"}
	wait $! || status=1
	end ${flooding:+"$flooding"}
	return $status
}

# An open verbs device pins rdma_rxe, so only the MADs can go on to the end.
reload_rxe()
{
	local status=0 flooding='' transferring=''

	modprobe rdma_rxe && rdma link add rxe2 type rxe netdev test2 && load_up rxe2 || status=1
	end ${transferring:+"$transferring"}
	rmmod rdma_rxe || status=1
	end ${flooding:+"$flooding"}
	return $status
}

# With no subnet manager both LIDs are 0, which is madgen's. The MADs are still on the
# cable when it goes.
reload_rdmasim()
{
	local status=0

	insmod "$RDMASIM" || return
	echo 3600000 >"$SWITCHES/delay_ms"
	flood sim1 "$(gid_of sim0)"
	hears sim1 || status=1
	rmmod rdmasim || status=1
	end "$started"
	return $status
}

# Once, for the devices that come and go. No RDMA device answers at the far end.
add_veth()
{
	[ -e /sys/class/net/test2 ] || ip -batch - <<-END
	link add test2 up type veth peer name other2
	link set other2 up
	address add 10.9.2.1/24 dev test2
	address add fe80::2/64 dev other2
	END
}

# endure ROUND...: side by side, while ever more allocations fail.
endure()
{
	local file

	work "$@"
	fail_one_in 20000
	await_rounds 0 1
	fail_one_in 2000
	await_rounds '.*' 1
	fail_one_in 200
	await_rounds '.*' 2
	stop_failing
	stop_work

	for file in *.rounds; do
		echo "# ${file%.*}: $(grep -cx 0 "$file") of $(wc -l <"$file") rounds succeeded" >&3
	done
	echo "# faults: $(faults failslab) in slabs, $(faults fail_page_alloc) in pages" >&3
	[ "$(faults failslab)" -gt 0 ]
}

setup()
{
	trace_only_failures
	scratch
	aim_faults
}

teardown()
{
	stop_failing
	tail -n 3 ./*.err || true
	clean_up
}

subscribe()
{
	failing_at "$1" rdma snoop mad via netlink duration 0.01
}

query_path()
{
	failing_at "$1" tee "$SWITCHES/path_query" <<<1000
}

# A refusal is reported by the sender itself, so the event's allocation is among its own.
query_in_vain()
{
	[[ $(with_fault refuse 1 query_path "$1" 2>&1) = *'Input/output error'* ]]
}

# A new QP each time, because a bind stands even if its acknowledgment is lost.
bind_by_hand()
{
	failing_at "$1" rdma statistic qp bind link rxe0/1 lqpn "${qps[$1]}"
}

list_counters()
{
	failing_at "$1" rdma statistic qp show link rxe0/1
}

@test "each allocation fails in turn in a subscription and in a snooped send" {
	fail_each_in_turn subscribe
	snoop sa link sim1
	fail_each_in_turn query_path
	fail_each_in_turn query_in_vain
	finish sa
	[[ $(tail -n 1 sa.err) = *' shown, '[1-9]*' dropped' ]]
}

@test "each allocation fails in turn in a bind and in a listing of counters" {
	start_until ready holder hold rxe0 rc 40
	mapfile -t qps < <(query '.[].lqpn' resource show qp pid "$started")
	fail_each_in_turn bind_by_hand
	fail_each_in_turn list_counters
}

@test "the namespace mode changes while a namespace exits" {
	for _ in {1..5}; do
		unshare -n true
		printf 'system set netns exclusive\n%.0s' {1..100} | rdma -f -b - 2>/dev/null || true
		await rdma system set netns exclusive
		rdma system set netns shared
	done
}

@test "listeners and counters come and go during traffic, while allocations fail" {
	endure send_mads listen_and_close bind_and_unbind read_counters
}

@test "a device is added and deleted during traffic, while allocations fail" {
	add_veth
	endure add_and_delete listen_and_die
}

# Last, since it takes the lab's devices away.
@test "the drivers are unloaded during traffic, while allocations fail" {
	add_veth
	fabric down
	rmmod rdma_rxe
	snoop lasting errors
	endure reload_rxe reload_rdmasim
	finish lasting
	[ "$(faults fail_page_alloc)" -gt 0 ]
}
