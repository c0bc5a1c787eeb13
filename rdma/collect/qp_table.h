/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The QPs of the node, with their owners and paths. The verbs that make, connect and end them
 * keep it up to date, and listings add those that no probe has seen. No I/O.
 */
#ifndef COLLECT_QP_TABLE_H
#define COLLECT_QP_TABLE_H

#include "collect/callers.h"
#include "kernel/objects.h"
#include "probe/bpf/qp_path.h"

#define QP_TABLE_MAX 262144

/* For QPs whose device is in another namespace, or had gone. */
#define NO_DEVICE UINT32_MAX

/* An open device or, for QPs that a listing has found, a process or a module. */
struct qp_owner {
	struct caller caller;
	uint64_t key;
	uint32_t device_index;
	uint16_t devx_user;
	bool is_open; /* the probes know its QPs' handles */
	bool follows_unused_qp;
	bool has_exited;
	uint64_t
		exited_ns; /* if it was killed or has exited with 0, and so gave no sign of a failure */
	size_t qp_count;
	struct id_map by_handle;
	/* Of handles that are not known: the last end, and how many were moved to ERR and still exist. */
	uint64_t teardown_ns;
	uint32_t moved_to_error;
};

/* Times are by the monotonic clock, and 0 for never. */
struct tracked_qp {
	struct qp_owner *owner;
	struct qp_path path; /* with its number and device */
	uint32_t handle;
	uint16_t devx_user;
	uint8_t type, subtype, state, port; /* the state that was asked for, if it has a handle */
	bool has_handle, has_path, was_ready;
	bool is_gone;
	uint64_t ended_ns; /* when its owner took it out of use */

	/* What has been seen of its health. */
	uint64_t seen_ns, failed_ns;
	uint64_t waiting_since_ns,
		waiting_ns;    /* first and last seen waiting for an answer at this PSN */
	uint64_t not_ready_ns; /* when its peer was last seen to have no receive request */
	uint64_t missing_ns;   /* the kernel had lost it, and the call that says why was unread */
	uint32_t psn;
	bool has_psn, is_failure_certain, is_stalled, has_resumed;
	bool is_settled;    /* its failure has been reported, or is older than the monitor */
	bool shows_waiting; /* it would be seen to wait */
	bool is_unreadable;
	bool is_uncounted; /* it names no set of counters, as those of UCX before 1.14 do not */
};

struct qp_list {
	struct tracked_qp **qps;
	size_t count;
	struct id_map by_number; /* the last that has had each */
};

/* All zero, it is empty. */
struct qp_table {
	struct id_map lists, owners, by_address;
	struct id_map adapters; /* by the address of an mlx5 device, its index plus 1 */
	size_t count, gone_count;
	uint64_t read_ns; /* the calls before this have been read */
	uint64_t refused; /* for want of room */
	bool has_news;	  /* of an end or a failure */
	bool is_followed; /* by probes */
	bool is_watched;  /* and swept, by a collector */
};

static inline bool qp_is_in_use(const struct tracked_qp *qp)
{
	return qp->was_ready && !qp->ended_ns;
}

/* A listing names no process for one whose thread has ended, but then no module either. */
static inline bool qp_is_of_program(const struct tracked_qp *qp)
{
	return qp->owner->caller.pid || !*qp->owner->caller.comm;
}

/* Whether it sends again what gets no answer. */
bool qp_is_reliable(const struct tracked_qp *qp);

/* Any owner that had the file's address before has closed it. */
struct qp_owner *qp_table_open(struct qp_table *table, uint64_t file, const struct caller *caller,
			       uint32_t device_index, uint64_t now_ns);
void qp_table_close(struct qp_table *table, struct qp_owner *owner, uint64_t time_ns);
struct qp_owner *qp_table_find_file(const struct qp_table *table, uint64_t file);

/* The owner of the listed QPs of a process or, for pid 0, of a module. */
struct qp_owner *qp_table_listed_owner(struct qp_table *table, const struct caller *caller);
struct qp_owner *qp_table_find_process(const struct qp_table *table, uint32_t pid);

/* Any other QP that had the number is gone. NULL if there is no room. */
struct tracked_qp *qp_table_add(struct qp_table *table, struct qp_owner *owner,
				uint32_t device_index, uint32_t number);
void qp_table_set_handle(struct tracked_qp *qp, uint32_t handle);
void qp_table_set_address(struct qp_table *table, struct tracked_qp *qp, uint64_t address);

/* A QP that has ended may still be named by a verb. One that is removed stays until the sweep. */
void qp_table_end(struct qp_table *table, struct tracked_qp *qp, uint64_t time_ns);
void qp_table_remove(struct qp_table *table, struct tracked_qp *qp, uint64_t time_ns);

/* Never NULL. */
const struct qp_list *qp_table_list(const struct qp_table *table, uint32_t device_index);

#define for_each_qp(qp, list)                                        \
	for (size_t qp##_at = 0; qp##_at < (list)->count; qp##_at++) \
		for (struct tracked_qp * (qp) = (list)->qps[qp##_at]; (qp); (qp) = NULL)

/* Frees those that are gone, and had ended before then. */
void qp_table_sweep(struct qp_table *table, uint64_t before_ns);
void qp_table_free(struct qp_table *table);

#endif
