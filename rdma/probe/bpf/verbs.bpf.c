// SPDX-License-Identifier: GPL-2.0-only
/*
 * The control verbs of every process. libibverbs sends all of them by ioctl; the
 * doorbells of software devices go by write().
 */
#include "probe/bpf/common.h"

#include "probe/bpf/cm_calls.h"
#include "probe/bpf/mapping.h"
#include "probe/bpf/news.h"
#include "probe/bpf/threads.h"

/* The kernel has a limited number of return probes, and may have had none for the last call. */
static __always_inline void count_if_missed(struct verbs_control *settings,
					    const struct thread *thread)
{
	if (thread->start_ns) {
		__sync_fetch_and_add(&settings->dropped, 1);
		__sync_fetch_and_add(&settings->unfinished, -1);
	}
}

SEC("kprobe")
int entering(struct pt_regs *context)
{
	struct verbs_control *settings = get_control();
	struct thread *thread;

	if (!settings || (__u32)PT_REGS_PARM2(context) != RDMA_VERBS_IOCTL)
		return 0;
	thread = follow_thread(settings);
	if (!thread)
		return 0;
	count_if_missed(settings, thread);
	thread->start_ns = bpf_ktime_get_ns();
	thread->file = (void *)PT_REGS_PARM1(context);
	thread->header = (void *)PT_REGS_PARM3(context);
	thread->pinning.length = thread->address = thread->devx_user = 0;
	__sync_fetch_and_add(&settings->unfinished, 1);
	return 0;
}

SEC("raw_tp/sched_process_exit")
int exiting(void *context __attribute__((unused)))
{
	struct verbs_control *settings = get_control();
	struct thread *thread = find_thread();
	__u32 id = bpf_get_current_pid_tgid();

	if (thread && settings) {
		count_if_missed(settings, thread);
		bpf_map_delete_elem(&threads, &id);
	}
	return 0;
}

/* How much of a call that has succeeded the reader needs to follow QPs. */
static __always_inline __u64 size_to_follow(const struct verb_call *call)
{
	switch (call->verb) {
	case VERB_MODIFY_QP:
		if (!call->is_devx)
			return CALL_HEAD_SIZE + MODIFY_QP_SIZE;
		return CALL_HEAD_SIZE + (devx_opcode(call->devx.command) < DEVX_2ERR ?
						 sizeof(call->devx) :
						 2UL * DEVX_HEADER_SIZE);
	case VERB_OPEN_DEVICE:
	case VERB_CREATE_QP:
	case VERB_DESTROY_QP:
	case VERB_DEVX_DESTROY:
		return CALL_HEAD_SIZE;
	default:
		return 0;
	}
}

static __always_inline void describe_failure(struct verb_call *call, const struct thread *thread,
					     bool sees_mappings)
{
	describe_limits(call);
	call->pinning = thread->pinning;
	if (!call->pinning.length)
		call->pinning.pinned_pages = pinned_pages();
	if (call->error != EFAULT || (call->verb != VERB_REG_MR && call->verb != VERB_REG_UMEM))
		return;
	find_unreadable_page(call);
	if (sees_mappings)
		find_bad_mapping(call);
}

static __always_inline void end_ioctl(int error, bool sees_mappings)
{
	struct verbs_control *settings = get_control();
	struct thread *thread = find_thread();
	struct scratch *scratch = get_scratch();
	struct verb_call *call;
	bool is_whole;
	__u64 size;

	if (!thread || !thread->start_ns || !scratch || !settings)
		return;
	call = &scratch->call;
	is_whole = !settings->only_failures || error || thread->has_failed;
	if (is_whole)
		__builtin_memset(call, 0, sizeof(*call));
	else
		__builtin_memset(call, 0, CALL_HEAD_SIZE);
	call->start_ns = thread->start_ns;
	call->error = error;
	thread->start_ns = 0;
	__sync_fetch_and_add(&settings->unfinished, -1);
	call->verb = read_ioctl(call, &scratch->ioctl, thread->header);
	if (call->verb == VERB_NONE || (call->verb >= VERB_ALLOC_PD && !error))
		return;
	thread->has_failed = error;
	size = is_whole ? sizeof(*call) : size_to_follow(call);
	if (!size)
		return;

	set_ids(call);
	call->file = (__u64)thread->file;
	call->address = thread->address;
	call->devx_user = thread->devx_user;
	if (is_whole || call->is_devx || call->verb < VERB_MODIFY_QP)
		call->node = node_of(thread->file);
	if (is_whole)
		call->duration_ns = bpf_ktime_get_ns() - call->start_ns;
	if (error)
		describe_failure(call, thread, sees_mappings);
	/* It may run another program by now. */
	if (call->verb == VERB_OPEN_DEVICE)
		thread->described_ns = 0;
	report_caller(thread, scratch, call->start_ns);
	report(call, at_most(size, sizeof(*call)), !is_whole);
}

/* One of these two is loaded. */
SEC("kretprobe")
int returning(struct pt_regs *context)
{
	end_ioctl(-(int)PT_REGS_RC(context), true);
	return 0;
}

SEC("kretprobe")
int returning_blindly(struct pt_regs *context)
{
	end_ioctl(-(int)PT_REGS_RC(context), false);
	return 0;
}

/* Only the provider knows how large a queue's buffer is, until the core is asked to pin it. */
SEC("kprobe")
int pinning(struct pt_regs *context)
{
	struct thread *thread = find_thread();

	if (thread)
		thread->pinning = (struct pinning){ PT_REGS_PARM2(context), PT_REGS_PARM3(context),
						    pinned_pages() };
	return 0;
}
