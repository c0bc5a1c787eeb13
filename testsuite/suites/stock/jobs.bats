# SPDX-License-Identifier: GPL-2.0-only
# A job that connects its QPs without the CM, in a thread: their paths, and their deaths.

load helpers
load mistakes
declare -g started

peers()
{
	query 'map(.lqpn) | length' resource show qp link "$1" peer "$2"
}

@test "-v shows the path of a QP that was made earlier, in ERR too, and peer filters on it" {
	doom job rxe0 retry 10.9.0.2
	read -r _ sender _ <job.out
	path='peer 10.9.0.2 gid_index 1 mtu 1024 tclass 104 sl 0 timeout 14 retry_cnt 3 rnr_retry 2 '
	prints "$(rdma resource show qp link rxe0/1 lqpn "$sender")$path" rdma -v resource show qp link rxe0/1 lqpn "$sender"
	prints 2 peers rxe0 10.9.0.2
	prints 2 peers rxe0 192.0.2.1,10.9.0.0/30
	prints 0 peers rxe0 10.9.0.1
	send job
	prints '["ERR","10.9.0.2",1,1024,104,0,14,3,2]' query \
		'.[0] | [.state, .peer, .gid_index, .mtu, .tclass, .sl, .timeout, .retry_cnt, .rnr_retry]' \
		-v resource show qp link rxe0/1 lqpn "$sender"
}

# bats test_tags=any-kernel
@test "without privilege a peer is what the CM knows, and what is missing is said" {
	start_until ready cm connect 10.9.0.1 10.9.0.2 7600
	equal "$(as_nobody resource show qp link rxe0 peer 10.9.0.2 | wc -l)" 1
	doom job rxe0 retry
	as_nobody -v resource show qp >listing 2>note
	prints 2 grep -cE 'peer 10.9.0.[12] $' listing
	prints 2 grep -c peer listing
	equal "$(wc -l <note)" 1
	contains "$(<note)" 'Note: paths are left out'
	refuses 'The peers of 2 connected QPs are not known' as_nobody resource show qp peer 10.9.0.1
}

@test "monitor qp names each QP that fails, with the counters that rose with it, and no teardown" {
	start_waiting failures rdma -j monitor qp
	echo "$started" >failures.pid
	doom orderly rxe0 teardown
	send orderly
	rping -s -a 10.9.0.2 -p 7610 -C 1 3>&- &
	await rping -c -I 10.9.0.1 -a 10.9.0.2 -p 7610 -C 1
	wait $!
	for fate in retry rnr rkey mtu; do
		doom $fate rxe0 $fate
		send $fate
		told failures "\"pid\":$started,"
	done
	finish failures
	[ ! -s failures.err ]
	prints '[["[QP_ERROR]","rxe0",1,"doomed","10.9.0.1"]]' \
		jq -cs 'map([.event_type, .rdma_dev, .port, .comm, .peer]) | unique' failures.out
	contains "$(counters_of retry)" retry_exceeded_err
	contains "$(counters_of rnr)" retry_rnr_exceeded_err
	[[ $(counters_of rnr) != *completer_retry_err* ]]
	# rxe counts neither of these, and the earlier failures' counters are not their cause.
	equal "$(counters_of rkey) $(counters_of mtu)" '[] []'
	run ! grep "\"pid\":$(<orderly.pid)," failures.out
}

# bats test_tags=any-kernel
@test "pid and comm match a thread or its process" {
	doom job rxe0 retry
	thread=$(query '.[0].pid' resource show qp comm proxy)
	[ "$thread" != "$started" ]
	for kind in qp cq mr pd ctx; do
		expected=$(rdma resource show $kind pid "$thread")
		contains "$expected" "pid $thread comm proxy"
		prints "$expected" rdma resource show $kind pid "$started"
		prints "$expected" rdma resource show $kind comm doomed
	done
}

@test "owner names a live process whose creating thread has ended" {
	start_until ready job hold rxe1 name survivor orphan 2
	prints "[[$started,\"survivor\",3]]" query 'map(select(.pid) | [.pid, .comm, .cq])' resource show owner dev rxe1
}
