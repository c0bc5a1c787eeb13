/* SPDX-License-Identifier: GPL-2.0-only */
/* Where each QP leads: all of its path from a probe, or else its peer from the CM. */
#ifndef PROBE_QP_PATHS_H
#define PROBE_QP_PATHS_H

#include "kernel/device.h"
#include "probe/bpf/qp_path.h"
#include "probe/hooks.h"

/* All zero, it is closed. */
struct qp_paths {
	bool is_open;
	struct probes *probes;		/* NULL if they cannot run */
	char reason[PROBE_REASON_SIZE]; /* why not */
	struct id_map by_qp;
	/* Without probes: the peers of the QPs that the CM has connected, of one device. */
	struct id_map cm_peers;
	const struct device *cm_device;
	int cm_error;
};

/* From now on, each QP that this process lists has its path kept. */
void qp_paths_open(struct qp_paths *paths);
void qp_paths_close(struct qp_paths *paths);

/* Empties the probes' ring into by_qp. */
void qp_paths_read(struct qp_paths *paths);

/* For a path that has become known in another way. */
void qp_paths_add(struct qp_paths *paths, const struct qp_path *path);

/* NULL if the probes have not seen it. */
const struct qp_path *qp_paths_find(struct qp_paths *paths, const struct device *device,
				    uint32_t qpn);

/* The same after listing just that QP. */
const struct qp_path *qp_paths_query(struct qp_paths *paths, const struct device *device,
				     uint32_t qpn);

struct cm_peer {
	struct mad_address address;
	bool is_disconnected;
};

/* NULL if no CM ID has that QP. */
const struct cm_peer *qp_paths_ask_cm(struct qp_paths *paths, const struct device *device,
				      uint32_t qpn);

/* Call when the device list has been read again. */
void qp_paths_forget_cm(struct qp_paths *paths);

#endif
