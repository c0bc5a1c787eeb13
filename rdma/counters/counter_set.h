/* SPDX-License-Identifier: GPL-2.0-only */
/* The counters of one port, or of one set of QPs, from sample to sample. No I/O. */
#ifndef COUNTERS_COUNTER_SET_H
#define COUNTERS_COUNTER_SET_H

#include "counters/counter_names.h"
#include "counters/read_errors.h"
#include "sys/job.h"

#define COUNTER_NAME_SIZE 64

enum counter_origin {
	FROM_NETLINK,
	FROM_PORT_COUNTERS, /* these three are folders in sysfs */
	FROM_HW_COUNTERS,
	FROM_DEVICE_HW_COUNTERS,
	FROM_OTHERS, /* a remainder */
	FROM_ETHTOOL,
};

enum slow_side {
	SLOW_HOST = 1,
	SLOW_NETWORK = 2,
};

/* Of one or both. */
extern const char *const slow_side_names[];

struct counter {
	char name[COUNTER_NAME_SIZE];
	enum counter_origin origin;
	bool is_error, is_level, is_copy;
	enum slow_side congestion; /* 0 unless it counts that */
	bool is_wanted;
	bool is_lacking; /* sysfs says that the port has no such count */
	struct retry retry;
	bool is_stuck;
	bool has_value, had_value; /* in this sample, and in the one before */
	bool was_read;		   /* in any */
	uint64_t value;
	uint64_t fell_from; /* if it has fallen and not risen since, else 0 */
	bool has_rate;
	double rate;	 /* a second */
	uint64_t step;	 /* in the last interval, if that had a rate */
	uint64_t growth; /* since its first value, over samples that failed too */
	/* In the set of unbound QPs: the port's own value, and what bound counters have added to it. */
	uint64_t port_value, bound_value;
	void *history; /* the command's own; freed with the counter */
};

struct counter_set {
	uint32_t device_index, port;
	char device_name[DEVICE_NAME_SIZE];
	const char *netns; /* NULL for our own */
	bool is_qp;
	bool is_unbound; /* what the port counted beyond its QP counters */
	uint32_t cntn;
	uint32_t qp_type, thread; /* by which auto mode has made it, or 0 */
	bool starts_at_zero;	  /* it has been made since the last sample */
	uint32_t pid;		  /* 0 unless all its QPs are one process's */
	char comm[32], job[JOB_NAME_SIZE];
	uint64_t qps_hash;

	struct counter *counters;
	size_t count, next_guess;
	/* Made from the others. */
	struct counter traffic[TRAFFIC_KINDS], errors;

	uint64_t time_ns;
	uint64_t interval_ns; /* 0 in its first sample */
	bool is_present;
	struct retry driver_retry;
	bool needs_hw_counters; /* netlink does not give the driver's counters */
	bool has_listed_sysfs;
	bool skips_link_counters; /* in this sample; they keep their values */
	int sysfs_error;
	struct retry ethernet_retry;
	bool has_no_ethernet;
	bool lacks_netdev; /* in this namespace, though it is an adapter's RoCE port */
};

struct counter_set *counter_set_new(void);
void counter_set_free(struct counter_set *set);

/* NULL if absent. Adding one moves the others. */
struct counter *counter_set_find(struct counter_set *set, const char *name);
struct counter *counter_set_add(struct counter_set *set, const char *name);

/* Our own names too, which come first. */
struct counter *counter_set_find_any(struct counter_set *set, const char *name);

/* A sample is a beginning, a value for each counter that has one, and an end. */
void counter_set_begin(struct counter_set *set, uint64_t time_ns);
void counter_set_take(struct counter_set *set, struct counter *counter, uint64_t value);
/* Netlink's counters are all there, and sysfs's not yet: makes those that are remainders. */
void counter_set_derive(struct counter_set *set);
void counter_set_end(struct counter_set *set);

/* The sides whose counters of congestion have risen in the last interval. */
unsigned int counter_set_slow_sides(const struct counter_set *set);

#endif
