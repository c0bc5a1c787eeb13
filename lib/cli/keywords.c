// SPDX-License-Identifier: GPL-2.0-only
#include "cli/keywords.h"
#include "cli/number.h"
#include "cli/quantity.h"
#include "print/diag.h"

static int read_value(struct args *args, const struct keyword *keyword, void *member)
{
	const char *word = keyword->what ? args_value(args, keyword->what) : "";

	switch (keyword->type) {
	case KEYWORD_FLAG:
		*(bool *)member = true;
		return 0;
	case KEYWORD_WORD:
		*(const char **)member = word;
		return word ? 0 : -1;
	case KEYWORD_NUMBERS:
		return word ? number_set_parse(member, word, keyword->name, keyword->max) : -1;
	case KEYWORD_NUMBER:
		return args_number(args, keyword->name, keyword->min, keyword->max ?: UINT64_MAX,
				   member);
	case KEYWORD_NANOSECONDS:
		return args_seconds(args, keyword->name, member);
	case KEYWORD_BYTES:
		return args_bytes(args, keyword->name, keyword->min, member);
	default:
		return keyword->parse(member, args);
	}
}

int args_read_keywords(struct args *args, const struct keyword *keywords, size_t count,
		       void *settings)
{
	for (uint64_t given = 0; args->count;) {
		int row = args_choose_row(args, "parameter", ABBREVIATED, keywords, count,
					  sizeof(*keywords));

		if (row >= 0 && given >> row & 1)
			return fail("'%s' is given twice; give it once.", keywords[row].name);
		if (row < 0 ||
		    read_value(args, &keywords[row], (char *)settings + keywords[row].offset))
			return -1;
		given |= 1ULL << row;
	}
	return 0;
}
