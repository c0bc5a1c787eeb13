# SPDX-License-Identifier: GPL-2.0-only
# Healthy nodes and broken ones, as far as soft-RoCE can be them, and the verdict of link check on each.
# bats file_tags=any-kernel

load helpers
load verdicts

@test "a port that has never been up passes beside others, and one that has gone down fails" {
	ip link add test2 type veth peer name other2
	echo test2 >interfaces
	rdma link add rxe2 type rxe netdev test2
	verdicts <<-'END'
	| rdma link check | 0 | rxe2/1 ok state: The port is not in use: it has never been up.
	| check strict ports 2 | 0 | - ok expected: Enough ports work: rxe0, rxe1.
	| check ports 3 | 1 | - fail expected: 2 of the 3 ports that are expected work: rxe0, rxe1.
	| check rxe0,rxe2 | 1 | rxe2/1 fail state: Its interface test2 is down.
	ip link set test2 up | check | 0 | rxe2/1 ok state: The port is not in use
	ip address add 10.9.2.1/24 dev test2 | check | 0 | warning state: The port has never been up, though test2 has been configured.
	| check strict | 1 | the check of state fails the node.
	carrier 2 up; carrier 2 down | check | 1 | rxe2/1 fail state: Its interface test2 has no carrier.
	ip link set test2 down; ip link set test2 up; carrier 2 up | check | 1 | rxe2/1 fail link: QP 1 has failed
	rdma link delete rxe2; rdma link add rxe2 type rxe netdev test2 | check | 0 | rxe2/1 ok link: The link has gone down once.
	for n in 1 2; do carrier 2 down; carrier 2 up; done; rdma link delete rxe2; rdma link add rxe2 type rxe netdev test2 | check | 0 | rxe2/1 warning link: The link has gone down 3 times.
	rdma link delete rxe2 | check rxe0,rxe2 | 1 | rxe2/- fail state: There is no such device. Those here are: rxe0, rxe1.
	| check rxe0/2 | 1 | rxe0/2 fail state: There is no such port.
	END
	run -1 --separate-stderr rdma -j link check rxe0,rxe2 ports 2
	equal "$(jq -c 'map(select(.level == "fail") | [.ifname, .port, .check])' <<<"$output")" \
		'[["rxe2",null,"state"],[null,null,"expected"]]'
}

@test "a container passes with what it was given" {
	new_pod
	rail 2 ''
	ip link add link test2 name net1 netns pod type macvlan
	printf '%s\n' 'address add 10.9.2.5/24 dev net1' 'link set net1 up' | ip -n pod -batch -
	verdicts <<-'END'
	| given uverbs0 rdma_cm -- rdma link check strict | 0 | rxe1/1 ok state: The port is not in use: /dev/infiniband/uverbs1 is not given
	| given uverbs0 -- rdma link check strict | 0 | rxe0/1 ok rdma_cm: /dev/infiniband/rdma_cm is not given to this process.
	| given uverbs0 -- rdma link check ports 2 | 1 | - fail expected: 1 of the 2 ports
	| given rdma_cm -- rdma link check | 1 | rxe0/1 fail verbs: /dev/infiniband/uverbs0 does not exist.
	| ip netns exec pod rdma link check | 0 | rxe0/1 ok state: The port is not in use: it has no interface in this network namespace.
	| unshare -n rdma link check | 1 | rxe0/1 fail gid: No GID belongs to an interface of this network namespace.
	| check rxe2 strict | 0 | ok gid: test2 has only link-local GIDs
	rm /dev/infiniband/uverbs2 | check | 1 | rxe2/1 fail verbs: /dev/infiniband/uverbs2 does not exist.
	END
}

@test "rails that share a subnet must each answer ARP for itself alone" {
	rail 2 10.50.0.1/24
	rail 3 10.50.0.2/24
	verdicts <<-'END'
	| check rxe2 | 1 | fail rails: test3 shares a subnet with test2 and answers ARP for its 10.50.0.1,
	conf test2 arp_ignore=1; conf test3 arp_ignore=1 | check | 0 | rxe3/1 warning rails: IP packets from 10.50.0.2 leave by test2,
	conf test2 arp_announce=2 | check strict | 0 | rxe3/1 ok rails: test3 shares a subnet with test2, and alone answers ARP for 10.50.0.2.
	conf test3 rp_filter=1 | check | 1 | rxe3/1 fail rails: test3 shares a subnet with test2, by which replies are routed, so its rp_filter of 1 drops
	conf test3 rp_filter=2 | check strict | 0 | !fail
	for n in 2 3; do conf test$n arp_ignore=0 arp_filter=1; done | check | 1 | rxe3/1 fail rails: test2 shares a subnet with test3 and answers ARP
	ip route add 10.50.0.0/24 dev test3 table 3; ip rule add from 10.50.0.2 table 3 | check strict | 0 | rxe3/1 ok rails: test3 shares
	ip rule delete table 3; ip address flush test3; ip address add 10.51.0.2/24 dev test3 | check | 0 | !test3 shares
	END
}

