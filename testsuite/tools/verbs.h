/* SPDX-License-Identifier: GPL-2.0-only */
/* Verbs objects for test programs, which end at the first failure. */
#ifndef TOOLS_VERBS_H
#define TOOLS_VERBS_H

#include <arpa/inet.h>
#include <err.h>
#include <infiniband/verbs.h>
#include <string.h>

static inline void *must(void *object, const char *what)
{
	if (!object)
		err(1, "%s", what);
	return object;
}

static inline struct ibv_context *open_device(const char *name)
{
	for (struct ibv_device **device = ibv_get_device_list(NULL); device && *device; device++)
		if (!strcmp(ibv_get_device_name(*device), name))
			return must(ibv_open_device(*device), name);
	errx(1, "%s: no such device", name);
}

static inline struct ibv_qp *new_qp(struct ibv_pd *pd, struct ibv_cq *cq, struct ibv_srq *srq,
				    enum ibv_qp_type type)
{
	struct ibv_qp_init_attr init = {
		.send_cq = cq,
		.recv_cq = cq,
		.srq = srq,
		.qp_type = type,
		.cap = { .max_send_wr = 1, .max_recv_wr = 1, .max_send_sge = 1, .max_recv_sge = 1 },
	};

	return must(ibv_create_qp(pd, &init), "create QP");
}

/* For every state up to RTS: a path to the port's own LID, or its IPv4 address by RoCE v2. */
static inline struct ibv_qp_attr attributes_to_itself(struct ibv_context *context, uint32_t qpn)
{
	struct ibv_qp_attr attr = {
		.port_num = 1,
		.qp_access_flags = IBV_ACCESS_REMOTE_WRITE,
		.path_mtu = IBV_MTU_1024,
		.dest_qp_num = qpn,
		.min_rnr_timer = 1,
		.timeout = 14,
		.retry_cnt = 3,
		.rnr_retry = 2,
		.ah_attr = { .port_num = 1,
			     .sl = 1,
			     .grh = { .hop_limit = 64, .traffic_class = 104 } },
	};
	struct ibv_gid_entry gids[16];
	struct ibv_port_attr port;

	if (ibv_query_port(context, 1, &port))
		err(1, "query port");
	attr.ah_attr.dlid = port.lid;
	for (ssize_t i = ibv_query_gid_table(context, gids, 16, 0); i-- > 0;) {
		if (gids[i].gid_type != IBV_GID_TYPE_ROCE_V2 || gids[i].gid.global.subnet_prefix)
			continue;
		attr.ah_attr.is_global = 1;
		attr.ah_attr.grh.dgid = gids[i].gid;
		attr.ah_attr.grh.sgid_index = gids[i].gid_index;
	}
	return attr;
}

static inline void set_peer(struct ibv_qp_attr *attr, const char *address)
{
	attr->ah_attr.grh.dgid = (union ibv_gid){ .raw = { [10] = 0xff, 0xff } };
	if (inet_pton(AF_INET, address, attr->ah_attr.grh.dgid.raw + 12) != 1)
		errx(2, "%s is no IPv4 address", address);
}

/* An RC QP, with the attributes that @state needs. Returns 0 or an errno. */
static inline int move_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, enum ibv_qp_state state)
{
	static const int masks[] = {
		[IBV_QPS_INIT] = IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS,
		[IBV_QPS_RTR] = IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
				IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER,
		[IBV_QPS_RTS] = IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
				IBV_QP_SQ_PSN | IBV_QP_MAX_QP_RD_ATOMIC,
	};

	attr->qp_state = state;
	return ibv_modify_qp(qp, attr, IBV_QP_STATE | masks[state]);
}

#endif
