/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the shim's pretend kernel answers. The rules are words:
 *
 *   on COMMAND [dump] [once] [ATTRIBUTE]...   the first rule whose attributes are
 *                                             all in the request answers it
 *   reply [ATTRIBUTE]...                      one message
 *   error ERRNO [reason TEXT]                 how the request ends, if not well
 *
 * An ATTRIBUTE is NAME=VALUE, of the schema's kind; NAME:=BYTES, as they are; or
 * NAME{ ATTRIBUTE... }. Names drop their RDMA_NLDEV_ prefixes, and may be
 * numbers. Text may hold \xNN. The replies of "on MONITOR" go to a subscriber,
 * and then its socket ends. '#' starts a comment.
 */
#ifndef SHIM_RULES_H
#define SHIM_RULES_H

#include <libmnl/libmnl.h>
#include <stdbool.h>
#include <stdio.h>

#define MAX_REPLIES 16

struct rule {
	struct nlmsghdr *pattern;
	bool once, used;
	struct nlmsghdr *replies[MAX_REPLIES];
	int reply_count;
	int error;
	const char *reason;
};

/* From $SHIM_RULES. NULL if no rule fits. */
struct rule *rules_match(const struct nlmsghdr *request);

/* One line, in the rules' words, with the attributes in order of type. */
void rules_describe(FILE *log, const struct nlmsghdr *request);

#endif
