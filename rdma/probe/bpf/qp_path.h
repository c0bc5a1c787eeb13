/* SPDX-License-Identifier: GPL-2.0-only */
/* What qp_path.bpf.c and its reader agree on. */
#ifndef PROBE_BPF_QP_PATH_H
#define PROBE_BPF_QP_PATH_H

#include "mad/record.h"

/* About 100,000 QPs. */
#define QP_PATH_RING_SIZE (8 << 20)

struct qp_path {
	__u32 device_index, qpn, remote_qpn;
	__u32 process; /* in the first PID namespace; 0 for the kernel's */
	__u64 address; /* of the QP in the kernel, or 0 */
	struct mad_address peer;
	__u16 pkey_index;
	__u8 mtu, gid_index, tclass, sl, timeout, retry_cnt, rnr_retry;
};

struct qp_path_control {
	__u64 dropped;
	/* The reader's PID namespace and pid: only its own queries are reported. */
	__u64 namespace_device, namespace_inode;
	__u32 pid;
};

#endif
