/* SPDX-License-Identifier: GPL-2.0-only */
/* What every eBPF object has: the maps that probes.h expects. */
#ifndef PROBE_BPF_COMMON_H
#define PROBE_BPF_COMMON_H

#include <asm/ptrace.h>
#include <linux/bpf.h>
#include <stdbool.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

#define DEFINE_MAP(name, kind, entries, key_type, value_type) \
	struct {                                              \
		__uint(type, BPF_MAP_TYPE_##kind);            \
		__uint(max_entries, entries);                 \
		__type(key, key_type);                        \
		__type(value, value_type);                    \
	} name SEC(".maps")

#define DEFINE_PROBES(control_type, ring_size)                             \
	DEFINE_MAP(control, ARRAY, 1, __u32, control_type);                \
	struct {                                                           \
		__uint(type, BPF_MAP_TYPE_RINGBUF);                        \
		__uint(max_entries, ring_size);                            \
	} ring SEC(".maps");                                               \
	static __always_inline __typeof__(control_type) *get_control(void) \
	{                                                                  \
		__u32 only = 0;                                            \
                                                                           \
		return bpf_map_lookup_elem(&control, &only);               \
	}                                                                  \
	char program_license[] SEC("license") = "GPL"

/* For a control that has the member "dropped". */
#define count_drop()                                                \
	do {                                                        \
		__typeof__(get_control()) counted = get_control();  \
                                                                    \
		if (counted)                                        \
			__sync_fetch_and_add(&counted->dropped, 1); \
	} while (0)

/* The barrier makes the verifier see the bound on the very register that is used. */
static __always_inline __u64 at_most(__u64 number, __u64 limit)
{
	asm volatile("" : "+r"(number));
	if (number > limit)
		number = limit;
	return number;
}

#endif
