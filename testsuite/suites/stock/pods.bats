# SPDX-License-Identifier: GPL-2.0-only
# What a container's namespaces hide, or give another meaning.

load helpers

# bats test_tags=any-kernel
@test "a pod's interface is not taken for the host's of the same name or index" {
	echo 2 >/proc/sys/net/core/fb_tunnels_only_for_init_net
	new_pod
	# Its hardware address is all zeros, as the start of an IPv4 GID is.
	ip -n pod link add tunnel index "$(</sys/class/net/veth0/ifindex)" type ipip local 0.0.0.0 remote 10.1.1.1
	ip -n pod -batch - <<-END
	link add veth0 index $(</sys/class/net/veth1/ifindex) type veth peer name far index 999
	address add 10.60.0.2/24 dev veth0
	link set veth0 up
	link set far up
	neighbour add 10.60.0.1 dev veth0 lladdr 02:00:00:00:00:01
	END
	prints '[null]' query 'map(.gids[].netdev) | unique' -n pod -v link
	prints '["veth0","veth1"]' query 'map(.gids[].netdev) | unique' -v link
	start_until listening errors rdma -n pod -j snoop verbs errors
	ip netns exec pod plant rxe0 resolve 10.60.0.1
	await has_lines 1 errors
	prints 'null The route to 10.60.0.1 is on veth0, which has no RDMA device.' jq -r '"\(.ifname) \(.cause)"' errors.out
}

@test "a monitor in a pod sees the devices that it shares come, change their names and go" {
	new_pod
	start_waiting pod rdma -n pod monitor
	add_link 2
	told pod '\[REGISTER.*rxe2'
	rdma dev set rxe2 name z0
	told pod 'RENAME.*z0'
	rdma link delete z0
	told pod 'UNREGISTER.*z0'
	equal "$(wc -l <pod.out)" 3
}

# bats test_tags=any-kernel
@test "a filter on names says when it cannot see them" {
	hidden='names are hidden here'
	start_until ready job hold rxe0 rc 1
	prints '' rdma resource show qp comm other
	contains "$(unshare -pf --mount-proc rdma resource show qp comm hold 2>&1)" "$hidden"
	contains "$(unshare -pf --mount-proc rdma resource show owner comm hold 2>&1)" "$hidden"
	as_nobody -V
	contains "$(unshare -m sh -c 'mount -t proc -o hidepid=2 proc /proc &&
		exec setpriv --reuid=65534 --regid=65534 --clear-groups /run/rdma-for-nobody resource show qp comm hold' 2>&1)" "$hidden"
}

@test "the mode becomes exclusive at the first try after the last namespace, once that is gone" {
	for _ in 1 2 3; do
		unshare -n true
		strace -o calls -e trace=sendto rdma system set netns exclusive
		# Request 0x1407 sets it.
		prints 1 grep -c 0x1407 calls
		rdma system set netns shared
	done
	new_pod
	refuses 'namespaces exist: pod.' strace -o calls -e trace=sendto rdma system set netns exclusive
	run ! grep 0x1407 calls
}
