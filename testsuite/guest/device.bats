# SPDX-License-Identifier: GPL-2.0-only
# dev, link, system and batch.

load helpers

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
	refuses 'has a driver for the type' rdma link add other type bogus netdev other2
	refuses "use 'link delete'" rdma dev delete z0
	refuses 'ub-devices' rdma dev add smi0 type smi parent z0
	prints '' rdma link del z0
	prints 'rxe0 rxe1' names
}

@test "a setting that fails takes the others back" {
	refuses 'Another device has that name' rdma dev set rxe0 adaptive-moderation on name rxe1
	ip netns add elsewhere
	refuses 'cannot move rxe0' rdma dev set rxe0 netns elsewhere name z0 adaptive-moderation on
	refuses 'Other network namespaces exist' rdma system set netns exclusive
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
	rdma system set netns shared
	rdma system set privileged-qkey on
	contains "$("$PEER" system)" 'privileged-qkey on'
	rdma system set privileged-qkey off
}

@test "changes without privilege are refused with the cure" {
	refuses 'CAP_NET_ADMIN; run it as root' as_nobody dev set rxe0 name z0
	refuses 'CAP_NET_ADMIN; run it as root' as_nobody link delete rxe0
	refuses 'CAP_NET_ADMIN; run it as root' as_nobody statistic qp set mode auto
}

@test "a batch shares one socket and sees its own renames" {
	printf '%s\n' 'dev set rxe1 name z1' 'link show z1/1' 'dev set z1 name rxe1' 'res show rxe1' >file
	run -0 strace -o calls -e trace=socket rdma -b file
	[[ ${lines[0]} = 'link z1/1 '* && ${lines[1]} = '1: rxe1: pd'* ]]
	equal "$(grep -c '^socket' calls)" 1
}
