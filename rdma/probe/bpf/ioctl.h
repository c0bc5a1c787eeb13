/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which verb an ioctl is, and its arguments. They are read from the caller's memory, whose
 * layout is user ABI, so no type of an RDMA module is needed.
 */
#ifndef PROBE_BPF_IOCTL_H
#define PROBE_BPF_IOCTL_H

#include <asm-generic/errno.h>
#include <rdma/ib_user_ioctl_cmds.h>
#include <rdma/ib_user_verbs.h>
#include <rdma/ib_user_ioctl_verbs.h>
#include <rdma/mlx5_user_ioctl_cmds.h>
#include <rdma/rdma_user_ioctl_cmds.h>

#include "probe/bpf/common.h"
#include "probe/bpf/verbs.h"

/* Linux 6.17's, which older headers lack. */
#define METHOD_REG_MR 5
#define ATTR_REG_MR_IOVA 3
#define ATTR_REG_MR_ADDR 4
#define ATTR_REG_MR_LENGTH 5
#define ATTR_REG_MR_ACCESS 6
#define ATTR_REG_MR_FD 7

#define MAX_ATTRIBUTES 20
#define ATTRIBUTE_IDS 16
#define FIRST_DRIVER_ID (1U << UVERBS_ID_NS_SHIFT)

#define QP_TYPE_DRIVER 0xff
#define QP_RTR 2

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

struct ioctl {
	struct ib_uverbs_attr attributes[MAX_ATTRIBUTES];
	/* By ID: a number, or the address of what is longer than eight bytes or comes back. */
	__u64 values[ATTRIBUTE_IDS];
	__u16 lengths[ATTRIBUTE_IDS];
	__u32 given; /* a bit for each ID */
};

static __always_inline void read_attributes(struct ioctl *ioctl,
					    const struct ib_uverbs_ioctl_hdr *header, __u64 count,
					    __u16 first_id)
{
	count = at_most(count, MAX_ATTRIBUTES);
	__builtin_memset(ioctl->values, 0, sizeof(ioctl->values));
	ioctl->given = 0;
	if (bpf_probe_read_user(ioctl->attributes, count * sizeof(*ioctl->attributes),
				header->attrs))
		return;
	for (__u64 i = 0; i < MAX_ATTRIBUTES && i < count; i++) {
		const struct ib_uverbs_attr *attribute = &ioctl->attributes[i];
		/* Those of the other name space land in the last place, which no verb here uses. */
		__u64 id = at_most((__u16)(attribute->attr_id - first_id), ATTRIBUTE_IDS - 1);

		ioctl->values[id] = attribute->data;
		ioctl->lengths[id] = attribute->len;
		ioctl->given |= 1 << id;
	}
}

/* A command of the write() interface, which an ioctl carries. */
static __always_inline enum verb read_written(struct verb_call *call, const struct ioctl *ioctl)
{
	__u64 in = ioctl->values[UVERBS_ATTR_CORE_IN], out = ioctl->values[UVERBS_ATTR_CORE_OUT];

	switch ((__u32)ioctl->values[UVERBS_ATTR_WRITE_CMD]) {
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
	case WRITE(CREATE_AH):
		TAKE(call->ah, in, ib_uverbs_create_ah, attr);
		return VERB_CREATE_AH;
	case WRITE(ALLOC_PD):
		return VERB_ALLOC_PD;
	case WRITE(CREATE_COMP_CHANNEL):
		return VERB_CREATE_COMP_CHANNEL;
	case WRITE(ALLOC_MW):
		return VERB_ALLOC_MW;
	case WRITE(OPEN_XRCD):
		return VERB_OPEN_XRCD;
	case WRITE(ATTACH_MCAST):
		return VERB_ATTACH_MCAST;
	case WRITE(REG_MR):
		TAKE(call->mr.address, in, ib_uverbs_reg_mr, start);
		TAKE(call->mr.length, in, ib_uverbs_reg_mr, length);
		TAKE(call->mr.access, in, ib_uverbs_reg_mr, access_flags);
		return VERB_REG_MR;
	default:
		return VERB_NONE;
	}
}

