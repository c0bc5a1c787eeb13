/* SPDX-License-Identifier: GPL-2.0-only */
/* The commands of rdma statistic. Each reads the words that follow its keywords. */
#ifndef STATISTIC_STATISTIC_H
#define STATISTIC_STATISTIC_H

#include "cli/args.h"
#include "table/listing.h"

extern const struct listing_kind mr_counter_listing, qp_counter_listing;

int counters_show_ports(const struct scope *scope);

/* For a port whose counters could not be read: a port that has none fails only if named. */
int counters_fail(const struct target *target, int err, const char *action);

int optional_show_enabled(const struct scope *scope);
int optional_show_supported(const struct scope *scope);

/* Says what is still to do for bytes per process, on ports that are now in auto mode. */
void hint_for_bytes(const struct target *targets, size_t count, bool is_by_pid);

/* As a command takes it. The text is the caller's to free. */
char *pid_list(const struct number_set *pids);

/* The word "optional-counters" has been read. */
int optional_change(const struct scope *scope, struct args *args, bool enable);

struct qp_mode {
	uint32_t criteria; /* 0 is off */
	bool optional_counters;
};

/* These two return 0 or a negative errno. */
int qp_mode_read(const struct target *target, struct qp_mode *mode);
int qp_mode_write(const struct target *target, const struct qp_mode *mode);

int qp_mode_show(const struct scope *scope);
bool qp_mode_is_auto(const struct target *target);

/* iproute2's "auto ..." and our "mode ...". */
int qp_mode_set_auto(const struct scope *scope, struct args *args);
int qp_mode_set(const struct scope *scope, struct args *args);

struct binding {
	uint64_t qp, counter; /* either may be NOT_GIVEN */
	bool undo;
};

#define IN_AUTO_MODE "The port is in auto mode; 'statistic qp set mode off' ends that."

/* Says why the kernel refused it, and returns -1. */
int binding_fail(const struct target *target, const struct binding *binding, int err);

/* Without a link, the word "pid" has been read. */
int qp_rebind(const struct scope *scope, struct args *args, bool undo);

/* Adds the device if its DEVX QPs cannot be bound. Returns 0 or a negative errno. */
int devx_note_unbindable(const struct device *device, struct word_list *devices);
void devx_warn_of_auto_mode(const struct word_list *devices);

/* Says so if one of them has such QPs, or may have. */
int devx_warn_of_processes(const struct scope *scope, const struct number_set *pids);

#define CANNOT_BIND_DEVX \
	"this kernel cannot bind DEVX QPs, which UCX and most MPI jobs use, to counters"

int watch_command(struct args *args);
int export_command(struct args *args);

/* For the keyword "counters", whose member is a struct selection. */
int parse_counters(void *member, struct args *args);

#endif
