// SPDX-License-Identifier: GPL-2.0-only
/*
 * The control verbs of every process. They are read from the caller's memory,
 * whose layout is user ABI, so no type of an RDMA module is needed. libibverbs
 * sends all of them by ioctl; the doorbells of software devices go by write().
 */
#include "probe/bpf/common.h"

#include <asm-generic/errno.h>
#include <rdma/ib_user_ioctl_cmds.h>
#include <rdma/ib_user_verbs.h>
#include <rdma/ib_user_ioctl_verbs.h>
#include <rdma/mlx5_user_ioctl_cmds.h>
#include <rdma/rdma_user_ioctl_cmds.h>

#include "probe/bpf/caller.h"
#include "probe/bpf/verbs.h"

/* Linux 6.17's, which older headers lack. */
#define METHOD_REG_MR 5
#define ATTR_REG_MR_ADDR 4
#define ATTR_REG_MR_LENGTH 5
#define ATTR_REG_MR_ACCESS 6

#define MAX_ATTRIBUTES 20
#define ATTRIBUTE_IDS 16
#define FIRST_DRIVER_ID (1U << UVERBS_ID_NS_SHIFT)
#define PAGES_SEARCHED 256
#define SMALLEST_PAGE 4096

#define QP_STATE 1
#define QP_TYPE_DRIVER 0xff
#define QP_RTR 2
#define CM_EVENT_ROUTE_ERROR 3

