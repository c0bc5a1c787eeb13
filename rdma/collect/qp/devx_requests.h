/* SPDX-License-Identifier: GPL-2.0-only */
/* The states that programs ask for through DEVX, which no function of the RDMA core sees. */
#ifndef COLLECT_QP_DEVX_REQUESTS_H
#define COLLECT_QP_DEVX_REQUESTS_H

#include "probe/qp_paths.h"

struct devx_requests {
	struct qp_paths *paths; /* which is told of them */
	bool has_tried;
	struct probes *probes;
	struct id_map devices; /* by node, the index plus 1 */
};

/* Call for each new device. The first of mlx5's starts the probes. Returns 0 or a negative errno. */
int devx_requests_follow(struct devx_requests *requests, const struct device *device);
void devx_requests_read(struct devx_requests *requests);
void devx_requests_close(struct devx_requests *requests);

#endif
