/* SPDX-License-Identifier: GPL-2.0-only */
/* Which devices and ports a command is about, and visiting each of them. */
#ifndef TABLE_SCOPE_H
#define TABLE_SCOPE_H

#include "cli/args.h"
#include "kernel/device.h"

/* All zero, it is every device and port. */
struct scope {
	const char *word; /* as typed; NULL for every device */
	size_t name_length;
	uint32_t port; /* 0 for every port */
	bool portless_only;
};

enum link_form {
	LINK_ANY,      /* DEV, DEV/, DEV/PORT or DEV/- */
	LINK_PORTS,    /* the same but for DEV/- */
	LINK_ONE_PORT, /* DEV/PORT */
};

/* Offers the devices or the links, if the next word is being completed. */
void scope_offer(const struct args *args, bool with_ports);

int scope_parse_device(struct scope *scope, struct args *args);
int scope_parse_link(struct scope *scope, struct args *args, enum link_form form);

/* The device that a scope with a word names, or NULL. */
const struct device *scope_find(const struct scope *scope, const struct devices *devices);

/* The same, but it checks the port too, and says what is wrong. */
const struct device *scope_resolve(const struct scope *scope, const struct devices *devices);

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

bool scope_has_port(const struct scope *scope, uint32_t port);

struct nlmsghdr *target_request(const struct target *target, unsigned int command);

/* True if the device went away under a command that did not name it, which is no failure. */
bool target_vanished(const struct target *target, int err);

/* nldev_fail() with "@action DEV[/PORT]", but silently 0 if the target vanished. */
int target_fail(const struct target *target, int err, const struct name *cures, const char *action);

#endif
