/* SPDX-License-Identifier: GPL-2.0-only */
/* The words of link check. */
#ifndef CMD_LINK_CHECK_WORDS_H
#define CMD_LINK_CHECK_WORDS_H

#include "check/check.h"
#include "cli/args.h"

struct check_request {
	struct expectations expected;
	uint64_t wait_ns;
	char *link_words; /* which the links point into */
};

/* Free the request even if this fails. */
int check_request_parse(struct check_request *request, struct args *args);
void check_request_free(struct check_request *request);

#endif
