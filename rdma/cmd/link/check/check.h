/* SPDX-License-Identifier: GPL-2.0-only */
/* rdma link check: the checks, and what they report to. */
#ifndef LINK_CHECK_H
#define LINK_CHECK_H

#include "cli/args.h"
#include "kernel/port.h"
#include "scope/scope.h"
#include "sys/loop.h"

int link_check(struct args *args);

enum level {
	LEVEL_OK,
	LEVEL_UNCHECKED,
	LEVEL_WARNING,
	LEVEL_FAIL,
};

struct finding {
	const char *check;
	enum level level;
	char cause[256], cure[256];
	bool is_news;  /* shown without -v, though all is well */
	int gid_index; /* or -1 */
};

/* Of one port. */
struct report {
	char device_name[DEVICE_NAME_SIZE];
	uint32_t device_index, port;
	struct finding *findings;
	size_t count;
};

struct subject {
	const struct device *device;
	const struct port *port;
	struct report *report;
	const char *check; /* that is running */
};

/* The result is valid until the next finding. */
struct finding *found(const struct subject *subject, enum level level, const char *cause, ...)
	__printf(3, 4);
void cure(struct finding *finding, const char *format, ...) __printf(2, 3);

bool report_fails(const struct report *report);
void report_print(const struct report *report);

static inline bool speaks(const struct subject *subject, const char *protocol)
{
	return !strcmp(subject->device->protocol, protocol);
}

typedef void port_check(const struct subject *subject);
port_check check_state;		       /* state.c */
port_check check_sa;		       /* sa.c */
port_check check_gid;		       /* gid.c */
port_check check_verbs, check_rdma_cm; /* access.c */
port_check check_encryption;	       /* encryption.c */
port_check check_speed, check_pcie;    /* speed.c */

/* errors.c: watches all the ports at once. */
void check_errors(struct loop *loop, const struct scope *scope, struct report *reports,
		  size_t count);

#endif
