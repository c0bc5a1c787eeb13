// SPDX-License-Identifier: GPL-2.0-only
/*
 * The QPs that the RDMA core does not list hang off their owners' open files. These
 * programs attach to nothing: the reader runs them. They take no lock, so an
 * object that comes or goes meanwhile may be missed.
 */
#include "probe/bpf/common.h"

#include <bpf/bpf_endian.h>
#include <rdma/ib_user_ioctl_cmds.h>
#include <rdma/mlx5_user_ioctl_cmds.h>

#include "kernel/devx_abi.h"
#include "probe/bpf/caller.h"
#include "probe/bpf/devx_scan.h"

#define SLOTS 64
#define DEEPEST 6
/* MLX5_IB_QPT_DCT */
#define QP_KIND_DCT 0x1003

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct bpf_iter__task_file {
	struct file *file;
};

struct xarray {
	void *xa_head;
};

struct xa_node {
	unsigned char shift;
	void *slots[SLOTS];
};
#pragma clang attribute pop

DEFINE_PROBES(struct devx_scan_control, DEVX_SCAN_RING_SIZE);

/* The reader has looked the offsets up, since the types are those of three modules. */
#define MEMBER(type, object, member)                                                       \
	({                                                                                 \
		type value_ = 0;                                                           \
		bpf_probe_read_kernel(&value_, sizeof(value_),                             \
				      (const char *)(object) + settings->offsets[member]); \
		value_;                                                                    \
	})

static __always_inline void report(struct devx_scan_control *settings, void *record, __u64 size)
{
	if (bpf_ringbuf_output(&ring, record, size, BPF_RB_NO_WAKEUP))
		__sync_fetch_and_add(&settings->dropped, 1);
}

SEC("iter/task_file")
int find_contexts(struct bpf_iter__task_file *step)
{
	struct devx_scan_control *settings = get_control();
	struct file *file = step->file;
	struct open_context found;
	__u64 context;

	if (!settings || !file || node_of(file) != settings->node)
		return 0;
	found.file = (__u64)BPF_CORE_READ(file, private_data);
	context = MEMBER(__u64, found.file, FILE_CONTEXT);
	found.id = MEMBER(__u32, context, CONTEXT_ID);
	if (context)
		report(settings, &found, sizeof(found));
	return 0;
}

/* Not static, so that the verifier goes through it once, and not for each slot. */
__attribute__((noinline)) int look_at_handle(__u64 handle)
{
	struct devx_scan_control *settings = get_control();
	struct scanned_qp qp = {};
	__u64 object, id;
	__u32 class;

	if (!settings)
		return 0;
	object = MEMBER(__u64, handle, HANDLE_OBJECT);
	class = MEMBER(__u32, MEMBER(__u64, handle, HANDLE_CLASS), CLASS_ID);
	if (class == MLX5_IB_OBJECT_DEVX_OBJ) {
		id = MEMBER(__u64, object, DEVX_ID);
		qp.number = id;
		qp.user = bpf_ntohl(MEMBER(__u32, object, DEVX_DESTROY_COMMAND));
		qp.subtype = id >> 32 == DEVX_CREATE_QP	 ? DEVX_ANY :
			     id >> 32 == DEVX_CREATE_DCT ? DEVX_DCT :
							   NOT_DEVX;
	} else if (class == UVERBS_OBJECT_QP && MEMBER(__u32, object, QP_KIND) == QP_KIND_DCT) {
		qp.number = MEMBER(__u32, object, DCT_NUMBER);
		qp.user = MEMBER(__u16, object, DCT_USER);
		qp.subtype = VERBS_DCT;
	}
	if (qp.subtype && qp.number)
		report(settings, &qp, sizeof(qp));
	return 0;
}

static __always_inline struct xa_node *node_in(void *entry)
{
	return ((__u64)entry & 3) == 2 && (__u64)entry > 4096 ? (void *)((__u64)entry - 2) : NULL;
}

static __always_inline void *slot_of(struct xa_node *node, __u64 index)
{
	void *entry = NULL;

	bpf_probe_read_kernel(&entry, sizeof(entry), (void **)&node->slots + index % SLOTS);
	return entry;
}

/* Looks at 64 handles of a file, from the second argument on. Returns the next, or 0. */
SEC("raw_tp")
int scan_handles(struct bpf_raw_tracepoint_args *context)
{
	struct devx_scan_control *settings = get_control();
	__u64 first = context->args[1], shift = 0;
	struct xarray *handles;
	struct xa_node *node;

	if (!settings)
		return 0;
	handles = (void *)(context->args[0] + settings->offsets[FILE_HANDLES]);
	node = node_in(BPF_CORE_READ(handles, xa_head));
	if (!node || first >> BPF_CORE_READ(node, shift) >= SLOTS)
		return 0;
	for (int depth = 0; node && depth < DEEPEST; depth++) {
		shift = BPF_CORE_READ(node, shift);
		if (!shift)
			break;
		node = node_in(slot_of(node, first >> shift));
	}
	if (shift)
		return (int)(((first >> shift) + 1) << shift);
	for (int slot = 0; slot < SLOTS; slot++)
		look_at_handle((__u64)slot_of(node, slot));
	return (int)(first + SLOTS);
}