# The kernel is the judge of what the table says that it does.
@test "the verdict on ARP is that of a peer who asks" {
	new_pod
	ip -n pod link add switch type bridge
	for n in 2 3; do
		rail $n "10.50.0.$n/24"
		ip link set "other$n" netns pod
		ip -n pod link set "other$n" master switch up
	done
	printf '%s\n' 'address add 10.50.0.9/24 dev switch' 'link set switch up' | ip -n pod -batch -
	await is_running test3
	for n in 2 3; do
		rdma link delete "rxe$n"
		rdma link add "rxe$n" type rxe netdev "test$n"
	done
	for settings in '0 0 0' '1 0 0' '2 0 2' '0 1 0' '1 0 1' '0 0 1'; do
		read -r ignore filter reverse <<<"$settings"
		conf test2 arp_ignore="$ignore" arp_filter="$filter" rp_filter="$reverse"
		conf test3 arp_ignore="$ignore" arp_filter="$filter" rp_filter="$reverse"
		answers=$(ip netns exec pod busybox arping -b -c 1 -w 1 -I switch 10.50.0.3 | grep -oP '\[\K[^]]+' || true)
		run rdma link check rxe3
		[ "$answers" = "$(</sys/class/net/test3/address)" ] && expected=0 || expected=1
		equal "$settings: $status" "$settings: $expected"
	done
}

@test "ports of one kind that differ are named, and a site can say what it expects" {
	rail 2 10.9.2.1/24 9000
	verdicts <<-'END'
	| check | 0 | rxe2/1 warning rails: Its MTU is 4096, while that of rxe0/1 is 1024.
	| check strict | 1 | the check of rails fails the node.
	ip route add default dev test2 | check strict | 0 | rxe0/1 ok rails: Its rate, MTU, firmware, GID index and QoS are the usual ones among the 2 ports
	| check rxe2 mtu 9000 rate 10 | 0 | ok expected: The MTU of test2 is 9000, and 9000 is expected.
	| check mtu 4096 | 1 | rxe0/1 fail expected: The MTU of the port is 1024, and 4096 is expected. Raise the MTU of veth0
	| check ports 1 mtu 4096 | 0 | - ok expected: Enough ports work as they should: rxe2.
	| check ports 2 mtu 4096 | 1 | - fail expected: 1 of the 2 ports that are expected work as they should: rxe2.
	| check rxe2 rate 400Gb/s | 1 | fail expected: The port runs at 10 Gb/s, and 400 Gb/s is expected.
	ip route delete default; rail 3 10.9.2.2/24; conf test2 arp_ignore=1; conf test3 arp_ignore=1 | check | 1 | rxe3/1 fail rails: Its MTU is 1024, while that of rxe2/1, in the same subnet, is 4096.
	rdma link delete rxe3; rail 4 '' | check | 0 | rxe4/1 warning rails: Its GID index is that of a link-local address, while that of rxe0/1 is 1.
	ip address add fd00::1/64 dev test4; ip address add 10.9.4.1/24 dev test4; await has_gid rxe4 10.9.4.1 | check rxe0,rxe1,rxe4 | 0 | rxe4/1 warning rails: Its GID index is 2, while that of rxe0/1 is 1.
	END
}

# add_bond MODE: bond2 of test2 and test3, with rxe2 on it.
add_bond()
{
	ip link add bond2 type bond mode "$1" miimon 10
	echo bond2 >>interfaces
	for n in 2 3; do
		ip link add "test$n" type veth peer name "other$n"
		echo "test$n" >>interfaces
		printf '%s\n' "link set test$n master bond2" "link set other$n up" | ip -batch -
	done
	printf '%s\n' 'address add 10.9.2.1/24 dev bond2' 'link set bond2 up' | ip -batch -
	await has_members 2
	await is_running bond2
	rdma link add rxe2 type rxe netdev bond2
}

has_members()
{
	[ "$(cat /sys/class/net/test[23]/bonding_slave/mii_status | grep -c up)" = "$1" ]
}

