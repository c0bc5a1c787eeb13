# SPDX-License-Identifier: GPL-2.0-only
# The unit tests, the layers, and what the program is linked with.

load helpers

@test "the short commands load none of libbpf, libibumad and libibverbs" {
	run -0 ldd "$TOP/rdma/rdma"
	contains "$output" libmnl
	[[ $output != *libbpf* && $output != *libib* ]]
}

@test "every unit test passes" {
	for source in "$TOP"/testsuite/unit/*.c; do
		echo "$source"
		"$TOP/build/$TESTED/unit/$(basename "$source" .c)"
	done
}

@test "lint holds each rule of the layers" {
	cp -r "$TOP"/{lib,rdma} .
	"$TOP/scripts/lint-layers" .
	while IFS='|' read -r file line rule; do
		echo "$line" >>"$file"
		run -1 "$TOP/scripts/lint-layers" .
		contains "$output" "$rule"
		cp "$TOP/$file" "$file"
	done <<-'END'
	lib/sys/loop.c|#include "print/diag.h"|includes a higher layer
	lib/cli/args.c|#include "uapi/rdma/nldev.h"|includes a higher layer
	rdma/counters/sampler.c|#include "table/field.h"|includes a higher layer
	rdma/cmd/statistic/watch.c|#include "cmd/resource/kinds.h"|the inside of its neighbour
	rdma/collect/qp/qp.c|#include "collect/link/ports.h"|the inside of its neighbour
	rdma/collect/stream.c|#include "collect/qp/qp.h"|what they share includes one of them
	rdma/kernel/sysfs.c|perror("here");|<- prints
	rdma/collect/qp/qp.c|event_print(&event, STYLE_SNOOP);|prints more than a message
	rdma/check/gid.c|#include "print/print.h"|prints more than a message
	rdma/collect/mad/live.c|#include "cli/args.h"|parses words
	rdma/kernel/device.c|#include "kernel/port.h"|loop
	END
	mkdir rdma/misc
	run -1 "$TOP/scripts/lint-layers" .
	contains "$output" 'rdma/misc/: is no layer'
}
