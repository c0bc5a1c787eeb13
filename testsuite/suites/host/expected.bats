# SPDX-License-Identifier: GPL-2.0-only
# What 'snoop mad read' prints, to the byte. UPDATE=1 rewrites the files; read the diff then.

load captures

# reads_as_expected FILE
reads_as_expected()
{
	local name=${1##*/} format
	local -A words=([txt]='' [details]=-d [json]=-j [summary]='summary write /dev/null')

	for format in "${!words[@]}"; do
		# shellcheck disable=SC2086
		rdma snoop mad read "$1" ${words[$format]} >printed 2>&1
		[ -z "${UPDATE:-}" ] || cp printed "$TOP/testsuite/data/expected/${name%.*}.$format"
		diff -u "$TOP/testsuite/data/expected/${name%.*}.$format" printed
	done
}

@test "the lab's InfiniBand capture reads as expected" {
	reads_as_expected "$LAB"
}

@test "the lab's RoCE capture reads as expected" {
	reads_as_expected "$ROCE"
}

# Text that is cached by too small a key would show on the wrong line.
@test "MADs that differ in just one thing read as expected" {
	craft near-twins >capture
	mv capture near-twins
	reads_as_expected near-twins
}

@test "built for arm64, the program reads each as expected" {
	local libraries=$CACHE/arm64/usr/lib/aarch64-linux-gnu

	cp -r "$TOP"/{configure,Makefile,include,lib,rdma} .
	rm rdma/rdma
	unset MAKEFLAGS MAKELEVEL
	./configure --with-bpf CC=aarch64-linux-gnu-gcc PKG_CONFIG=false CFLAGS='-O1 -Werror' \
		LDFLAGS="-L$libraries -Wl,--allow-shlib-undefined"
	make -s -j2
	mkdir bin
	printf '#!/bin/sh\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=%s %s "$@"\n' \
		"$libraries:${libraries/usr\/lib/lib}" "$PWD/rdma/rdma" >bin/rdma
	chmod +x bin/rdma
	mkdir crafted
	craft near-twins >crafted/near-twins
	for file in "$LAB" "$ROCE" crafted/near-twins; do
		PATH=$PWD/bin:$PATH UPDATE='' reads_as_expected "$file"
	done
}