static __always_inline enum verb read_verb(struct verb_call *call, const struct ioctl *ioctl,
					   __u32 method)
{
	const __u64 *values = ioctl->values;

	switch (method) {
	case METHOD(DEVICE, UVERBS_METHOD_INVOKE_WRITE):
		return read_written(call, ioctl);
	case METHOD(DEVICE, UVERBS_METHOD_GET_CONTEXT):
		return VERB_OPEN_DEVICE;
	case METHOD(ASYNC_EVENT, UVERBS_METHOD_ASYNC_EVENT_ALLOC):
		/* The second step of opening. */
		return call->error ? VERB_OPEN_DEVICE : VERB_NONE;
	case METHOD(DM, UVERBS_METHOD_DM_ALLOC):
		call->mr.length = values[UVERBS_ATTR_ALLOC_DM_LENGTH];
		return VERB_ALLOC_DM;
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
		if (!(ioctl->given & 1 << ATTR_REG_MR_FD))
			return VERB_REG_MR;
		call->mr.address = values[ATTR_REG_MR_IOVA];
		call->mr.descriptor = (__s32)values[ATTR_REG_MR_FD];
		return VERB_REG_DMABUF_MR;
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
static __always_inline void read_command(struct verb_call *call, const struct ioctl *ioctl)
{
	bpf_probe_read_user(call->devx.command,
			    at_most(ioctl->lengths[MLX5_ID(OBJ_CREATE_CMD_IN)], DEVX_COMMAND_SIZE),
			    (void *)ioctl->values[MLX5_ID(OBJ_CREATE_CMD_IN)]);
	if (!call->error || call->error == EREMOTEIO)
		bpf_probe_read_user(call->devx.reply, sizeof(call->devx.reply),
				    (void *)ioctl->values[MLX5_ID(OBJ_CREATE_CMD_OUT)]);
}

static __always_inline enum verb read_devx(struct verb_call *call, const struct ioctl *ioctl,
					   __u32 method)
{
	call->handle = ioctl->values[MLX5_ID(OBJ_CREATE_HANDLE)];
	call->is_devx = method >> 16 == MLX5_IB_OBJECT_DEVX_OBJ;
	switch (method) {
	case MLX5_METHOD(UAR, OBJ_ALLOC):
		return VERB_ALLOC_UAR;
	case MLX5_METHOD(DEVX_UMEM, REG):
		call->mr.address = ioctl->values[MLX5_ID(UMEM_REG_ADDR)];
		call->mr.length = ioctl->values[MLX5_ID(UMEM_REG_LEN)];
		call->mr.access = ioctl->values[MLX5_ID(UMEM_REG_ACCESS)];
		return VERB_REG_UMEM;
	case MLX5_METHOD(DEVX_OBJ, CREATE):
		read_command(call, ioctl);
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
		read_command(call, ioctl);
		return devx_state_after(devx_opcode(call->devx.command)) < 0 ? VERB_DEVX_MODIFY :
									       VERB_MODIFY_QP;
	case MLX5_METHOD(DEVX_OBJ, DESTROY):
		return VERB_DEVX_DESTROY;
	default:
		return VERB_NONE;
	}
}

/* Once it has returned, with the call's error set. */
static __always_inline enum verb read_ioctl(struct verb_call *call, struct ioctl *ioctl,
					    const struct ib_uverbs_ioctl_hdr *in_caller)
{
	struct ib_uverbs_ioctl_hdr header;
	__u32 method;

	/* On this answer libibverbs tries again in an older way. */
	if (call->error == EPROTONOSUPPORT ||
	    bpf_probe_read_user(&header, sizeof(header), in_caller))
		return VERB_NONE;
	method = header.object_id << 16 | header.method_id;
	read_attributes(ioctl, in_caller, header.num_attrs, header.object_id & FIRST_DRIVER_ID);
	if (header.object_id < FIRST_DRIVER_ID)
		return read_verb(call, ioctl, method);
	return header.driver_id == RDMA_DRIVER_MLX5 ? read_devx(call, ioctl, method) : VERB_NONE;
}

#endif
