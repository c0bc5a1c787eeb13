/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The members of the kernel's structures that the programs read. Their offsets
 * come from the running kernel's BTF, so only names and kinds matter here.
 */
#ifndef PROBE_BPF_RDMA_TYPES_H
#define PROBE_BPF_RDMA_TYPES_H

#include <linux/types.h>

#define RDMA_CORE_CAP_OPA_MAD 0x00000020
#define RDMA_CORE_CAP_PROT_IB 0x00100000
#define OPA_MGMT_BASE_VERSION 0x80
#define PF_KTHREAD 0x00200000
#define IB_AH_GRH 1
#define IB_WC_GRH 1
#define IB_WC_WITH_NETWORK_HDR_TYPE (1 << 6)
#define RDMA_NETWORK_IPV4 2

enum ib_qp_type {
	IB_QPT_SMI = 0
};
enum ib_mtu {
	IB_MTU_256 = 1
};
enum ib_wc_status {
	IB_WC_SUCCESS = 0,
	IB_WC_WR_FLUSH_ERR = 5,
	IB_WC_REM_ABORT_ERR = 16,
	IB_WC_RESP_TIMEOUT_ERR = 20
};
enum rdma_ah_attr_type {
	RDMA_AH_ATTR_TYPE_IB = 1,
	RDMA_AH_ATTR_TYPE_OPA = 3
};

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

union ib_gid {
	__u8 raw[16];
};

struct ib_gid_attr {
	union ib_gid gid;
};

struct ib_port_immutable {
	__u32 core_cap_flags;
};

struct ib_port_data {
	struct ib_port_immutable immutable;
};

struct ib_device {
	char name[64];
	__u32 index;
	struct ib_port_data *port_data;
};

struct task_struct {
	int tgid;
	unsigned int flags;
	void *stack;
	struct task_struct *group_leader;
	char comm[16];
};

struct rdma_restrack_entry {
	struct task_struct *task;
};

struct ib_qp {
	struct ib_device *device;
	struct rdma_restrack_entry res;
	__u32 qp_num;
	enum ib_qp_type qp_type;
};

struct ib_ah {
	const struct ib_gid_attr *sgid_attr;
};

struct ib_global_route {
	union ib_gid dgid;
	__u8 sgid_index;
	__u8 traffic_class;
};

struct ib_ah_attr {
	__u16 dlid;
};

struct opa_ah_attr {
	__u32 dlid;
};

struct rdma_ah_attr {
	struct ib_global_route grh;
	__u8 ah_flags;
	__u8 sl;
	enum rdma_ah_attr_type type;
	struct ib_ah_attr ib;
	struct opa_ah_attr opa;
};

struct ib_qp_attr {
	__u32 dest_qp_num;
	__u16 pkey_index;
	enum ib_mtu path_mtu;
	struct rdma_ah_attr ah_attr;
	__u8 timeout;
	__u8 retry_cnt;
	__u8 rnr_retry;
};

struct ib_wc {
	enum ib_wc_status status;
	__u32 byte_len;
	__u32 src_qp;
	__u32 slid;
	int wc_flags;
	__u8 network_hdr_type;
};

struct ib_sge {
	__u32 length;
};

struct ib_ud_wr {
	__u32 remote_qpn;
};

struct ib_mad_agent {
	struct ib_device *device;
	struct ib_qp *qp;
	__u8 port_num;
};

struct ib_mad_send_buf {
	void *mad;
	struct ib_mad_agent *mad_agent;
	struct ib_ah *ah;
	int hdr_len;
	int seg_count;
	int timeout_ms;
	int retries;
};

struct ib_mad_send_wc {
	struct ib_mad_send_buf *send_buf;
	enum ib_wc_status status;
};

struct ib_rmpp_segment {
	__u8 data[0];
};

struct ib_mad_list_head {
	struct ib_mad_queue *mad_queue;
};

struct ib_mad_recv_buf {
	struct ib_grh *grh;
	struct ib_mad *mad;
};

struct ib_mad_recv_wc {
	struct ib_wc *wc;
	struct ib_mad_recv_buf recv_buf;
	int mad_len;
};

struct ib_mad_send_wr_private {
	struct ib_mad_list_head mad_list;
	struct ib_mad_send_buf send_buf;
	struct ib_ud_wr send_wr;
	struct ib_sge sg_list[2];
	struct ib_rmpp_segment *cur_seg;
};

struct ib_mad_port_private {
	struct ib_device *device;
	int port_num;
};

struct ib_mad_qp_info {
	struct ib_mad_port_private *port_priv;
	struct ib_qp *qp;
};

#pragma clang attribute pop

#endif
