/* SPDX-License-Identifier: GPL-2.0-only */
/* What qp_path.bpf.c and its reader agree on. */
#ifndef PROBE_BPF_QP_PATH_H
#define PROBE_BPF_QP_PATH_H

#include "mad/record.h"

/* About 130,000 QPs. */
#define QP_PATH_RING_SIZE (8 << 20)

struct qp_path {
	__u32 device_index, qpn;
	__u32 process; /* in the first PID namespace; 0 for the kernel's */
	struct mad_address peer;
	__u8 mtu, gid_index, tclass, sl, timeout, retry_cnt, rnr_retry;
	/* Not a path, but news that the QP's owner has asked for a state. */
	__u8 is_request, asks_for_error;
};

struct qp_path_control {
	__u64 dropped;
	/* The reader's PID namespace and pid: only its own queries are reported. */
	__u64 namespace_device, namespace_inode;
	__u32 pid;
};

#endif
