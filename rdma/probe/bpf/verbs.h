/* SPDX-License-Identifier: GPL-2.0-only */
/* What verbs.bpf.c and its reader agree on. */
#ifndef PROBE_BPF_VERBS_H
#define PROBE_BPF_VERBS_H

#include "kernel/devx_abi.h"

/* About 30,000 calls. */
#define VERBS_RING_SIZE (8 << 20)

enum verb {
	VERB_NONE,
	VERB_OPEN_DEVICE,
	VERB_CREATE_CQ,
	VERB_DESTROY_CQ,
	VERB_CREATE_SRQ,
	VERB_DESTROY_SRQ,
	VERB_CREATE_QP,
	VERB_MODIFY_QP,
	VERB_DESTROY_QP,
	VERB_REG_MR,
	VERB_REG_DMABUF_MR,
	VERB_REG_UMEM,
	VERB_DEVX_CREATE, /* these three for objects other than QPs */
	VERB_DEVX_MODIFY,
	VERB_DEVX_DESTROY,
	VERB_RESOLVE_ADDR,
	VERB_RESOLVE_ROUTE,
	VERBS,
};

/* A verb names a QP by a handle. This is known of the QPs that were made during the capture. */
struct known_qp {
	__u32 number;
	__u8 is_known, type, state, subtype;
};

#define MODIFY_QP_SIZE 112
#define SOCKET_SIZE 28

struct verb_call {
	__u64 start_ns, duration_ns;
	__u32 pid, thread;
	char comm[16];
	__u32 verb;
	__s32 error;
	__u32 node;  /* the device's number, in the kernel's encoding */
	__u32 netns; /* the inode of the caller's */
	__u32 handle;
	struct known_qp qp; /* before the call */
	__u8 is_devx;
	/* The thread's last call destroyed a QP that never left RESET, or failed just after such. */
	__u8 follows_unused_qp;
	union {
		struct {
			__u32 entries;
		} cq;
		struct {
			__u32 max_wr, max_sge;
		} srq;
		struct {
			__u32 max_send_wr, max_recv_wr, max_send_sge, max_recv_sge, max_inline_data;
		} caps;
		struct {
			__u64 address, length;
			__u64 unreadable; /* after EFAULT: the first such page, if one was found */
			__u32 access;
			__u32 has_unreadable;
			__s32 descriptor; /* of a dma-buf */
		} mr;
		_Alignas(8) __u8 modify[MODIFY_QP_SIZE]; /* struct ib_uverbs_modify_qp */
		struct {
			__u8 command[DEVX_COMMAND_SIZE], reply[DEVX_HEADER_SIZE];
		} devx;
		struct {
			__u8 source[SOCKET_SIZE], destination[SOCKET_SIZE];
		} cm;
	};
	/* After a failure. */
	__u64 memlock_limit, pinned_pages;
	__u32 may_pin_any;
};

enum wanted_calls {
	ALL_CALLS,
	FAILED_CALLS, /* and the one that follows each, which may be a retry */
	DEVX_TRANSITIONS,
};

struct verbs_control {
	__u64 dropped;
	__s64 unfinished; /* ioctls that have been entered, and neither seen to return nor dropped */
	__u32 pid;	  /* 0 for any */
	__u32 own_pid;
	__u32 wanted; /* enum wanted_calls */
};

#endif
