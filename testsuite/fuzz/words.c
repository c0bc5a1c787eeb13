// SPDX-License-Identifier: GPL-2.0-only
/* The command line, which is the input's first line; the rest is the file "input", for -b. */
#include <stdlib.h>
#include <string.h>

#include "harness.h"

#define MAX_WORDS 64

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const uint8_t *newline = memchr(data, '\n', size);
	size_t length = newline ? (size_t)(newline - data) : size;
	char *line = strndup((const char *)data, length), *rest = line;
	char *argv[MAX_WORDS + 1] = { "rdma" }, *words[MAX_WORDS];
	int argc = 1, status;

	/* Each by itself, so that reading past one's end shows. */
	for (; rest && argc < MAX_WORDS; argc++)
		argv[argc] = words[argc] = strdup(strsep(&rest, " "));
	input_file = (struct bytes){ data + length, size - length };
	/* Completion ends the process by design. */
	if (argc < 2 || strcmp(argv[1], "--complete") != 0)
		free(run_words(argc, argv, &status));
	while (--argc)
		free(words[argc]);
	free(line);
	return 0;
}
