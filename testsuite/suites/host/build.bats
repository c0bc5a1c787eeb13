# SPDX-License-Identifier: GPL-2.0-only
# The build, the ABI header and the unit tests.

load helpers

copy_sources()
{
	unset MAKEFLAGS MAKELEVEL
	cp -r "$TOP"/{configure,Makefile,include,lib,examples,man,rdma} .
	install -D "$TOP/scripts/rdma-make-btf" scripts/rdma-make-btf
	rm -f rdma/rdma
}

@test "every number of our ABI header is the newest kernel's" {
	sed -nE 's/^\s(RDMA_\w+) = (.*),/_Static_assert(\1 == \2, "\1");/p' \
		"$TOP/include/uapi/rdma/nldev.h" >numbers.c
	[ "$(wc -l <numbers.c)" -gt 150 ]
	cc -fsyntax-only -nostdinc -I"$CACHE/uapi-new/usr/include"{,/x86_64-linux-gnu} \
		-include rdma/rdma_netlink.h numbers.c
}

@test "our header for snooping has the numbers of the series' own" {
	sed -nE 's/^\s(RDMA_\w+) = (.*),/_Static_assert(\1 == \2, "\1");/p' \
		"$TOP/include/uapi/rdma/mad_snoop.h" >numbers.c
	[ "$(wc -l <numbers.c)" -gt 25 ]
	git apply --include='*/rdma_mad_snoop.h' "$TOP"/patches/common/rdma-uapi-*.patch
	cc -fsyntax-only -include include/uapi/rdma/rdma_mad_snoop.h numbers.c
}

@test "a patch that no longer applies is named" {
	cp -r "$TOP/patches" .
	sed -i 's/^ \tstruct ib_device \*device;/ \tstruct changed *device;/' patches/common/*-by-id.patch
	PATCHES=$PWD/patches run -2 make -s -C "$TOP" modules KERNEL=6.12
	contains "$output" 'common/rdma-nldev-resume-resource-dumps-by-id.patch does not apply'
}

@test "the series for the newest kernel applies" {
	run "$TOP/scripts/series" checkout new tree
	[[ ! $output =~ series:\ (.*\.patch\ does\ not\ apply) ]] || skip "that kernel has moved: ${BASH_REMATCH[1]}"
	equal "$status" 0
	equal "$(git -C tree rev-list --count base..)" "$(wc -l <"$TOP/patches/series-new")"
}

@test "the series survives being taken out and put back" {
	cp -r "$TOP/patches" .
	export PATCHES=$PWD/patches
	"$TOP/scripts/series" checkout 6.1 tree
	rm patches/6.1/*
	"$TOP/scripts/series" export 6.1 tree
	diff -r -I '^index ' -I '^@@ ' "$TOP/patches" patches
}

@test "a build with an old libbpf honours the flags, installs, and says what it lacks" {
	copy_sources
	run -0 ./configure CLANG=no-such-clang
	contains "$output" 'eBPF capture (libbpf, clang): no (no clang)'
	mkdir old
	cp -r "$CACHE/libbpf-old/usr/include/bpf" old
	./configure CPPFLAGS=-Iold CFLAGS='-O0 -frecord-gcc-switches'
	make -s -j2 install PREFIX=/opt/x DESTDIR="$PWD/root" LDFLAGS=-Wl,-rpath,/marker
	grep -qa -- ' -O0 ' root/opt/x/bin/rdma
	grep -qa /marker root/opt/x/bin/rdma
	[ -s root/opt/x/share/man/man8/rdma-snoop.8 ]
	contains "$(root/opt/x/bin/rdma -V)" 'without eBPF capture (no libbpf 1.0 or later)'

	kernel mlx5
	refuses 'built without eBPF capture' \
		env LD_PRELOAD="$TOP/build/release/shim.so" root/opt/x/bin/rdma snoop mad via bpf
	make -s uninstall PREFIX=/opt/x DESTDIR="$PWD/root"
	prints '' find root -type f
}

@test "configure names a missing library's package, and a compiler that does not work" {
	copy_sources
	mkdir -p broken/libmnl
	echo '#error' >broken/libmnl/libmnl.h
	refuses 'install libmnl-dev (Debian' ./configure CPPFLAGS=-Ibroken
	refuses "'false' cannot build a program" ./configure CC=false
	refuses 'cannot build eBPF capture: no clang' ./configure --with-bpf CLANG=no-such-clang
	[ ! -e config.mk ]
}

@test "the short commands load none of libbpf, libibumad and libibverbs" {
	run -0 ldd "$TOP/rdma/rdma"
	contains "$output" libmnl
	[[ $output != *libbpf* && $output != *libib* ]]
}

@test "every unit test passes" {
	for source in "$TOP"/testsuite/unit/*.c; do
		echo "$source"
		"$TOP/build/sanitized/unit/$(basename "$source" .c)"
	done
}

@test "each example alert fires for its trouble, and for no quiet port" {
	"$CACHE/servers/usr/bin/promtool" test rules "$BATS_TEST_DIRNAME/alerts.yml"
}

@test "lint fails if a command includes another, or if the kernel layer prints" {
	copy_sources
	"$TOP/scripts/lint-layers" .
	echo '#include "cmd/resource/kinds.h"' >>rdma/cmd/statistic/watch.c
	echo '#include "out/diag.h"' >>rdma/kernel/dump.c
	echo 'perror("here");' >>rdma/kernel/sysfs.c
	run -1 "$TOP/scripts/lint-layers" .
	equal "$(cut -d: -f1 <<<"$output" | sort | xargs)" 'rdma/cmd/statistic/watch.c rdma/kernel/dump.c rdma/kernel/sysfs.c'
}
