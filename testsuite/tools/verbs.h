/* SPDX-License-Identifier: GPL-2.0-only */
/* Verbs objects for test programs, which end at the first failure. */
#ifndef TOOLS_VERBS_H
#define TOOLS_VERBS_H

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

#endif
