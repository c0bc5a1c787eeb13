// SPDX-License-Identifier: GPL-2.0-only
#include <getopt.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness.h"
#include "world.h"

int rdma_main(int argc, char **argv);

char *run_words(int argc, char **argv, int *status)
{
	char *text;
	size_t size;

	/* Only this makes getopt forget a bundle that it was in the middle of. */
	optind = 0;
	(void)getopt(1, (char *[]){ argv[0], NULL }, "-");

	world_output = open_memstream(&text, &size);
	*status = rdma_main(argc, argv);
	fclose(world_output);
	return text;
}

/* Jansson also refuses what is not UTF-8, and a key that would hide another. */
static void check_json(const char *text)
{
	const size_t flags = JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL |
			     JSON_REJECT_DUPLICATES;
	const char *end = text + strlen(text);
	json_error_t error;

	while (*(text += strspn(text, "\n"))) {
		json_t *document = json_loadb(text, end - text, flags, &error);

		if (!document) {
			dprintf(STDOUT_FILENO, "not JSON: %s: %.2000s\n", error.text, text);
			abort();
		}
		json_decref(document);
		text += error.position;
	}
}

char *run_line(int *status, const char *format, ...)
{
	char line[256] = "rdma ", *argv[32], *rest, *text;
	va_list values;
	int argc = 0;

	va_start(values, format);
	vsnprintf(line + strlen(line), sizeof(line) - strlen(line), format, values);
	va_end(values);
	for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
		argv[argc++] = word;
	argv[argc] = NULL;

	text = run_words(argc, argv, status);
	if (!strncmp(argv[1], "-j", 2))
		check_json(text);
	else if (strchr(text, '\033') || strchr(text, '\r'))
		abort();
	return text;
}

const char *some_options(unsigned int choice)
{
	static const char *const options[] = { "-c=never", "-dd", "-jdd", "-jp",
					       "-r",	   "-jr", "-od",  "-j" };

	return options[choice % ARRAY_SIZE(options)];
}
