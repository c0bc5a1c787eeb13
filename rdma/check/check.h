/* SPDX-License-Identifier: GPL-2.0-only */
/* The checks of a node, and what they find. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "kernel/port.h"
#include "scope/scope.h"
#include "sys/loop.h"

/* In the order in which they run. Each is the struct check NAME_check, in NAME.c. */
/* clang-format off */
#define CHECKS(each)     \
	each(state)      \
	each(sa)         \
	each(gid)        \
	each(verbs)      \
	each(memory)     \
	each(rdma_cm)    \
	each(speed)      \
	each(pcie)       \
	each(encryption) \
	each(errors)
/* clang-format on */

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

struct checked_port {
	const struct device *device;
	const struct port *port;
	struct report *report;
	const char *check; /* the name of the one that is running */
};

struct checked_node {
	const struct scope *scope;
	struct loop *loop; /* to sleep in */
	struct report *reports;
	size_t count;
	const char *check;
};

struct check {
	/* It has one of these. A port's may run again and again, while the command waits. */
	void (*of_port)(const struct checked_port *checked);
	void (*of_node)(const struct checked_node *node);
	bool needs_link; /* on a port that is down it would only repeat that */
};

#define DECLARE_CHECK(name) extern const struct check name##_check;
CHECKS(DECLARE_CHECK)

/* For checks. The result is valid until the next finding. */
struct finding *found(const struct checked_port *checked, enum level level, const char *cause, ...)
	__printf(3, 4);
void cure(struct finding *finding, const char *format, ...) __printf(2, 3);
/* Whether /dev/infiniband/@name is that device, and opens. If not, it adds the finding. */
bool node_opens(const struct checked_port *checked, const char *name, dev_t number);

static inline bool speaks(const struct checked_port *checked, const char *protocol)
{
	return !strcmp(checked->device->protocol, protocol);
}

/* Makes a new report for each port of the scope that jobs use. */
int check_ports(struct checked_node *node);
/* Adds the findings about all ports together. */
void check_node(struct checked_node *node);
size_t count_failing_ports(const struct checked_node *node);
void free_reports(struct checked_node *node);

#endif
