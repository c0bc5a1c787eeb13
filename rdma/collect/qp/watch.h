/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parts of the collector share. Times are by the monotonic clock, and 0 for never. */
#ifndef COLLECT_QP_WATCH_H
#define COLLECT_QP_WATCH_H

#include "collect/stream.h"
#include "kernel/devx.h"

/* How long a QP retries before that is a stall. */
#define STALL_NS (10 * NS_PER_SECOND)

/* A call that has moved a QP to ERR has returned, and been read, this long after. */
#define SETTLING_NS (9 * NS_PER_SECOND / 10)

enum fate {
	FATE_FAILED,
	FATE_STALLED,
	FATE_RESUMED,
	FATE_DEVICE_FAILED,
	FATE_DEVICE_GONE,
};

struct watched_port {
	uint64_t down_ns, up_ns;
	uint64_t errors_seen, retries_seen, deaths_seen, unknowns_seen; /* sums of counters */
	uint64_t troubled_ns; /* when any of them last rose */
	uint64_t retrying_since_ns, retried_ns;
	uint64_t progress_ns; /* of any of its QPs */
	bool has_told_of_stall;
	/* QPs that a counter says have failed after that time, and that have not been named. */
	uint64_t deaths, deaths_since_ns;
	uint64_t listed_deaths; /* those of them that the last listing has come after */
};

struct watched_device {
	struct qp_collector *watch;
	struct event_link link;
	const struct device *device; /* during a poll; NULL once it has gone */
	enum devx_support devx;
	bool is_rxe;
	bool has_failed;
	uint64_t lost_ns;	   /* when we heard that it has failed or is going */
	bool is_stale, is_urgent;  /* it needs a listing */
	uint64_t listed_sample_ns; /* the last sample before the last whole listing */
	uint64_t listed_ns, next_urgent_ns, next_idle_ns;
	/* How many more QPs its summary has than the table: after the last listing, and at the last poll. */
	int64_t usual_surplus, surplus;
	size_t turn, uncounted_turn;
	uint32_t port_count;
	struct watched_port ports[]; /* the first is for QPs that have none */
};

struct qp_collector {
	struct collector base;
	struct qp_table *table;
	struct id_map devices;
	size_t turn;
	/* How many QPs may be asked about now. A listing can leave a debt. */
	double allowance;
	uint64_t poll_ns, last_poll_ns, polled_ns, sample_ns;
	bool is_thorough, has_started, is_busy;
	bool has_told_of_firmware, has_told_of_foreign;
};

/* Of an ERR that was seen before this, it is known whether the owner had asked for it. */
static inline uint64_t settled_ns(const struct qp_collector *watch)
{
	return (watch->table->is_followed ? watch->table->read_ns : watch->poll_ns) - SETTLING_NS;
}

static inline const struct qp_list *qps_of(const struct watched_device *watched)
{
	return qp_table_list(watched->watch->table, watched->link.index);
}

static inline struct watched_port *port_of(struct watched_device *watched,
					   const struct tracked_qp *qp)
{
	return &watched->ports[qp->port <= watched->port_count ? qp->port : 0];
}

static inline const struct counter_set *counters_of(const struct watched_device *watched,
						    uint32_t port)
{
	return rises_of(&watched->watch->base.stream->rises, watched->link.index, port);
}

/* How long it sends again what gets no answer, on an adapter. */
static inline uint64_t retrying_time_ns(const struct tracked_qp *qp)
{
	return (4096ULL << (qp->path.timeout & 31)) * (qp->path.retry_cnt + 1);
}

/* Whether no listing has it. */
static inline bool is_hidden(const struct watched_device *watched, const struct tracked_qp *qp)
{
	return watched->devx == DEVX_HIDDEN && qp->subtype;
}

#endif