@test "a bond passes with all of its members, and fails without one" {
	modprobe bonding max_bonds=0
	add_bond balance-xor
	verdicts <<-'END'
	| check rxe2 strict rate 20 | 0 | ok rails: Each member of the bond bond2 is up: test2, test3.
	carrier 3 down; await has_members 1 | check rxe2 | 1 | fail rails: The bond bond2 has lost its member test3.
	clean_up; rm interfaces; add_bond active-backup | check rxe2 strict rate 10 | 0 | ok rails: Each member
	clean_up; rm interfaces; add_bond 802.3ad | check rxe2 | 0 | is up, but LACP has left it out of the active aggregator of bond2.
	END
}

@test "an adapter without a device fails unless that is meant, and so does a GPU node without GPUDirect" {
	pci_function 0000:01:00.0 8086 0200 igb
	verdicts <<-'END'
	| with_bus rdma -v link check strict | 0 | !0000:01:00.0
	pci_function 0000:02:00.0 15b3 0207 | with_bus rdma link check | 1 | - fail rails: The adapter at 0000:02:00.0 has no RDMA device, since no driver has taken it.
	| with_bus rdma link check rxe0 | 0 | !0000:02:00.0
	pci_function 0000:02:00.0 15b3 0207 vfio-pci | with_bus rdma -v link check strict | 0 | has no RDMA device: it has been kept from its driver.
	pci_function 0000:02:00.0 15b3 0200 mlx5_core | with_bus rdma link check | 1 | has no RDMA device, though mlx5_core has taken it.
	mkdir -p bus/0000:02:00.0/net/eth5/master/lower_eth4/device | with_bus rdma link check | 1 | has no RDMA device, though mlx5_core has taken it.
	mkdir bus/0000:02:00.0/net/eth5/master/lower_eth4/device/infiniband | with_bus rdma -v link check strict | 0 | has no RDMA device: it is in a bond that has one.
	printf '\377%.0s' {1..64} >bus/0000:02:00.0/config | with_bus rdma link check | 1 | - fail rails: The adapter at 0000:02:00.0 no longer answers on the bus.
	rm bus/0000:02:00.0; pci_function 0000:03:00.0 10de 0302 vfio-pci | with_bus rdma -v link check | 0 | !gpudirect
	pci_function 0000:03:00.0 10de 0300 nvidia | with_bus rdma link check | 0 | - warning gpudirect: There is no GPUDirect
	pci_function 0000:03:00.0 10de 0302 nvidia | with_bus rdma link check | 1 | - fail gpudirect: There is no GPUDirect: no module for peer memory is loaded, and no port takes dma-bufs.
	| with_new_file /sys/kernel/mm memory_peers/nv_mem/version 1 rdma -v link check strict | 0 | ok gpudirect: NCCL and UCX find a module for peer memory.
	| with_new_file /sys/kernel/mm memory_peers/nv_mem_nc/version 1 rdma link check | 0 | warning gpudirect: NCCL would use GPUDirect, but UCX would not.
	END
}

# manual_example NAME: the file that the manual introduces by that name.
manual_example()
{
	sed -n "\\|^.Pa $1|,/^.Ed/{/^.Bd/,/^.Ed/{/^\\.[BE]d/d;s/\\\\e/\\\\/g;p}}" "$TOP/man/rdma-link-check.8"
}

# scontrol is a stand-in that keeps its words.
@test "the manual's prologue and probe pass a healthy node, and not a broken one" {
	mkdir bin
	printf '#!/bin/sh\nprintf "%%s\\n" "$@" >drained\n' >bin/scontrol
	manual_example /etc/slurm/prolog.d/rdma | sed "s|^PATH=|PATH=$PWD/bin:/run/bin:|" >bin/prologue
	chmod +x bin/*
	mapfile -t probe < <(manual_example pod.yaml | python3 -c '
import json, re, sys
print(*json.loads(re.search(r"command: (\[.*\])", sys.stdin.read())[1]), sep="\n")')
	rail 2 10.9.2.1/24
	rail 3 10.9.3.1/24
	SLURMD_NODENAME=n17 prlimit --memlock=unlimited bin/prologue
	[ ! -e drained ]
	given uverbs0 -- "${probe[@]}"
	SLURMD_NODENAME=n17 run -1 prlimit --memlock=8388608 bin/prologue
	contains "$(<drained)" 'reason=link rxe0/1 fail memory: A process can register only 8192 KiB'
	carrier 2 down
	SLURMD_NODENAME=n17 run -1 prlimit --memlock=unlimited bin/prologue
	contains "$(<drained)" $'nodename=n17\nstate=drain\nreason=link rxe2/1 fail state: Its interface test2 has no carrier.'
	run -1 given uverbs2 -- "${probe[@]}"
}
