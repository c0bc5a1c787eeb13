// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "counters/lapses.h"
#include "out/diag.h"

#define LONGEST_WAIT 64

const char *lapse_cause(int err)
{
	return err == HIDDEN_BY_NAMESPACE ?
		       "sysfs shows them only in the host's network namespace" :
		       strerror(-err);
}

void lapses_begin_sample(struct lapses *lapses)
{
	free(lapses->before);
	lapses->before = lapses->now;
	lapses->before_count = lapses->now_count;
	lapses->now = NULL;
	lapses->now_count = 0;
}

void lapses_add(struct lapses *lapses, const struct device *device, uint32_t port, const char *part,
		const char *what, int err)
{
	struct lapse *lapse = append(lapses->now, lapses->now_count);
	bool is_said = lapses->is_quiet;

	lapse->part = part;
	lapse->netns = device->kernel->netns;
	snprintf(lapse->device, sizeof(lapse->device), "%s", device->name);
	snprintf(lapse->text, sizeof(lapse->text), "Cannot read %s %s%s%.0u: %s.", what,
		 device->name, port ? "/" : "", port, lapse_cause(err));
	for (size_t i = 0; i < lapses->before_count; i++)
		is_said |= !strcmp(lapses->before[i].text, lapse->text);
	if (!is_said)
		notice("%s", lapse->text);
	lapses->had_any = true;
}

int lapses_end(struct lapses *lapses)
{
	if (lapses->is_quiet && lapses->had_any)
		notice("%s", lapses->now_count ? lapses->now[0].text :
						 "Some counters could not be read for a while.");
	free(lapses->before);
	free(lapses->now);
	return lapses->had_any ? -1 : 0;
}

bool retry_is_due(struct retry *retry)
{
	return !retry->left || !--retry->left;
}

void retry_note(struct retry *retry, int err)
{
	retry->err = err;
	retry->wait = err ? MIN(2 * retry->wait ?: 1, LONGEST_WAIT) : 0;
	retry->left = retry->wait;
}
