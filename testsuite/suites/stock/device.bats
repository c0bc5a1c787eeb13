# SPDX-License-Identifier: GPL-2.0-only
# dev, link, system and batch.

load helpers
declare -g started

names()
{
	query 'map(.ifname) | join(" ")' dev
}

@test "devices, links and the system print as in iproute2" {
	same '' -d '-o -d' -j '-jp -d' <<-END
	dev
	link
	END
	same <<-END
	dev show rxe1
	link show rxe1/1
	system
	fails: link show rxe1/2
	END
	prints "$(rdma link show rxe0/1)" rdma link show rxe0
	prints '[{"netns":"shared","copy-on-fork":true}]' query 'map({netns, "copy-on-fork"})' system
}

@test "a link is added, renamed, tuned and deleted" {
	add_link 2
	rdma dev set rxe2 name z0 adaptive-moderation on
	contains "$("$PEER" -d dev show z0)" 'adaptive-moderation on'
	refuses 'has such a link already' rdma link add other type rxe netdev test2
	refuses 'Another device has that name' rdma link add rxe0 type rxe net other2
	refuses 'no such network interface' rdma link add other type rxe netdev absent
	refuses 'No module for that type is loaded' rdma link add other type bogus netdev other2
	refuses "use 'link delete'" rdma dev delete z0
	refuses 'ub-devices' rdma dev add smi0 type smi parent z0
	prints '' rdma link del z0
	prints 'rxe0 rxe1' names
}

# bats test_tags=any-kernel
@test "a setting that fails takes the others back" {
	refuses 'Another device has that name' rdma dev set rxe0 adaptive-moderation on name rxe1
	ip netns add elsewhere
	refuses 'cannot move rxe0' rdma dev set rxe0 netns elsewhere name z0 adaptive-moderation on
	refuses 'In shared mode every namespace has the device' rdma dev set rxe0 netns elsewhere
	start other unshare --net sleep infinity
	await grep -q sleep "/proc/$started/comm"
	refuses "namespaces exist: elsewhere, that of pid $started (sleep). Remove them, or load ib_core with netns_mode=0" \
		rdma system set netns exclusive
	ip netns delete elsewhere
	prints '["rxe0",false]' query '.[0] | [.ifname, ."adaptive-moderation"]' -d dev
}

@test "netns with name renames within the same namespace" {
	kernel_is_at_least 7.3 || skip 'older kernels refuse any move of rxe'
	add_link 2
	rdma dev set rxe2 netns $$ name z0
	prints 'rxe0 rxe1 z0' names
}

@test "system settings change" {
	# The kernel frees a deleted namespace in the background.
	await rdma system set netns exclusive
	contains "$("$PEER" system)" 'netns exclusive'
	kernel_is_at_least 7.3 || refuses 'Its driver cannot disassociate' rdma dev set rxe0 netns $$
	rdma system set netns shared
	rdma system set privileged-qkey on
	contains "$("$PEER" system)" 'privileged-qkey on'
	rdma system set privileged-qkey off
}

@test "changes without privilege are refused with the cure" {
	refuses 'CAP_NET_ADMIN; run it as root' as_nobody dev set rxe0 name z0
	refuses 'CAP_NET_ADMIN; run it as root' as_nobody link delete rxe0
	refuses 'CAP_NET_ADMIN; run it as root' as_nobody statistic qp set mode off
}

# bats test_tags=any-kernel
@test "a batch shares one socket and sees its own renames" {
	printf '%s\n' 'dev set rxe1 name z1' 'link show z1/1' 'dev set z1 name rxe1' 'res show rxe1' >file
	run -0 strace -o calls -e trace=socket rdma -b file
	[[ ${lines[0]} = 'link z1/1 '* && ${lines[1]} = '1: rxe1: pd'* ]]
	equal "$(grep -c '^socket' calls)" 1
}

