// SPDX-License-Identifier: GPL-2.0-only
/* Capture files. What is read, written and read again must be the same records. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *first, *second;
	int status;

	input_file = (struct bytes){ data, size };
	first = run_line(&status, "-rv snoop mad read " INPUT_FILE);
	if (*first) {
		free(run_line(&status, "snoop mad read " INPUT_FILE " write " SCRATCH_FILE));
		second = run_line(&status, "-rv snoop mad read " SCRATCH_FILE);
		if (status || strcmp(first, second) != 0) {
			dprintf(STDOUT_FILENO, "read:\n%s\nread back:\n%s\n", first, second);
			abort();
		}
		free(second);
	}
	free(first);
	free(run_line(&status, "-v snoop mad top summary since 1 read " INPUT_FILE));
	return 0;
}
