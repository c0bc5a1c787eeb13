# SPDX-License-Identifier: GPL-2.0-only

load helpers
declare -g started

# A monitor that sleeps, subscribed, has also taken note of what exists.
is_listening()
{
	grep -qE "^\S+ +20 +\S+ +00000008 " /proc/net/netlink &&
		grep -qE 'poll|wait_for_more' "/proc/$1/wchan"
}

monitor()
{
	start "$@" monitor
	await is_listening "$started"
}

@test "events print as in iproute2, at once, and in JSON one object a line" {
	kernel_is_at_least 6.12 || skip 'this kernel sends no notifications'
	monitor theirs "$PEER"
	monitor json rdma -j
	monitor text rdma
	add_link 2
	rdma dev set rxe2 name z0
	rdma link delete z0
	for name in theirs json text; do
		await grep -q UNREGISTER $name.out
	done
	kill -INT "$started"
	wait "$started"
	diff theirs.out text.out
	equal "$(head -n 1 json.out | jq -r '"\(.event_type) \(.rdma_dev)"')" '[REGISTER] rxe2'
	equal "$(tail -n 1 json.out | jq -r '"\(.event_type) \(.rdma_dev)"')" '[UNREGISTER] z0'
}

@test "a monitor that fell behind says so, reports the net change and goes on" {
	kernel_is_at_least 6.12 || skip 'this kernel sends no notifications'
	add_link 2
	# A small queue overflows after few events, which take long in an emulator.
	usual=$(</proc/sys/net/core/rmem_default)
	echo 8192 >/proc/sys/net/core/rmem_default
	monitor stalled rdma
	echo "$usual" >/proc/sys/net/core/rmem_default

	kill -STOP "$started"
	for _ in {1..8}; do
		printf '%s\n' 'link add brief type rxe netdev other2' 'link delete brief'
	done | rdma -b -
	rdma link delete rxe2
	rdma link add lasting type rxe netdev test2
	kill -CONT "$started"

	await grep -q 'NETDEV_ATTACH.*lasting' stalled.out
	grep -qE 'fell behind and lost [1-9][0-9]* events' stalled.err
	rdma link delete lasting
	await grep -q 'UNREGISTER.*lasting' stalled.out
	equal "$(grep -c 'UNREGISTER.*rxe2' stalled.out)" 1
	equal "$(grep -c '\[REGISTER.*brief' stalled.out)" "$(grep -c 'UNREGISTER.*brief' stalled.out)"
}

@test "a kernel without notifications is named as such" {
	! kernel_is_at_least 6.12 || skip 'this kernel sends notifications'
	refuses 'needs Linux 6.12' rdma monitor
}
