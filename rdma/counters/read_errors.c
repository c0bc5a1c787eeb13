// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "counters/read_errors.h"
#include "kernel/netns_mode.h"
#include "print/diag.h"

#define LONGEST_WAIT 64

const char *read_error_cause(int err)
{
	return err == IN_OTHER_NAMESPACE ? "sysfs shows them only in the host's network namespace" :
					   strerror(-err);
}

void read_errors_begin_sample(struct read_errors *errors)
{
	free(errors->before);
	errors->before = errors->now;
	errors->before_count = errors->now_count;
	errors->now = NULL;
	errors->now_count = 0;
}

void read_errors_add(struct read_errors *errors, const struct device *device, uint32_t port,
		     const char *part, const char *what, int err)
{
	bool is_said = errors->is_quiet;
	struct read_error *error;

	if (!err || (err == -EINVAL && device_is_gone(device)))
		return;
	error = append(errors->now, errors->now_count);
	error->part = part;
	error->netns = device->kernel->netns;
	snprintf(error->device, sizeof(error->device), "%s", device->name);
	snprintf(error->text, sizeof(error->text), "Cannot read %s %s%s%.0u: %s.", what,
		 device->name, port ? "/" : "", port, read_error_cause(err));
	for (size_t i = 0; i < errors->before_count; i++)
		is_said |= !strcmp(errors->before[i].text, error->text);
	if (!is_said)
		notice("%s", error->text);
	errors->had_any = true;
}

int read_errors_end(struct read_errors *errors)
{
	if (errors->is_quiet && errors->had_any)
		notice("%s", errors->now_count ? errors->now[0].text :
						 "Some counters could not be read for a while.");
	free(errors->before);
	free(errors->now);
	return errors->had_any ? -1 : 0;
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
