/* SPDX-License-Identifier: GPL-2.0-only */
/* Keywords that come in any order, each of which sets a member of a struct. */
#ifndef CLI_KEYWORDS_H
#define CLI_KEYWORDS_H

#include "cli/args.h"

struct keyword {
	const char *name;
	size_t offset;
	enum keyword_type {
		KEYWORD_OWN,	 /* parse() gets the member */
		KEYWORD_FLAG,	 /* bool */
		KEYWORD_WORD,	 /* const char * */
		KEYWORD_NUMBERS, /* struct number_set */
		KEYWORD_NUMBER,	 /* uint64_t, as are the rest */
		KEYWORD_NANOSECONDS,
		KEYWORD_BYTES,
	} type;
	const char *what; /* to ask for, if a word or numbers are missing */
	uint64_t min, max;
	int (*parse)(void *member, struct args *args);
};

#define KEYWORD(settings, word, member, ...)                          \
	{                                                             \
		word, offsetof(settings, member), .type = __VA_ARGS__ \
	}

/* Reads to the end. None may repeat. */
int args_read_keywords(struct args *args, const struct keyword *keywords, size_t count,
		       void *settings);
#define args_keywords(args, keywords, settings) \
	args_read_keywords(args, keywords, ARRAY_SIZE(keywords), settings)

#endif
