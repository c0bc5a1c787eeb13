/* SPDX-License-Identifier: GPL-2.0-only */
/* Which devices and ports a command is about, and visiting each of them. */
#ifndef TABLE_SCOPE_H
#define TABLE_SCOPE_H

#include "cli/args.h"
#include "kernel/device.h"

struct scope {
	struct kernel *kernel;
	const char *word; /* as typed; NULL for every device */
	size_t name_length;
	uint32_t port; /* 0 for every port */
	bool portless_only;
};

/* Every device and port. */
#define SCOPE_ALL(args) ((struct scope){ .kernel = (args)->context })

/* devices_read(), which says why if it fails. */
int devices_load(struct kernel *kernel);

enum link_form {
	LINK_ANY,   /* DEV, DEV/, DEV/PORT or DEV/- */
	LINK_PORTS, /* the same but for DEV/- */
};

/* Offers the devices or the links, if the next word is being completed. */
void scope_offer(const struct args *args, bool with_ports);

int scope_parse_device(struct scope *scope, struct args *args);
int scope_parse_link(struct scope *scope, struct args *args, enum link_form form);

/* The device that a scope with a word names. NULL, after saying why, if it or its port is absent. */
const struct device *scope_resolve(const struct scope *scope);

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

struct nlmsghdr *target_request(const struct target *target, unsigned int command);

#endif
