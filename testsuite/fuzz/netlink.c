// SPDX-License-Identifier: GPL-2.0-only
/* The kernel's replies. The first two bytes choose a line of 'commands', and its options. */
#include <stdlib.h>

#include "harness.h"

static const char *const commands[] = {
#include "fuzz-commands.h"
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int status;

	if (size < 4)
		return 0;
	kernel_tape = (struct bytes){ data + 4, size - 4 };
	free(run_line(&status, "%s %s", some_options(data[1]),
		      commands[data[0] % ARRAY_SIZE(commands)]));
	return 0;
}
