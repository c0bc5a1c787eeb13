# SPDX-License-Identifier: GPL-2.0-only
# An ib_core that was built apart from the kernel, with layouts that vmlinux describes wrongly.

load ../stock/helpers
load ../stock/mads
declare -g started

@test "the trace finds MADs among shifted structures" {
	sa_errors_show trace via trace
}

@test "eBPF takes the module's own types, and not vmlinux's" {
	sa_errors_show bpf
	peer_shows
}

# As Linux 6.6 to 6.10 do, the first probe is refused its module's name.
@test "a probe is attached by its address if its name is refused" {
	start_until listening verbs strace -o calls -e trace=perf_event_open \
		-e inject=perf_event_open:error=ENOENT:when=1 rdma snoop verbs count 1
	plant rxe0 none
	wait "$started"
	contains "$(<verbs.out)" open_device

	start_until listening mads strace -o calls -P /sys/kernel/tracing/kprobe_events -s 80 -e trace=write \
		-e inject=write:error=ENOENT:when=1 rdma snoop mad via trace dir rx count 1
	refused_get
	wait "$started"
	grep -qE 'rdma_snoop\S+ 0xffff' calls
}

# In a root that holds nothing else.
alone()
{
	mkdir -p root/{dev,proc,sys}
	cp -n "$TOP/build/rdma-static" root/rdma
	# shellcheck disable=SC2016
	unshare -m sh -c 'for each in dev proc sys; do mount --rbind /$each root/$each; done; exec chroot root /rdma "$@"' - "$@"
}

@test "the static program needs no library to capture, or to show and check a link" {
	for source in bpf trace; do
		start_until listening "$source" alone snoop mad via $source errors count 1
		refused_get
		wait "$started"
		contains "$(<$source.out)" 'SA GetResp'
		contains "$(<$source.out)" 'status 0x000c (Method/Attribute combo not supported)'
	done
	equal "$(alone -j -v link show rxe0 | jq -c '.[0] | [.link_layer, .rate_gbps, .gids]')" \
		"$(query '.[0] | [.link_layer, .rate_gbps, .gids]' -v link show rxe0)"
	finds 0 'ok gid: RoCE v2 GID index 1 is 10.9.0.1' alone link check rxe0
	finds 0 'unchecked verbs: Neither the provider nor a registration was tried' alone link check rxe0
}

@test "the ordinary program starts without libibumad, libibverbs or libbpf" {
	prints "$(rdma link)" without_library libibumad.so.3 rdma link
	start_until listening bare without_library libibumad.so.3 rdma snoop mad errors count 1 via trace
	refused_get
	wait "$started"
	contains "$(<bare.err)" 'Warning: methods and statuses go by their numbers alone'
	contains "$(<bare.out)" 'status 0x000c'
	contains "$(without_library libbpf.so.1 rdma snoop mad duration 0.1 2>&1)" 'listening on all links via trace'
}
