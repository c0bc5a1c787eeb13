# SPDX-License-Identifier: GPL-2.0-only
# The package, the tarball and a clone, each built outside the checkout and run in the lab.

load ../host/helpers

@test "the package diverts iproute2's rdma and gives it back; it, the tarball and a clone run" {
	unset MAKEFLAGS MAKELEVEL
	version=$(make -s -C "$TOP" print-VERSION)
	make -s -C "$TOP" deb OUT="$PWD" >log 2>&1 || { tail -n 40 log; return 1; }
	tar -xf "rdma-$version.tar.gz"
	built=("rdma-$version")
	if git -C "$TOP" rev-parse 2>/dev/null; then
		git clone -q "$TOP" clone
		built+=(clone)
		prints '' comm -23 <(git -C "$TOP" ls-files | sort) <(tar -tf "rdma-$version.tar.gz" | cut -d/ -f2- | sort)
	fi
	for folder in "${built[@]}"; do
		(cd "$folder" && ./configure CFLAGS=-O0 && make -s -j2 install DESTDIR="$PWD/root") >/dev/null
	done

	"$TOP/testsuite/lab" - "${built[@]}" >said <<-'END'
	set -e
	for folder; do
		"$folder/root/usr/local/bin/rdma" link show rxe0 | grep -q ACTIVE
	done
	# A container may have been told to leave out manual pages.
	page=/usr/share/man/man8/rdma-link.8.gz
	rm -f /etc/dpkg/dpkg.cfg.d/*
	mkdir -p ${page%/*}
	[ -e $page ] || echo theirs | gzip >$page
	cksum /usr/bin/rdma /usr/share/man/man8/rdma* >before

	dpkg --no-triggers -i rdma_*_*.deb >&2
	/usr/bin/rdma -V
	/usr/bin/rdma.iproute2 -V
	zgrep -c 'What a port is' $page
	/usr/bin/rdma snoop mad duration 0.1 2>&1 | sed -n 1p
	ls /usr/share/bash-completion/completions/rdma
	grep ^ExecStart /lib/systemd/system/rdma-monitor.service
	systemctl is-enabled rdma-monitor || true
	dpkg --no-triggers -r rdma >&2
	cksum /usr/bin/rdma /usr/share/man/man8/rdma* | diff before - >&2
	dpkg-divert --list rdma
	END
	diff - said <<-END
	rdma utility, iproute2-7.2.0 compatible, version $version, with libmnl libibumad libibverbs libbpf
	rdma.iproute2 utility, iproute2-6.1.0
	1
	listening on all links via bpf
	/usr/share/bash-completion/completions/rdma
	ExecStart=/usr/bin/rdma monitor errors
	disabled
	END
}

@test "the RPM package installs beside iproute's, and its program runs" {
	make -s -C "$TOP" rpm OUT="$PWD"
	run -0 rpm -qlp rdma-tool-*.rpm
	equal "$(grep -v ^/opt/rdma-tool <<<"$output" | xargs)" \
		'/etc/profile.d/rdma-tool.sh /usr/bin/rdma-tool /usr/lib/systemd/system/rdma-monitor.service'
	rpm2cpio rdma-tool-*.rpm | cpio -id --quiet
	contains "$(usr/bin/rdma-tool -V)" 'iproute2-7.2.0 compatible'
	contains "$(rpmspec -q --buildrequires --define 'version 1' "$TOP/rpm/rdma-tool.spec" | xargs)" 'clang gcc libbpf-devel'
	equal "$(grep -ho '^ExecStart=\S*' opt/rdma-tool/share/doc/rdma/examples/*.service usr/lib/systemd/system/* | uniq -c | xargs)" \
		'3 ExecStart=/opt/rdma-tool/bin/rdma'
}
