/* SPDX-License-Identifier: GPL-2.0-only */
/* What the programs of verbs.bpf.c keep of each thread, and how they report. */
#ifndef PROBE_BPF_THREADS_H
#define PROBE_BPF_THREADS_H

#include "probe/bpf/caller.h"
#include "probe/bpf/ioctl.h"

#define ONE_SECOND_NS 1000000000
#define WAKING_BYTES (128 << 10)
#define CALL_HEAD_SIZE __builtin_offsetof(struct verb_call, cq)

DEFINE_PROBES(struct verbs_control, VERBS_RING_SIZE);

struct thread {
	__u64 start_ns; /* 0 unless it is in an ioctl */
	struct file *file;
	const struct ib_uverbs_ioctl_hdr *header;
	/* What the probes inside that ioctl have seen. */
	struct pinning pinning;
	__u64 address;
	__u16 devx_user;

	bool has_failed; /* in its last verb */
	__u64 described_ns;
	__u64 cm_id; /* of the call of rdma_cm that it is in, or 0 */
};

struct scratch {
	struct verb_call call;
	struct ioctl ioctl;
	struct verb_caller caller;
};

/* None is evicted, since that could lose a call uncounted. */
DEFINE_MAP(threads, HASH, 16384, __u32, struct thread);
DEFINE_MAP(scratches, PERCPU_ARRAY, 1, __u32, struct scratch);

static __always_inline struct scratch *get_scratch(void)
{
	__u32 only = 0;

	return bpf_map_lookup_elem(&scratches, &only);
}

static __always_inline struct thread *find_thread(void)
{
	__u32 id = bpf_get_current_pid_tgid();

	return bpf_map_lookup_elem(&threads, &id);
}

/* NULL if it is not wanted, or there is no room. */
static __always_inline struct thread *follow_thread(struct verbs_control *settings)
{
	__u64 both = bpf_get_current_pid_tgid();
	__u32 id = both, pid = both >> 32;
	struct thread *thread = bpf_map_lookup_elem(&threads, &id);

	if (thread || pid == settings->own_pid ||
	    (settings->pid && settings->pid != pid && settings->pid != id))
		return thread;
	if (bpf_map_update_elem(&threads, &id, &(struct thread){}, BPF_ANY))
		count_drop();
	return bpf_map_lookup_elem(&threads, &id);
}

/* What can wait for the reader's next poll wakes it only when the ring begins to fill. */
static __always_inline bool report(void *sample, __u64 size, bool can_wait)
{
	can_wait = can_wait && bpf_ringbuf_query(&ring, BPF_RB_AVAIL_DATA) < WAKING_BYTES;
	if (!bpf_ringbuf_output(&ring, sample, size,
				can_wait ? BPF_RB_NO_WAKEUP : BPF_RB_FORCE_WAKEUP))
		return true;
	count_drop();
	return false;
}

static __always_inline void report_caller(struct thread *thread, struct scratch *scratch,
					  __u64 now_ns)
{
	if (now_ns - thread->described_ns > ONE_SECOND_NS &&
	    report(&scratch->caller, describe_caller(&scratch->caller), true))
		thread->described_ns = now_ns;
}

static __always_inline void set_ids(struct verb_call *call)
{
	__u64 both = bpf_get_current_pid_tgid();

	call->pid = both >> 32;
	call->thread = both;
}

#endif
