/* SPDX-License-Identifier: GPL-2.0-only */
/* What a sample could not read. */
#ifndef COUNTERS_LAPSES_H
#define COUNTERS_LAPSES_H

#include <errno.h>

#include "kernel/device.h"

struct lapse {
	char device[DEVICE_NAME_SIZE];
	const char *netns;
	const char *part; /* of a device, for export; NULL if a port's own metrics mark it */
	char text[256];
};

struct lapses {
	struct lapse *now, *before; /* in this sample, and in the last */
	size_t now_count, before_count;
	bool is_quiet; /* a screen shows them instead */
	bool had_any;
};

/* In place of an errno, which no read of sysfs gives. */
#define HIDDEN_BY_NAMESPACE (-EXDEV)

const char *lapse_cause(int err);

void lapses_begin_sample(struct lapses *lapses);

/* Says "Cannot read ..." unless the last sample had it too. @what ends with "of". */
void lapses_add(struct lapses *lapses, const struct device *device, uint32_t port, const char *part,
		const char *what, int err);

/* Returns -1 if there was any. */
int lapses_end(struct lapses *lapses);

/* A read that failed is tried again after 1, 2, 4 and up to 64 samples: each try can cost a line in the kernel's log. */
struct retry {
	int err; /* 0 while reads work */
	unsigned int wait, left;
};

bool retry_is_due(struct retry *retry);
void retry_note(struct retry *retry, int err);

#endif
