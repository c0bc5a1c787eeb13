// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <strings.h>

#include "base/names.h"
#include "cli/args.h"
#include "cli/completion.h"
#include "cli/number.h"
#include "print/diag.h"

bool abbreviates(const char *word, const char *keyword)
{
	return !strncmp(word, keyword, strlen(word));
}

const char *args_peek(const struct args *args)
{
	return args->count ? args->words[0] : NULL;
}

bool args_wants_offers(const struct args *args)
{
	return is_being_completed(args_peek(args));
}

const char *args_next(struct args *args)
{
	if (args_wants_offers(args))
		completion_end();
	if (!args->count)
		return NULL;
	args->count--;
	return *args->words++;
}

bool args_accept(struct args *args, const char *keyword)
{
	if (args_wants_offers(args)) {
		completion_offer(keyword);
		return false;
	}
	return args->count && abbreviates(args->words[0], keyword) && args_next(args);
}

int args_expect(struct args *args, const char *keyword)
{
	return args_choose_row(args, "parameter", ABBREVIATED, &keyword, 1, sizeof(keyword));
}

int args_end(const struct args *args)
{
	if (args->count)
		return fail("Unknown parameter '%s'. The command is complete without it.",
			    args->words[0]);
	return 0;
}

const char *args_value(struct args *args, const char *what)
{
	if (!args->count)
		notice("The command is incomplete: give %s.", what);
	return args_next(args);
}

int args_number(struct args *args, const char *what, uint64_t min, uint64_t max, uint64_t *number)
{
	if (!args->count)
		return fail("The command is incomplete: give a number for %s.", what);
	return number_parse(args_next(args), what, min, max, number);
}

int args_on_off(struct args *args, const char *what)
{
	static const char *const values[] = { "off", "on" };

	return args_choose(args, what, IN_FULL, values);
}

static bool spells(const char *word, const char *keyword, enum spelling spelling)
{
	if (spelling == ABBREVIATED)
		return abbreviates(word, keyword);
	return !(spelling == ANY_CASE ? strcasecmp : strcmp)(word, keyword);
}

static const char *row_name(const void *table, size_t row, size_t row_size)
{
	return *(const char *const *)((const char *)table + row * row_size);
}

int args_choose_row(struct args *args, const char *what, enum spelling spelling, const void *table,
		    size_t rows, size_t row_size)
{
	struct word_list valid = { 0 };
	const char *word;

	for (size_t row = 0; args_wants_offers(args) && row < rows; row++)
		completion_offer(row_name(table, row, row_size));
	word = args_next(args);

	for (size_t row = 0; word && row < rows; row++)
		if (spells(word, row_name(table, row, row_size), spelling))
			return (int)row;

	for (size_t row = 0; row < rows; row++)
		word_list_add(&valid, row_name(table, row, row_size));
	if (!word)
		return fail("The command is incomplete. Valid next: %s.", valid.text);
	return fail("Unknown %s '%s'. Valid here: %s.", what, word, valid.text);
}

int args_run(struct args *args, const char *what, const struct command *commands, size_t count,
	     int (*fallback)(struct args *args))
{
	int chosen;

	if (!args->count && fallback)
		return fallback(args);
	chosen = args_choose_row(args, what, ABBREVIATED, commands, count, sizeof(*commands));
	return chosen < 0 ? -1 : commands[chosen].run(args);
}
