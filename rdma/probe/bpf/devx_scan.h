/* SPDX-License-Identifier: GPL-2.0-only */
/* What devx_scan.bpf.c and its reader agree on. */
#ifndef PROBE_BPF_DEVX_SCAN_H
#define PROBE_BPF_DEVX_SCAN_H

#include <linux/types.h>

/* About 30,000 descriptors of one device. */
#define DEVX_SCAN_RING_SIZE (1 << 20)

enum devx_member {
	FILE_CONTEXT,
	FILE_HANDLES,
	CONTEXT_ID,
	HANDLE_CLASS,
	HANDLE_OBJECT,
	CLASS_ID,
	DEVX_ID,
	DEVX_DESTROY_COMMAND,
	QP_KIND,
	DCT_NUMBER,
	DCT_USER,
	DEVX_MEMBERS
};

struct devx_scan_control {
	__u64 dropped;
	__u32 node; /* whose open files are wanted, in the kernel's encoding */
	__u32 offsets[DEVX_MEMBERS];
};

struct open_context {
	__u64 file; /* its struct ib_uverbs_file */
	__u64 id;
};

struct scanned_qp {
	__u32 number;
	__u16 user, subtype;
};

#endif