@test "a batch lists the devices once for its named lines, and sees another program's renames" {
	printf 'link show rxe%d/1\n' 0 1 0 1 >file
	strace -o calls -e trace=sendto rdma -b file
	equal "$(grep -c 'nlmsg_flags=.*\(0x300\|DUMP\)' calls)" 1

	add_link 2
	add_link 3
	mkfifo commands
	start batch sh -c 'exec rdma -f -b - <commands'
	exec 4>commands
	echo 'link show rxe2/1' >&4
	told batch 'rxe2/1 .*test2'
	printf 'dev set %s name %s\n' rxe2 z2 rxe3 rxe2 | rdma -b -
	echo 'link show rxe2/1' >&4
	told batch 'rxe2/1 .*test3'
	rdma link delete z2
	echo 'link show z2/1' >&4
	told batch 'Wrong device name - z2/1. The devices are: rxe0, rxe1, rxe2'
	exec 4>&-
}

@test "a delete that waits names the holder and the client, and keeps waiting" {
	add_link 2
	start_until ready bystander hold rxe0
	# Since Linux 7.3 rxe takes itself away from a holder, unless that is stuck in a call.
	start_until ready holder hold rxe2 name culprit stuck "$(kernel_is_at_least 7.3 && echo 1 || echo 0)"
	holder=$started
	start delete rdma -j link delete rxe2
	told delete 'Still deleting'
	equal "$(<delete.err)" "Still deleting rxe2. It is held open by pid $holder (culprit). The kernel is waiting for its client ib_uverbs, in ib_uverbs_remove_one."
	kill -KILL "$holder"
	wait "$started"
	equal "$(<delete.out)" '[]'
	prints 'rxe0 rxe1' names
}

@test "-v link agrees with ibv_devinfo, and says why a device cannot be opened" {
	theirs=$(ibv_devinfo -vd rxe0)
	facts='.[0] | [.link_layer, .rate_gbps, .width, .speed, (.gids | map([.gid_index, .type, .ip, .netdev]))]'
	read -r rate _ </sys/class/infiniband/rxe0/ports/1/rate
	link_local=$(ip -j -6 address show veth0 | jq -r '.[0].addr_info[0].local')
	expected='["Ethernet",'$rate',1,"FDR10",[[0,"RoCEv2","'$link_local'","veth0"],[1,"RoCEv2","10.9.0.1","veth0"]]]'
	prints "$expected" query "$facts" -v link show rxe0
	[[ $theirs =~ active_mtu:[[:space:]]+([0-9]+) ]]
	prints "[${BASH_REMATCH[1]},4096,true]" query '.[0] | [.mtu, .max_mtu, .can_open]' -v link show rxe0
	contains "$(rdma -v link show rxe0)" $'can_open yes \n    gid_index 0 gid fe80::'

	chmod 600 /dev/infiniband/uverbs0
	as_nobody -jv link show rxe0 >json 2>&1 || true
	chmod 666 /dev/infiniband/uverbs0
	prints "$expected" jq -c "$facts" json
	prints '[false,"/dev/infiniband/uverbs0: Permission denied"]' jq -c '.[0] | [.can_open, .open_error]' json
}

@test "-n runs a command, and reads sysfs, in another namespace" {
	ip netns add elsewhere
	add_link 2
	ip link set other2 netns elsewhere
	refuses 'no such network interface' rdma link add rxe3 type rxe netdev other2
	rdma -n elsewhere link add rxe3 type rxe netdev other2
	prints other2 query '.[0].netdev' -n elsewhere link show rxe3
	prints null query '.[0].netdev' link show rxe3
	strace -e trace=mount -o calls rdma -netns elsewhere link delete rxe3
	grep -q '"sysfs".* = 0' calls
	refuses 'CAP_SYS_ADMIN' as_nobody -n elsewhere dev
	ip netns delete elsewhere
	refuses 'Cannot open network namespace "elsewhere"' rdma -n elsewhere dev
	refuses 'is not a network namespace' rdma -n /proc/self/ns/pid dev
}
