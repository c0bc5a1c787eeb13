# SPDX-License-Identifier: GPL-2.0-only
# rdma link check, on what a software device can suffer from.
# bats file_tags=any-kernel

load helpers
declare -g started

@test "a healthy port passes, and its RoCE v2 index is named" {
	prints 'link rxe0/1 ok state: The port is ACTIVE.
link rxe0/1 ok gid: RoCE v2 GID index 1 is 10.9.0.1, on veth0.' rdma link check rxe0
	prints '["state","gid","verbs","memory","rdma_cm","encryption","rails","link","errors"]' \
		query 'map(select(.level == "ok").check)' -v link check rxe0/1
	prints '[["rxe0",1,1],["rxe1",1,1]]' query 'map(select(.gid_index) | [.ifname, .port, .gid_index])' link check
}

@test "an interface that is down or has no carrier fails its port alone" {
	add_link 2
	ip link set other2 down
	await finds 1 'fail state: Its interface test2 has no carrier. Check the cable' rdma link check rxe2
	ip link set test2 down
	finds 1 "fail state: Its interface test2 is down. Run 'ip link set test2 up'." rdma link check rxe2
	refuses 'A job would fail on 1 of 3 ports.' rdma link check
	rdma link check rxe0
}

# Debian's kernels have no software iWARP, so the device is canned, and hidden from libibverbs,
# which the shim does not answer. Its interface is real.
@test "an iWARP port needs an IP address" {
	local device='DEV_INDEX=9 DEV_NAME=irdma0 PORT_INDEX=1'
	local check=(without_library libibverbs.so.1 env LD_PRELOAD="$TOP/build/release/shim.so" SHIM_RULES="
		on GET dump reply $device DEV_PROTOCOL=iw
		on PORT_GET reply $device PORT_STATE=4 PORT_PHYS_STATE=5 NDEV_NAME=test2" rdma -v link check)

	ip link add test2 type veth peer name other2
	echo test2 >interfaces
	finds 1 'fail gid: Its interface has no IP address. Give test2 an IP address.' "${check[@]}"
	ip address add 10.9.2.1/24 dev test2
	finds 1 'ok gid: test2 has an IP address.' "${check[@]}"
}

@test "from another network namespace the host's GIDs do not count" {
	finds 1 'fail gid: No GID belongs to an interface of this network namespace.' unshare -n rdma link check rxe0
}

@test "wait returns once the device is there and well, and fails when the time is up" {
	finds 1 'rxe2/- fail state: There is no such device.' rdma link check rxe2 wait 0.3
	start_waiting check rdma link check rxe2 wait 600
	add_link 2
	wait "$started"
	contains "$(<check.out)" 'index 1 is 10.9.2.1'
	ip link set test2 down
	finds 1 'fail state: Its interface test2 is down.' rdma link check rxe2 wait 0.3
}

@test "a node that is absent, stale or closed is named" {
	finds 1 'fail verbs: /dev/infiniband/uverbs0 does not exist.' without /dev/infiniband rdma link check rxe0
	finds 1 "fail verbs: /dev/infiniband/uverbs0 is not the kernel's device 231:192." without /dev/infiniband \
		sh -c 'mknod /dev/infiniband/uverbs0 c 1 3 && rdma link check rxe0'
	mode=$(stat -c %a /dev/infiniband/rdma_cm)
	chmod 600 /dev/infiniband/rdma_cm
	run as_nobody link check rxe0
	chmod "$mode" /dev/infiniband/rdma_cm
	contains "$status $output" 'warning rdma_cm: Cannot open /dev/infiniband/rdma_cm: Permission denied.'
}

@test "a module that is not loaded is a warning, and the check does not load it" {
	rmmod rdma_ucm
	run rdma link check rxe0
	[ ! -d /sys/module/rdma_ucm ]
	modprobe rdma_ucm
	equal "$status" 0
	contains "$output" 'warning rdma_cm: rdma_ucm is not loaded'
}

@test "a missing provider or libibverbs fails" {
	finds 1 'fail verbs: Cannot open the device: libibverbs has no provider for its driver.' \
		without /etc/libibverbs.d rdma link check rxe0
	finds 1 'fail verbs: Cannot open the device: /lib/x86_64-linux-gnu/libibverbs.so.1:' \
		without_library libibverbs.so.1 rdma link check rxe0
}

@test "the caller's limit on locked memory warns, or fails" {
	local unprivileged=(setpriv --bounding-set=-ipc_lock rdma link check rxe0)

	finds 1 'fail memory: The limit on locked memory is 64 KiB' prlimit --memlock=65536 "${unprivileged[@]}"
	finds 1 'fail memory: A process can register only 8192 KiB' prlimit --memlock=8388608 "${unprivileged[@]}"
	finds 0 'warning memory: A process can register only 1048576 KiB' prlimit --memlock=$((1 << 30)) "${unprivileged[@]}"
	finds 0 'ok memory' prlimit --memlock=65536 rdma -v link check rxe0
}

@test "a registration that the cgroup refuses fails" {
	mkdir cgroup
	finds 1 'fail memory: Cannot register 1 MiB of memory: Resource temporarily unavailable.' unshare -m sh -c '
		mount -t cgroup2 none cgroup && cd cgroup && echo +rdma >cgroup.subtree_control && mkdir -p full &&
		echo rxe0 hca_object=1 >full/rdma.max && echo 0 >full/cgroup.procs && exec rdma link check rxe0'
}

@test "what cannot be read is said, and a port that does not answer fails" {
	finds 0 'unchecked errors: Cannot read all of the counters' without /sys/class/infiniband rdma link check rxe0
	finds 1 'fail state: The kernel cannot query the port: Input/output error.' failing_request 2 link check rxe0
	finds 1 'fail verbs: The kernel does not name its node: Input/output error.' failing_request 5 link check rxe0
}
