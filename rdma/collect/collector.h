/* SPDX-License-Identifier: GPL-2.0-only */
/* What watches the kernel: it says whether it can run, and hands over events. */
#ifndef COLLECT_COLLECTOR_H
#define COLLECT_COLLECTOR_H

#include "event/event.h"
#include "kernel/uevents.h"

/* The types of event that another collector or a command looks for. */
#define EVENT_REGISTER "[REGISTER]"
#define EVENT_UNREGISTER "[UNREGISTER]"
#define EVENT_RENAME "[RENAME]"
#define EVENT_PORT_UP "[PORT_UP]"
#define EVENT_PORT_DOWN "[PORT_DOWN]"
#define EVENT_DEVICE_FATAL "[DEVICE_FATAL]"
#define EVENT_LOST "[LOST]" /* what collectors have dropped, in a stream that polls */

#define COLLECTOR_REASON_SIZE 704
#define COLLECTOR_CANNOT_RUN 1

/* A collector's state begins with this, and is the @self of its functions. */
struct collector {
	const struct collector_type *type;
	struct stream *stream;
	void *options;	    /* its own kind of them, or NULL */
	const char *method; /* as in "via bpf" */
	bool is_optional;   /* it was not asked for by name */
	bool is_hidden;	    /* it runs only for another */
};

/* Only start() is needed. A function that returns -1 has said why, and ends the stream. */
struct collector_type {
	const char *watches; /* as in "Cannot watch the kernel's clients" */
	size_t state_size;
	/* Others that start first if they can. observe() gets their events before the view does. */
	const struct collector_type *needs[2];
	void (*observe)(void *self, const struct event *event);

	/* Returns 0, after which nothing is missed; -1; or COLLECTOR_CANNOT_RUN, with @reason. */
	int (*start)(void *self, char reason[COLLECTOR_REASON_SIZE]);
	/* Whenever the stream wakes, as it does for the descriptors that its loop watches. */
	int (*read)(void *self);
	/* Once a second, and soon after news. */
	int (*poll)(void *self);
	int (*take_uevent)(void *self, const struct uevent *uevent);
	/* Lets no more in. One more read follows, for what waits. */
	void (*stop)(void *self);
	uint64_t (*dropped)(void *self);
	/* Also after a start that has failed. */
	void (*close)(void *self);
};

void collector_emit(const struct collector *collector, const struct event *event);

#endif
