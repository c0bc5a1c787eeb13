// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "cli/completion.h"
#include "print/output.h"

/* A name from a driver must not reach the command line as shell syntax. */
#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./"

static const char *partial;
static char offers[OUTPUT_BUFFER_SIZE], *offers_end = offers;

void completion_begin(const char *word)
{
	partial = word;
	close(STDERR_FILENO);
	open("/dev/null", O_WRONLY);
}

bool is_being_completed(const char *word)
{
	return word && word == partial;
}

void completion_offer(const char *candidate)
{
	size_t length = strlen(candidate);

	if (strncasecmp(candidate, partial, strlen(partial)) != 0 ||
	    candidate[strspn(candidate, PLAIN)] ||
	    length + 2 > (size_t)(offers + sizeof(offers) - offers_end))
		return;
	offers_end = stpcpy(stpcpy(offers_end, candidate), "\n");
}

void completion_end(void)
{
	/* Usage text, if the line asks for help. */
	out_discard();
	out_string(offers);
	_exit(out_flush() ? EXIT_FAILURE : EXIT_SUCCESS);
}