#define METHOD(object, method) (UVERBS_OBJECT_##object << 16 | (method))
#define MLX5_METHOD(object, method) \
	(MLX5_IB_OBJECT_##object << 16 | MLX5_IB_METHOD_##object##_##method)
#define MLX5_ID(name) (MLX5_IB_ATTR_DEVX_##name - FIRST_DRIVER_ID)
#define WRITE(command) IB_USER_VERBS_CMD_##command
#define EXTENDED(command) (IB_USER_VERBS_CMD_FLAG_EXTENDED | IB_USER_VERBS_EX_CMD_##command)

/* Reads a member of the command that lies at @from in the caller's memory. */
#define TAKE(to, from, type, member)           \
	bpf_probe_read_user(&(to), sizeof(to), \
			    (const char *)(from) + __builtin_offsetof(struct type, member))

DEFINE_PROBES(struct verbs_control, VERBS_RING_SIZE);

struct entry {
	__u64 start_ns;
	struct file *file;
	const struct ib_uverbs_ioctl_hdr *header;
	/* Of the thread's last verb. */
	bool has_failed, follows_unused_qp;
};

struct qp_key {
	__u64 file, handle;
};

struct scratch {
	struct verb_call call;
	struct ib_uverbs_attr attributes[MAX_ATTRIBUTES];
	/* By ID: a number, or the address of what is longer than eight bytes or comes back. */
	__u64 values[ATTRIBUTE_IDS];
	__u16 lengths[ATTRIBUTE_IDS];
};

/* By thread. None of the first is evicted, since that could lose a call uncounted. */
DEFINE_MAP(entries, HASH, 16384, __u64, struct entry);
DEFINE_MAP(resolving, LRU_HASH, 1024, __u64, __u64);

DEFINE_MAP(qps, LRU_HASH, 131072, struct qp_key, struct known_qp);
DEFINE_MAP(cm_ids, LRU_HASH, 8192, __u64, struct verb_call);
DEFINE_MAP(scratches, PERCPU_ARRAY, 1, __u32, struct scratch);

static __always_inline struct scratch *get_scratch(void)
{
	__u32 only = 0;

	return bpf_map_lookup_elem(&scratches, &only);
}

static __always_inline bool is_wanted_thread(__u64 thread)
{
	struct verbs_control *settings = get_control();

	return settings && thread >> 32 != settings->own_pid &&
	       (!settings->pid || settings->pid == thread >> 32 || settings->pid == (__u32)thread);
}

static __always_inline void count_unfinished(__s64 change)
{
	struct verbs_control *settings = get_control();

	if (settings)
		__sync_fetch_and_add(&settings->unfinished, change);
}

/* The kernel has a limited number of return probes, and may have had none for the last call. */
static __always_inline void count_if_missed(const struct entry *entry)
{
	if (entry->start_ns) {
		count_drop();
		count_unfinished(-1);
	}
}

static __always_inline bool is_wanted_outcome(const struct verb_call *call, bool follows_failure)
{
	struct verbs_control *settings = get_control();

	if (settings && settings->wanted == DEVX_TRANSITIONS)
		return call->is_devx && call->verb == VERB_MODIFY_QP && !call->error;
	return settings && (settings->wanted == ALL_CALLS || call->error || follows_failure);
}

static __always_inline void report(struct verb_call *call)
{
	call->duration_ns = bpf_ktime_get_ns() - call->start_ns;
	if (bpf_ringbuf_output(&ring, call, sizeof(*call), 0))
		count_drop();
}

SEC("kprobe")
int entering(struct pt_regs *context)
{
	__u64 thread = bpf_get_current_pid_tgid();
	struct entry now = {}, *known;

	if (!is_wanted_thread(thread) || (__u32)PT_REGS_PARM2(context) != RDMA_VERBS_IOCTL)
		return 0;
	known = bpf_map_lookup_elem(&entries, &thread);
	if (known)
		now = *known;
	now.start_ns = bpf_ktime_get_ns();
	now.file = (void *)PT_REGS_PARM1(context);
	now.header = (void *)PT_REGS_PARM3(context);
	if (known) {
		count_if_missed(known);
		*known = now;
	} else if (bpf_map_update_elem(&entries, &thread, &now, BPF_ANY)) {
		count_drop();
		return 0;
	}
	count_unfinished(1);
	return 0;
}

SEC("raw_tp/sched_process_exit")
int exiting(void *context __attribute__((unused)))
{
	__u64 thread = bpf_get_current_pid_tgid();
	struct entry *known = bpf_map_lookup_elem(&entries, &thread);

	if (known) {
		count_if_missed(known);
		bpf_map_delete_elem(&entries, &thread);
	}
	return 0;
}

static __always_inline void read_attributes(struct scratch *scratch,
					    const struct ib_uverbs_ioctl_hdr *header, __u64 count,
					    __u16 first_id)
{
	count = at_most(count, MAX_ATTRIBUTES);
	__builtin_memset(scratch->values, 0, sizeof(scratch->values));
	if (bpf_probe_read_user(scratch->attributes, count * sizeof(*scratch->attributes),
				header->attrs))
		return;
	for (__u64 i = 0; i < MAX_ATTRIBUTES && i < count; i++) {
		const struct ib_uverbs_attr *attribute = &scratch->attributes[i];
		/* Those of the other name space land in the last place, which no verb here uses. */
		__u64 id = at_most((__u16)(attribute->attr_id - first_id), ATTRIBUTE_IDS - 1);

		scratch->values[id] = attribute->data;
		scratch->lengths[id] = attribute->len;
	}
}

/* A command of the write() interface, which an ioctl carries. */
static __always_inline enum verb read_written(struct verb_call *call, const struct scratch *scratch)
{
	__u64 in = scratch->values[UVERBS_ATTR_CORE_IN],
	      out = scratch->values[UVERBS_ATTR_CORE_OUT];

	switch ((__u32)scratch->values[UVERBS_ATTR_WRITE_CMD]) {
	case WRITE(GET_CONTEXT):
		return VERB_OPEN_DEVICE;
	case WRITE(CREATE_CQ):
		TAKE(call->cq.entries, in, ib_uverbs_create_cq, cqe);
		return VERB_CREATE_CQ;
	case EXTENDED(CREATE_CQ):
		TAKE(call->cq.entries, in, ib_uverbs_ex_create_cq, cqe);
		return VERB_CREATE_CQ;
	case WRITE(DESTROY_CQ):
		return VERB_DESTROY_CQ;
	case WRITE(CREATE_SRQ):
		TAKE(call->srq, in, ib_uverbs_create_srq, max_wr);
		return VERB_CREATE_SRQ;
	case WRITE(CREATE_XSRQ):
		TAKE(call->srq, in, ib_uverbs_create_xsrq, max_wr);
		return VERB_CREATE_SRQ;
	case WRITE(DESTROY_SRQ):
		return VERB_DESTROY_SRQ;
	case EXTENDED(CREATE_QP):
		/* It is the plain command without the address of the response. */
		in -= sizeof(__u64);
		__attribute__((fallthrough));
	case WRITE(CREATE_QP):
		TAKE(call->caps, in, ib_uverbs_create_qp, max_send_wr);
		TAKE(call->qp.type, in, ib_uverbs_create_qp, qp_type);
		TAKE(call->handle, out, ib_uverbs_create_qp_resp, qp_handle);
		TAKE(call->qp.number, out, ib_uverbs_create_qp_resp, qpn);
		return VERB_CREATE_QP;
	case WRITE(MODIFY_QP):
	case EXTENDED(MODIFY_QP):
		TAKE(call->modify, in, ib_uverbs_modify_qp, dest);
		call->handle = ((struct ib_uverbs_modify_qp *)call->modify)->qp_handle;
		return VERB_MODIFY_QP;
	case WRITE(DESTROY_QP):
		TAKE(call->handle, in, ib_uverbs_destroy_qp, qp_handle);
		return VERB_DESTROY_QP;
	case WRITE(REG_MR):
		TAKE(call->mr.address, in, ib_uverbs_reg_mr, start);
		TAKE(call->mr.length, in, ib_uverbs_reg_mr, length);
		TAKE(call->mr.access, in, ib_uverbs_reg_mr, access_flags);
		return VERB_REG_MR;
	default:
		return VERB_NONE;
	}
}

static __always_inline enum verb read_verb(struct verb_call *call, const struct scratch *scratch,
					   __u32 method)
{
	const __u64 *values = scratch->values;

	switch (method) {
	case METHOD(DEVICE, UVERBS_METHOD_INVOKE_WRITE):
		return read_written(call, scratch);
	case METHOD(DEVICE, UVERBS_METHOD_GET_CONTEXT):
		return VERB_OPEN_DEVICE;
	case METHOD(CQ, UVERBS_METHOD_CQ_CREATE):
		call->cq.entries = values[UVERBS_ATTR_CREATE_CQ_CQE];
		return VERB_CREATE_CQ;
	case METHOD(CQ, UVERBS_METHOD_CQ_DESTROY):
		return VERB_DESTROY_CQ;
	case METHOD(SRQ, UVERBS_METHOD_SRQ_CREATE):
		call->srq.max_wr = values[UVERBS_ATTR_CREATE_SRQ_MAX_WR];
		call->srq.max_sge = values[UVERBS_ATTR_CREATE_SRQ_MAX_SGE];
		return VERB_CREATE_SRQ;
	case METHOD(SRQ, UVERBS_METHOD_SRQ_DESTROY):
		return VERB_DESTROY_SRQ;
	case METHOD(QP, UVERBS_METHOD_QP_CREATE):
		bpf_probe_read_user(&call->caps, sizeof(call->caps),
				    (void *)values[UVERBS_ATTR_CREATE_QP_CAP]);
		bpf_probe_read_user(&call->qp.number, sizeof(call->qp.number),
				    (void *)values[UVERBS_ATTR_CREATE_QP_RESP_QP_NUM]);
		call->qp.type = values[UVERBS_ATTR_CREATE_QP_TYPE];
		call->handle = values[UVERBS_ATTR_CREATE_QP_HANDLE];
		return VERB_CREATE_QP;
	case METHOD(QP, UVERBS_METHOD_QP_DESTROY):
		call->handle = values[UVERBS_ATTR_DESTROY_QP_HANDLE];
		return VERB_DESTROY_QP;
	case METHOD(MR, METHOD_REG_MR):
		call->mr.address = values[ATTR_REG_MR_ADDR];
		call->mr.length = values[ATTR_REG_MR_LENGTH];
		call->mr.access = values[ATTR_REG_MR_ACCESS];
		return VERB_REG_MR;
	case METHOD(MR, UVERBS_METHOD_REG_DMABUF_MR):
		call->mr.address = values[UVERBS_ATTR_REG_DMABUF_MR_IOVA];
		call->mr.descriptor = (__s32)values[UVERBS_ATTR_REG_DMABUF_MR_FD];
		call->mr.length = values[UVERBS_ATTR_REG_DMABUF_MR_LENGTH];
		call->mr.access = values[UVERBS_ATTR_REG_DMABUF_MR_ACCESS_FLAGS];
		return VERB_REG_DMABUF_MR;
	default:
		return VERB_NONE;
	}
}

/* Creating and modifying have the same attributes. The kernel gives the reply only in these cases. */
static __always_inline void read_command(struct verb_call *call, const struct scratch *scratch)
{
	bpf_probe_read_user(
		call->devx.command,
		at_most(scratch->lengths[MLX5_ID(OBJ_CREATE_CMD_IN)], DEVX_COMMAND_SIZE),
		(void *)scratch->values[MLX5_ID(OBJ_CREATE_CMD_IN)]);
	if (!call->error || call->error == EREMOTEIO)
		bpf_probe_read_user(call->devx.reply, sizeof(call->devx.reply),
				    (void *)scratch->values[MLX5_ID(OBJ_CREATE_CMD_OUT)]);
}

static __always_inline enum verb read_devx(struct verb_call *call, const struct scratch *scratch,
					   __u32 method)
{
	call->handle = scratch->values[MLX5_ID(OBJ_CREATE_HANDLE)];
	call->is_devx = method != MLX5_METHOD(DEVX_UMEM, REG);
	switch (method) {
	case MLX5_METHOD(DEVX_UMEM, REG):
		call->mr.address = scratch->values[MLX5_ID(UMEM_REG_ADDR)];
		call->mr.length = scratch->values[MLX5_ID(UMEM_REG_LEN)];
		call->mr.access = scratch->values[MLX5_ID(UMEM_REG_ACCESS)];
		return VERB_REG_UMEM;
	case MLX5_METHOD(DEVX_OBJ, CREATE):
		read_command(call, scratch);
		if (devx_opcode(call->devx.command) == DEVX_CREATE_DCT) {
			call->qp.subtype = DEVX_DCT;
			call->qp.state = QP_RTR;
		} else if (devx_opcode(call->devx.command) == DEVX_CREATE_QP) {
			call->qp.subtype =
				devx_subtype_of_service(call->devx.command[DEVX_QP_SERVICE]);
		} else {
			return VERB_DEVX_CREATE;
		}
		call->qp.type = QP_TYPE_DRIVER;
		call->qp.number = devx_number(call->devx.reply);
		return VERB_CREATE_QP;
	case MLX5_METHOD(DEVX_OBJ, MODIFY):
		read_command(call, scratch);
		return devx_state_after(devx_opcode(call->devx.command)) < 0 ? VERB_DEVX_MODIFY :
									       VERB_MODIFY_QP;
	case MLX5_METHOD(DEVX_OBJ, DESTROY):
		return VERB_DEVX_DESTROY;
	default:
		return VERB_NONE;
	}
}

static __always_inline void follow_qp(struct verb_call *call, struct file *file)
{
	const struct ib_uverbs_modify_qp *modify = (void *)call->modify;
	struct qp_key key = { (__u64)file, call->handle };
	struct known_qp *known;

	if (call->verb == VERB_CREATE_QP) {
		call->qp.is_known = !call->error;
		if (!call->error)
			bpf_map_update_elem(&qps, &key, &call->qp, BPF_ANY);
		return;
	}
	/* A QP that went with its process is still here, and the file's address may be reused. */
	if (call->verb == VERB_DEVX_CREATE && !call->error)
		bpf_map_delete_elem(&qps, &key);
	if (call->verb != VERB_MODIFY_QP && call->verb != VERB_DESTROY_QP &&
	    call->verb != VERB_DEVX_DESTROY)
		return;

	known = bpf_map_lookup_elem(&qps, &key);
	if (known) {
		call->qp = *known;
	} else if (call->is_devx && call->verb == VERB_MODIFY_QP && !call->error) {
		/* It is older than the capture, but a DEVX command has its number. */
		struct known_qp older = { devx_number(call->devx.command), true, QP_TYPE_DRIVER,
					  devx_state_after(devx_opcode(call->devx.command)),
					  DEVX_ANY };

		bpf_map_update_elem(&qps, &key, &older, BPF_ANY);
	}
	if (known && call->verb == VERB_DEVX_DESTROY)
		call->verb = VERB_DESTROY_QP;
	if (!known || call->error)
		return;
	if (call->verb == VERB_DESTROY_QP)
		bpf_map_delete_elem(&qps, &key);
	else if (call->is_devx)
		known->state = devx_state_after(devx_opcode(call->devx.command));
	else if (modify->attr_mask & QP_STATE)
		known->state = modify->qp_state;
}

/* Returns whether the thread's verb before this one had failed. */
static __always_inline bool follow_thread(struct verb_call *call, struct entry *thread)
{
	bool follows_failure = thread->has_failed;

	call->follows_unused_qp = thread->follows_unused_qp;
	thread->has_failed = call->error;
	if (!call->error)
		thread->follows_unused_qp = call->verb == VERB_DESTROY_QP && call->qp.is_known &&
					    !call->qp.state;
	return follows_failure;
}

/* Pinning has brought in every page before the one at which it failed. */
static __always_inline void find_unreadable_page(struct verb_call *call)
{
	__u64 address = call->mr.address, end = address + call->mr.length;
	char byte;

	for (int i = 0; i < PAGES_SEARCHED && address < end; i++) {
		if (bpf_probe_read_user(&byte, 1, (void *)address)) {
			call->mr.unreadable = address;
			call->mr.has_unreadable = true;
			return;
		}
		address = (address | (SMALLEST_PAGE - 1)) + 1;
	}
}

SEC("kretprobe")
int returning(struct pt_regs *context)
{
	__u64 thread = bpf_get_current_pid_tgid();
	struct entry *entry = bpf_map_lookup_elem(&entries, &thread);
	struct scratch *scratch = get_scratch();
	struct ib_uverbs_ioctl_hdr header;
	struct verb_call *call;
	__u32 method;

	if (!entry || !entry->start_ns || !scratch)
		return 0;
	call = &scratch->call;
	__builtin_memset(call, 0, sizeof(*call));
	call->start_ns = entry->start_ns;
	call->error = -(int)PT_REGS_RC(context);
	entry->start_ns = 0;
	count_unfinished(-1);
	/* On this answer libibverbs tries again in an older way. */
	if (call->error == EPROTONOSUPPORT ||
	    bpf_probe_read_user(&header, sizeof(header), entry->header))
		return 0;

	method = header.object_id << 16 | header.method_id;
	read_attributes(scratch, entry->header, header.num_attrs,
			header.object_id & FIRST_DRIVER_ID);
	if (header.object_id < FIRST_DRIVER_ID)
		call->verb = read_verb(call, scratch, method);
	else if (header.driver_id == RDMA_DRIVER_MLX5)
		call->verb = read_devx(call, scratch, method);
	if (call->verb == VERB_NONE)
		return 0;
	follow_qp(call, entry->file);
	if (!is_wanted_outcome(call, follow_thread(call, entry)))
		return 0;

	call->node = node_of(entry->file);
	describe_caller(call);
	if (call->error)
		describe_pinning(call);
	if (call->error == EFAULT && (call->verb == VERB_REG_MR || call->verb == VERB_REG_UMEM))
		find_unreadable_page(call);
	report(call);
	return 0;
}

/* rdma_cm resolves in the background, so the call waits under its ID for the event. */
static __always_inline void begin_resolving(__u64 id, enum verb verb, const void *source,
					    const void *destination)
{
	__u64 thread = bpf_get_current_pid_tgid();
	struct verb_call *earlier = bpf_map_lookup_elem(&cm_ids, &id);
	struct scratch *scratch = get_scratch();
	struct verb_call *call;

	if (!scratch || !is_wanted_thread(thread) || is_kernel_thread()) {
		bpf_map_delete_elem(&cm_ids, &id);
		return;
	}
	call = &scratch->call;
	__builtin_memset(call, 0, sizeof(*call));
	call->start_ns = bpf_ktime_get_ns();
	call->verb = verb;
	describe_caller(call);
	if (destination) {
		bpf_probe_read_kernel(call->cm.source, SOCKET_SIZE, source);
		bpf_probe_read_kernel(call->cm.destination, SOCKET_SIZE, destination);
	} else if (earlier) {
		call->cm = earlier->cm;
	}
	bpf_map_update_elem(&cm_ids, &id, call, BPF_ANY);
	bpf_map_update_elem(&resolving, &thread, &id, BPF_ANY);
}

static __always_inline void end_resolving(__u64 id, int error)
{
	struct verb_call *call = bpf_map_lookup_elem(&cm_ids, &id);

	if (!call || !call->start_ns)
		return;
	call->error = error;
	if (is_wanted_outcome(call, false))
		report(call);
	call->start_ns = 0;
}

SEC("kprobe")
int resolving_address(struct pt_regs *context)
{
	begin_resolving(PT_REGS_PARM1(context), VERB_RESOLVE_ADDR, (void *)PT_REGS_PARM2(context),
			(void *)PT_REGS_PARM3(context));
	return 0;
}

SEC("kprobe")
int resolving_route(struct pt_regs *context)
{
	begin_resolving(PT_REGS_PARM1(context), VERB_RESOLVE_ROUTE, NULL, NULL);
	return 0;
}

SEC("kretprobe")
int asked_to_resolve(struct pt_regs *context)
{
	__u64 thread = bpf_get_current_pid_tgid();
	__u64 *id = bpf_map_lookup_elem(&resolving, &thread);

	if (id && (int)PT_REGS_RC(context))
		end_resolving(*id, -(int)PT_REGS_RC(context));
	bpf_map_delete_elem(&resolving, &thread);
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
		end_resolving(PT_REGS_PARM1(context), -event.status);
	return 0;
}
