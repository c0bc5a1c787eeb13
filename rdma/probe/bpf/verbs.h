/* SPDX-License-Identifier: GPL-2.0-only */
/* What verbs.bpf.c and its reader agree on. */
#ifndef PROBE_BPF_VERBS_H
#define PROBE_BPF_VERBS_H

#include "kernel/devx_abi.h"

/* About 25,000 calls. */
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
	VERB_CREATE_AH,
	VERB_REG_MR,
	VERB_REG_DMABUF_MR,
	VERB_REG_UMEM,
	VERB_DEVX_CREATE, /* these three for objects other than QPs */
	VERB_DEVX_MODIFY,
	VERB_DEVX_DESTROY,
	VERB_ALLOC_PD, /* from here to rdma_cm's, only failures are reported */
	VERB_CREATE_COMP_CHANNEL,
	VERB_ALLOC_DM,
	VERB_ALLOC_MW,
	VERB_ALLOC_UAR,
	VERB_OPEN_XRCD,
	VERB_ATTACH_MCAST,
	VERB_RESOLVE_ADDR, /* rdma_cm's */
	VERB_RESOLVE_ROUTE,
	VERB_BIND_ADDR,
	VERB_LISTEN,
	VERBS,

	/* Samples that are no calls. */
	NEWS_OF_CALLER, /* a struct verb_caller */
	NEWS_OF_CLOSE,	/* @file has been closed; @error is the process's wait status, or -1 */
	NEWS_OF_QP_ERROR, /* soft-RoCE moves the QP at @address to ERR, during a verb on @file or not */
	NEWS_OF_QP_EVENT, /* firmware says that @qp is in ERR; @address is inside its mlx5 device */
	NEWS_OF_TIMEOUT,  /* a timer at @address, inside one of its QPs, has expired */
	NEWS_OF_RNR_WAIT, /* likewise */
};

/* A verb names a QP by a handle. The reader knows this of the QPs that were made while it ran. */
struct known_qp {
	__u32 number;
	__u8 is_known, type, state, subtype;
};

enum mapping {
	MAPPING_NOT_SEEN,
	MAPPING_IS_USABLE,
	MAPPING_IS_UNREADABLE, /* and that is all that is known */
	MAPPING_IS_ABSENT,
	MAPPING_HAS_NO_ACCESS,
	MAPPING_IS_READ_ONLY,
	MAPPING_IS_OF_DEVICE,
	MAPPING_IS_OF_SHARED_FILE,
};

/* The last memory that a call has asked the core to pin. */
struct pinning {
	__u64 address, length;
	__u64 pinned_pages; /* of the process, before that */
};

#define MODIFY_QP_SIZE 112
#define AH_ATTR_SIZE 32
#define SOCKET_SIZE 28

struct cm_addresses {
	__u8 source[SOCKET_SIZE], destination[SOCKET_SIZE];
};

/* A sample that is there only to follow a QP leaves out what that does not need. */
struct verb_call {
	__u32 verb;
	__s32 error;
	__u64 start_ns, duration_ns;
	__u64 file; /* the kernel's address of the open device, which stands for its context */
	__u64 address; /* in the kernel, of a new QP of soft-RoCE or of an mlx5 device that is opened */
	__u32 pid, thread;
	__u32 node; /* the device's number, in the kernel's encoding */
	__u32 handle;
	struct known_qp qp; /* before the call */
	__u16 devx_user;    /* under which firmware knows a context that has been opened */
	__u8 is_devx;
	/* The context's last call destroyed a QP that never left RESET, or failed just after such. */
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
			__u64 fault; /* after EFAULT: the first address whose mapping is in the way */
			__u32 mapping;
			__u32 access;
			__s32 descriptor; /* of a dma-buf */
		} mr;
		_Alignas(8) __u8 modify[MODIFY_QP_SIZE]; /* struct ib_uverbs_modify_qp */
		_Alignas(8) __u8 ah[AH_ATTR_SIZE];	 /* struct ib_uverbs_ah_attr */
		struct {
			__u8 reply[DEVX_HEADER_SIZE], command[DEVX_COMMAND_SIZE];
		} devx;
		struct cm_addresses cm;
	};
	/* After a failure. */
	struct pinning pinning; /* of no length if it has not come to that */
	__u64 memlock_limit, open_files_limit;
	__u32 may_pin_any;
};

#define CGROUP_NAME_SIZE 128
#define CGROUP_NAMES_SIZE 512

/* It comes before a thread's calls, and again when it is older than a second. */
struct verb_caller {
	__u32 verb;
	__u32 pid;
	__u32 netns; /* its inode */
	char comm[16];
	/* The folders of its cgroup from the last to the first, each with a NUL. */
	char cgroup[CGROUP_NAMES_SIZE + CGROUP_NAME_SIZE];
};

struct verbs_control {
	__u64 dropped;
	__s64 unfinished; /* ioctls that have been entered, and neither seen to return nor dropped */
	__u32 pid;	  /* 0 for any */
	__u32 own_pid;
	/* Failures, the call after each, which may be a retry, and what it takes to follow QPs. */
	__u32 only_failures;
};

#endif
