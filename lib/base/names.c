// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <strings.h>

#include "base/names.h"

const char *name_of(const struct name *names, uint64_t value)
{
	/* An entry may have no text for the time being, so only { 0 } ends the table. */
	while ((names->text || names->value) && names->value != value)
		names++;
	return names->text;
}

const struct name *name_find(const struct name *names, const char *text, size_t length)
{
	for (; names->text; names++)
		if (!strncasecmp(names->text, text, length) && !names->text[length])
			return names;
	return NULL;
}

void names_list(const struct name *names, struct word_list *list)
{
	for (; names->text; names++)
		word_list_add(list, names->text);
}

void word_list_add(struct word_list *list, const char *word)
{
	const size_t limit = sizeof(list->text) - sizeof(", ...");
	const char *separator = list->length ? ", " : "";

	if (list->length > limit)
		return;
	if (list->length + strlen(separator) + strlen(word) > limit) {
		stpcpy(stpcpy(list->text + list->length, separator), "...");
		list->length = sizeof(list->text);
		return;
	}
	list->length = stpcpy(stpcpy(list->text + list->length, separator), word) - list->text;
}
