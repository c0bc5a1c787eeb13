/* SPDX-License-Identifier: GPL-2.0-only */
/* The programs of verbs.bpf.c that follow the calls of rdma_cm. */
#ifndef PROBE_BPF_CM_CALLS_H
#define PROBE_BPF_CM_CALLS_H

#include <rdma/rdma_user_cm.h>

#include "probe/bpf/threads.h"

#define CM_EVENT_ROUTE_ERROR 3
#define AF_INET 2
#define AF_INET6 10

/* The last call on an ID. rdma_cm resolves in the background, so it waits here for its event. */
struct cm_call {
	__u64 start_ns; /* 0 once it has ended */
	__u32 verb, pid, thread;
	struct cm_addresses addresses;
};

DEFINE_MAP(cm_ids, LRU_HASH, 8192, __u64, struct cm_call);

/* Without @addresses, those of the ID's last call hold. */
static __always_inline void begin_cm_call(__u64 id, enum verb verb,
					  const struct cm_addresses *addresses)
{
	struct verbs_control *settings = get_control();
	struct thread *thread = settings && !is_kernel_thread() ? follow_thread(settings) : NULL;
	struct cm_call *earlier = bpf_map_lookup_elem(&cm_ids, &id), call;
	struct scratch *scratch = get_scratch();
	__u64 both = bpf_get_current_pid_tgid();

	if (!thread || !scratch) {
		bpf_map_delete_elem(&cm_ids, &id);
		return;
	}
	__builtin_memset(&call, 0, sizeof(call));
	call.start_ns = bpf_ktime_get_ns();
	call.verb = verb;
	call.pid = both >> 32;
	call.thread = both;
	if (addresses)
		call.addresses = *addresses;
	else if (earlier)
		call.addresses = earlier->addresses;
	report_caller(thread, scratch, call.start_ns);
	bpf_map_update_elem(&cm_ids, &id, &call, BPF_ANY);
	thread->cm_id = id;
}

static __always_inline void end_cm_call(__u64 id, int error)
{
	struct cm_call *begun = bpf_map_lookup_elem(&cm_ids, &id);
	struct verbs_control *settings = get_control();
	struct scratch *scratch = get_scratch();
	struct verb_call *call;
	bool can_wait;

	if (!begun || !begun->start_ns || !settings || !scratch)
		return;
	call = &scratch->call;
	__builtin_memset(call, 0, sizeof(*call));
	call->verb = begun->verb;
	call->error = error;
	call->start_ns = begun->start_ns;
	call->duration_ns = bpf_ktime_get_ns() - begun->start_ns;
	call->pid = begun->pid;
	call->thread = begun->thread;
	call->cm = begun->addresses;
	begun->start_ns = 0;
	/* The reader keeps who has taken a port, which follows a socket's family. */
	can_wait = settings->only_failures && !error;
	if (!can_wait || call->verb == VERB_BIND_ADDR || call->cm.source[2] || call->cm.source[3])
		report(call, sizeof(*call), can_wait);
}

SEC("kprobe")
int resolving_address(struct pt_regs *context)
{
	struct cm_addresses addresses;

	bpf_probe_read_kernel(addresses.source, SOCKET_SIZE, (void *)PT_REGS_PARM2(context));
	bpf_probe_read_kernel(addresses.destination, SOCKET_SIZE, (void *)PT_REGS_PARM3(context));
	begin_cm_call(PT_REGS_PARM1(context), VERB_RESOLVE_ADDR, &addresses);
	return 0;
}

SEC("kprobe")
int resolving_route(struct pt_regs *context)
{
	begin_cm_call(PT_REGS_PARM1(context), VERB_RESOLVE_ROUTE, NULL);
	return 0;
}

/* The ID's number is unique on the node, and is too small for an address. */
static __always_inline __u64 id_of_command(const void *command)
{
	__u32 number = 0;

	bpf_probe_read_user(&number, sizeof(number), command);
	return number + 1ULL;
}

SEC("kprobe")
int binding(struct pt_regs *context)
{
	const void *command = (void *)PT_REGS_PARM2(context);
	__u64 id = id_of_command(command);
	struct cm_addresses addresses = {};
	__u16 family = 0;

	TAKE(family, command, rdma_ucm_bind, addr);
	TAKE(addresses.source, command, rdma_ucm_bind, addr);
	/* librdmacm begins by testing for InfiniBand's own addresses. */
	if (family == AF_INET || family == AF_INET6)
		begin_cm_call(id, VERB_BIND_ADDR, &addresses);
	else
		bpf_map_delete_elem(&cm_ids, &id);
	return 0;
}

SEC("kprobe")
int listening(struct pt_regs *context)
{
	begin_cm_call(id_of_command((void *)PT_REGS_PARM2(context)), VERB_LISTEN, NULL);
	return 0;
}

SEC("kretprobe")
int leaving_cm(struct pt_regs *context)
{
	struct thread *thread = find_thread();
	int error = -(int)PT_REGS_RC(context);

	if (!thread)
		return 0;
	/* A resolution that has begun well ends with its event. */
	if (error || thread->cm_id >> 32 == 0)
		end_cm_call(thread->cm_id, error);
	thread->cm_id = 0;
	return 0;
}

/* struct rdma_cm_event has begun with these two since it was written. */
SEC("kprobe")
int resolved(struct pt_regs *context)
{
	struct {
		__u32 type;
		__s32 status;
	} event;

	if (!bpf_probe_read_kernel(&event, sizeof(event), (void *)PT_REGS_PARM2(context)) &&
	    event.type <= CM_EVENT_ROUTE_ERROR)
		end_cm_call(PT_REGS_PARM1(context), -event.status);
	return 0;
}

#endif
