# SPDX-License-Identifier: GPL-2.0-only
# The build, the ABI header and the unit tests.

load helpers

copy_sources()
{
	unset MAKEFLAGS MAKELEVEL
	cp -r "$TOP"/{configure,Makefile,include,lib,man,rdma} .
	rm -f rdma/rdma
}

@test "every number of our ABI header is the newest kernel's" {
	sed -nE 's/^\s(RDMA_\w+) = (.*),/_Static_assert(\1 == \2, "\1");/p' \
		"$TOP/include/uapi/rdma/nldev.h" >numbers.c
	[ "$(wc -l <numbers.c)" -gt 150 ]
	cc -fsyntax-only -nostdinc -I"$CACHE/uapi-new/usr/include"{,/x86_64-linux-gnu} \
		-include rdma/rdma_netlink.h numbers.c
}

@test "a build without clang honours the flags, installs, and says what it lacks" {
	copy_sources
	run -0 ./configure CLANG=no-such-clang CFLAGS='-O0 -frecord-gcc-switches'
	contains "$output" 'eBPF capture (libbpf, clang): no (no clang)'
	make -s -j2 install PREFIX=/opt/x DESTDIR="$PWD/root" LDFLAGS=-Wl,-rpath,/marker
	grep -qa -- ' -O0 ' root/opt/x/bin/rdma
	grep -qa /marker root/opt/x/bin/rdma
	[ -s root/opt/x/share/man/man8/rdma-snoop.8 ]
	contains "$(root/opt/x/bin/rdma -V)" 'without eBPF capture (no clang)'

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

@test "the short commands load neither libbpf nor libibverbs" {
	run -0 ldd "$TOP/rdma/rdma"
	contains "$output" libmnl
	[[ $output != *libbpf* && $output != *libibverbs* ]]
}

@test "unit: number sets" {
	"$TOP/build/sanitized/unit/number"
}

@test "unit: UTF-8" {
	"$TOP/build/sanitized/unit/unicode"
}

@test "unit: netlink attributes" {
	"$TOP/build/sanitized/unit/attrs"
}

@test "unit: the monitor's resynchronisation" {
	"$TOP/build/sanitized/unit/state"
}

@test "unit: MAD filters and names" {
	"$TOP/build/sanitized/unit/mad"
}
