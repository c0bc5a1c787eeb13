/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reading a command word by word. A keyword may be cut to any prefix, and the
 * first one in a table wins, so new keywords go last.
 */
#ifndef CLI_ARGS_H
#define CLI_ARGS_H

#include "base/util.h"

struct args {
	char **words;
	size_t count;
	void *context; /* the program's, for every command */
};

struct command {
	const char *name;
	int (*run)(struct args *args);
};

bool abbreviates(const char *word, const char *keyword);

/* The next word, or NULL at the end. */
const char *args_peek(const struct args *args);
const char *args_next(struct args *args);

/* Whether the next word is being completed; see completion.h. */
bool args_wants_offers(const struct args *args);

/* Consumes the next word if it is @keyword. */
bool args_accept(struct args *args, const char *keyword);

/* The rest report what is wrong and return -1, or NULL. */

int args_expect(struct args *args, const char *keyword);
int args_end(const struct args *args);

/* The next word, whatever it is. @what reads like "a device name". */
const char *args_value(struct args *args, const char *what);
int args_number(struct args *args, const char *what, uint64_t min, uint64_t max, uint64_t *number);

/* Returns 1 for on and 0 for off, neither abbreviated. */
int args_on_off(struct args *args, const char *what);

enum spelling {
	ABBREVIATED,
	IN_FULL,
	ANY_CASE,
};

/*
 * Consumes one of the names that begin the rows of a table, and returns its
 * index. @what reads like "dev command".
 */
int args_choose_row(struct args *args, const char *what, enum spelling spelling, const void *table,
		    size_t rows, size_t row_size);

#define args_choose(args, what, spelling, table) \
	args_choose_row(args, what, spelling, table, ARRAY_SIZE(table), sizeof((table)[0]))

/* Runs the command that the next word names or, with no word left, @fallback if there is one. */
int args_run(struct args *args, const char *what, const struct command *commands, size_t count,
	     int (*fallback)(struct args *args));

#define args_dispatch(args, what, commands, fallback) \
	args_run(args, what, commands, ARRAY_SIZE(commands), fallback)

#endif
