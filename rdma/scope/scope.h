/* SPDX-License-Identifier: GPL-2.0-only */
/* Which devices and ports a command is about, and visiting each of them. */
#ifndef SCOPE_SCOPE_H
#define SCOPE_SCOPE_H

#include "scope/failure.h"

struct scope {
	struct kernel *kernel;
	const char *word; /* as typed; NULL for every device */
	size_t name_length;
	uint32_t port; /* 0 for every port */
	bool portless_only;
};

/* devices_read(), which says why if it fails. */
int devices_load(struct kernel *kernel);

/* The device that a scope with a word names. NULL, after saying why, if it or its port is absent. */
const struct device *scope_resolve(const struct scope *scope);
/* The same later on: the one that had @index, through a rename, or else a new one of its name. */
const struct device *scope_follow(const struct scope *scope, uint32_t index);

struct target {
	const struct scope *scope;
	const struct device *device;
	uint32_t port; /* 0 when visiting devices */
	void *context;
};

/* A visit that fails does not stop the others, unless it returns this. */
#define VISIT_GIVE_UP (-2)

typedef int visitor(const struct target *target);

/* Each of these is a whole command's output: with -j, one array. */
int scope_each_device(const struct scope *scope, visitor *visit, void *context);
int scope_each_port(const struct scope *scope, visitor *visit, void *context);

/* For a command that gathers before it prints. */
int scope_visit_devices(const struct scope *scope, visitor *visit, void *context);
int scope_visit_ports(const struct scope *scope, visitor *visit, void *context);

bool scope_has_port(const struct scope *scope, uint32_t port);
bool scope_has_link(const struct scope *scope, const char *name, uint32_t port);

struct nlmsghdr *target_request(const struct target *target, unsigned int command);
/*
 * nldev_fail() with "@action DEV[/PORT]". If the device went away under a command
 * that did not name it, that is no failure, and the result is 0.
 */
int target_fail(const struct target *target, int err, const struct name *cures, const char *action);

#endif
