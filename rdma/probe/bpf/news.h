/* SPDX-License-Identifier: GPL-2.0-only */
/* The programs of verbs.bpf.c that tell of what no call does: processes that end, and QPs that fail. */
#ifndef PROBE_BPF_NEWS_H
#define PROBE_BPF_NEWS_H

#include "probe/bpf/threads.h"

/* mlx5's events, and the place of a QP's number in one. */
#define EVENT_QUEUE_FAILED 0x05
#define EVENT_INVALID_REQUEST 0x10
#define EVENT_ACCESS_ERROR 0x11
#define EVENT_LAST_WQE 0x13
#define EVENT_KIND_OF_QUEUE 52

/* By timer: when it was last reported. */
DEFINE_MAP(retries, LRU_HASH, 1024, __u64, __u64);

static __always_inline void report_news(enum verb verb, const void *file, __u64 address, __u32 qpn)
{
	struct scratch *scratch = get_scratch();

	if (!scratch)
		return;
	__builtin_memset(&scratch->call, 0, CALL_HEAD_SIZE);
	scratch->call.verb = verb;
	scratch->call.error = verb == NEWS_OF_CLOSE ? wait_status() : 0;
	scratch->call.start_ns = bpf_ktime_get_ns();
	scratch->call.file = (__u64)file;
	scratch->call.address = address;
	scratch->call.qp.number = qpn;
	set_ids(&scratch->call);
	report(&scratch->call, CALL_HEAD_SIZE, true);
}

SEC("kprobe")
int closing(struct pt_regs *context)
{
	report_news(NEWS_OF_CLOSE, (void *)PT_REGS_PARM2(context), 0, 0);
	return 0;
}

/* A process that sends MADs may have gone by the time that one fails. */
SEC("kprobe")
int opening_umad(void *context __attribute__((unused)))
{
	struct scratch *scratch = get_scratch();

	if (scratch)
		report(&scratch->caller, describe_caller(&scratch->caller), true);
	return 0;
}

SEC("kprobe")
int making_devx_user(struct pt_regs *context)
{
	struct thread *thread = find_thread();

	if (thread)
		thread->address = PT_REGS_PARM1(context);
	return 0;
}

SEC("kretprobe")
int given_devx_user(struct pt_regs *context)
{
	struct thread *thread = find_thread();

	if (thread && (int)PT_REGS_RC(context) > 0)
		thread->devx_user = PT_REGS_RC(context);
	return 0;
}

/* A QP with a shared receive queue, as UCX's are, has its last WQE when it enters ERR for any reason. */
SEC("kprobe")
int mlx5_event(struct pt_regs *context)
{
	__u8 type = PT_REGS_PARM2(context), queue[8] = {};

	if (type != EVENT_QUEUE_FAILED && type != EVENT_INVALID_REQUEST &&
	    type != EVENT_ACCESS_ERROR && type != EVENT_LAST_WQE)
		return 0;
	if (!bpf_probe_read_kernel(queue, sizeof(queue),
				   (const __u8 *)PT_REGS_PARM3(context) + EVENT_KIND_OF_QUEUE) &&
	    !queue[0])
		report_news(NEWS_OF_QP_EVENT, NULL, PT_REGS_PARM1(context),
			    queue[5] << 16 | queue[6] << 8 | queue[7]);
	return 0;
}

/* soft-RoCE's QPs go by their addresses, which need no types. */
SEC("kprobe")
int rxe_creating(struct pt_regs *context)
{
	struct thread *thread = find_thread();

	if (thread)
		thread->address = PT_REGS_PARM2(context);
	return 0;
}

SEC("kprobe")
int rxe_failing(struct pt_regs *context)
{
	struct thread *thread = find_thread();

	report_news(NEWS_OF_QP_ERROR, thread && thread->start_ns ? thread->file : NULL,
		    PT_REGS_PARM1(context), 0);
	return 0;
}

static __always_inline void report_retry(enum verb verb, __u64 timer)
{
	__u64 *reported_ns = bpf_map_lookup_elem(&retries, &timer), now_ns = bpf_ktime_get_ns();

	if (reported_ns && now_ns - *reported_ns < ONE_SECOND_NS / 2)
		return;
	bpf_map_update_elem(&retries, &timer, &now_ns, BPF_ANY);
	report_news(verb, NULL, timer, 0);
}

SEC("kprobe")
int rxe_timed_out(struct pt_regs *context)
{
	report_retry(NEWS_OF_TIMEOUT, PT_REGS_PARM1(context));
	return 0;
}

SEC("kprobe")
int rxe_waited(struct pt_regs *context)
{
	report_retry(NEWS_OF_RNR_WAIT, PT_REGS_PARM1(context));
	return 0;
}

#endif
