// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "base/comma_list.h"
#include "base/memory.h"
#include "cli/completion.h"
#include "cmd/snoop/kinds.h"
#include "mad/classes.h"
#include "print/diag.h"

typedef int item_parser(struct kinds *kinds, const char *word);

static int parse_items(struct kinds *kinds, const char *list, item_parser *parse)
{
	if (!list)
		return -1;
	for_each_item(item, list) {
		char *word = copy_of(item.text, item.length + 1);
		int result;

		word[item.length] = '\0';
		result = parse(kinds, word);
		free(word);
		if (result)
			return -1;
	}
	return list_is_empty(list) ? parse(kinds, list) : 0;
}

static bool is_number(const char *word)
{
	return isdigit((unsigned char)word[0]);
}

static int add_number(struct number_set *set, const char *word, const char *what)
{
	uint64_t number;

	if (number_parse(word, what, 0, UINT8_MAX, &number))
		return -1;
	number_set_add(set, number, number);
	return 0;
}

static bool is_among(const struct number_set *set, uint8_t number)
{
	return !set->count || number_set_has(set, number);
}

static int add_class(struct kinds *kinds, const char *word)
{
	struct word_list valid = { 0 };

	if (is_number(word))
		return add_number(&kinds->classes, word, "class");
	for (const struct mad_class *class = mad_classes; class->name; class ++) {
		word_list_add(&valid, class->name);
		if (strcasecmp(word, class->name) != 0)
			continue;
		for (unsigned int number = 0; number <= UINT8_MAX; number++)
			if (!((number ^ class->value) & class->mask))
				number_set_add(&kinds->classes, number, number);
		return 0;
	}
	return fail("Unknown class '%s'. Valid here: a number, %s.", word, valid.text);
}

int kinds_parse_classes(struct kinds *kinds, struct args *args)
{
	for (const struct mad_class *class = mad_classes; class->name && args_wants_offers(args);
	     class ++)
		completion_offer(class->name);
	return parse_items(kinds, args_value(args, "a class, by name or number"), add_class);
}

/* The SA has all the common methods, and is the only class with named ones of its own. */
static int add_method(struct kinds *kinds, const char *word)
{
	struct word_list valid = { 0 };

	if (is_number(word))
		return add_number(&kinds->methods, word, "method");
	for (int method = 0; method <= UINT8_MAX; method++) {
		const char *name = mad_method_name(MAD_CLASS_SA, method);

		if (name && !strcasecmp(name, word)) {
			number_set_add(&kinds->methods, method, method);
			return 0;
		}
		if (name)
			word_list_add(&valid, name);
	}
	return fail("Unknown method '%s'. Valid here: a number, %s.", word, valid.text);
}

int kinds_parse_methods(struct kinds *kinds, struct args *args)
{
	for (int method = 0; method <= UINT8_MAX && args_wants_offers(args); method++)
		if (mad_method_name(MAD_CLASS_SA, method))
			completion_offer(mad_method_name(MAD_CLASS_SA, method));
	return parse_items(kinds, args_value(args, "a method, by name or number"), add_method);
}

static bool can_be(const struct kinds *kinds, const struct mad_class *class)
{
	return is_among(&kinds->classes, class->value) ||
	       is_among(&kinds->classes, class->value | (uint8_t) ~class->mask);
}

int kinds_parse_attrs(struct kinds *kinds, struct args *args)
{
	const struct mad_attribute *attribute;

	for (attribute = common_attributes; attribute->name && args_wants_offers(args); attribute++)
		completion_offer(attribute->name);
	for (const struct mad_class *class = mad_classes; class->name && args_wants_offers(args);
	     class ++)
		for (attribute = class->attributes; attribute->name; attribute++)
			if (can_be(kinds, class))
				completion_offer(attribute->name);
	kinds->attr_list = args_value(args, "an attribute, by name or number");
	return kinds->attr_list ? 0 : -1;
}

/* Those that it passes over are added to @others, unless that is NULL. */
static const struct mad_attribute *find_attribute(const struct mad_attribute *attribute,
						  const char *word, struct word_list *others)
{
	for (; attribute->name && strcasecmp(attribute->name, word) != 0; attribute++)
		if (others)
			word_list_add(others, attribute->name);
	return attribute->name ? attribute : NULL;
}

static int add_kind(struct kinds *kinds, struct kind kind)
{
	*append(kinds->attrs, kinds->attr_count) = kind;
	return 0;
}

static int add_attr(struct kinds *kinds, const char *word)
{
	const struct mad_attribute *found, *listed = common_attributes;
	struct word_list valid = { 0 };
	uint64_t number;

	if (is_number(word))
		return number_parse(word, "attr", 0, UINT16_MAX, &number) ?:
			       add_kind(kinds, (struct kind){ .attr = number });
	found = find_attribute(common_attributes, word, &valid);
	if (found)
		return add_kind(kinds, (struct kind){ .attr = found->id });

	for (const struct mad_class *class = mad_classes; class->name; class ++) {
		bool lists = kinds->classes.count && can_be(kinds, class) &&
			     class->attributes != listed;

		found = find_attribute(class->attributes, word, lists ? &valid : NULL);
		if (found && !can_be(kinds, class))
			return fail("%s is an attribute of class %s; name that class, or none.",
				    found->name, class->name);
		if (found)
			return add_kind(kinds,
					(struct kind){ found->id, class->value, class->mask });
		listed = lists ? class->attributes : listed;
	}
	return fail("Unknown attr '%s'. Valid here: a number, %s%s.", word, valid.text,
		    kinds->classes.count ? "" : "; give a class to see its attributes");
}

int kinds_resolve(struct kinds *kinds)
{
	return kinds->attr_list ? parse_items(kinds, kinds->attr_list, add_attr) : 0;
}

void kinds_free(struct kinds *kinds)
{
	number_set_free(&kinds->classes);
	number_set_free(&kinds->methods);
	free(kinds->attrs);
}

/* A negative @attr stands for any. */
static bool allow(const struct kinds *kinds, uint8_t class, int attr)
{
	bool is_listed = !kinds->attr_count;

	for (size_t i = 0; i < kinds->attr_count; i++)
		is_listed |= !((class ^ kinds->attrs[i].class) & kinds->attrs[i].class_mask) &&
			     (attr < 0 || attr == kinds->attrs[i].attr);
	return is_listed && is_among(&kinds->classes, class);
}

bool kinds_allow_classes(const struct kinds *kinds, uint8_t first, uint8_t last)
{
	for (unsigned int class = first; class <= last; class ++)
		if (allow(kinds, class, -1))
			return true;
	return false;
}

void kinds_narrow(const struct kinds *kinds, struct mad_filter *filter)
{
	uint8_t always_set = UINT8_MAX, ever_set = 0;
	bool has_one_attr = kinds->attr_count;

	for (unsigned int class = 0; class <= UINT8_MAX; class ++) {
		if (allow(kinds, class, -1)) {
			always_set &= class;
			ever_set |= class;
		}
	}
	filter->class = always_set;
	filter->class_mask = ~(always_set ^ ever_set);

	for (size_t i = 0; i < kinds->attr_count; i++) {
		has_one_attr &= kinds->attrs[i].attr == kinds->attrs[0].attr;
		filter->attr = kinds->attrs[i].attr;
	}
	filter->tests |= has_one_attr ? MAD_FILTER_ATTR : 0;
}

bool kinds_keep(const struct kinds *kinds, const uint8_t *mad)
{
	return allow(kinds, mad_class(mad), mad_attr(mad)) &&
	       is_among(&kinds->methods, mad_method(mad));
}
