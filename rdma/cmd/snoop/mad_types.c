// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "base/comma_list.h"
#include "base/memory.h"
#include "cli/completion.h"
#include "cmd/snoop/mad_types.h"
#include "mad/classes.h"
#include "print/diag.h"

typedef int item_parser(struct mad_types *types, const char *word);

static int parse_items(struct mad_types *types, const char *list, item_parser *parse)
{
	if (!list)
		return -1;
	for_each_item(item, list) {
		char *word = copy_of(item.text, item.length + 1);
		int result;

		word[item.length] = '\0';
		result = parse(types, word);
		free(word);
		if (result)
			return -1;
	}
	return list_is_empty(list) ? parse(types, list) : 0;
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

static int add_class(struct mad_types *types, const char *word)
{
	struct word_list valid = { 0 };

	if (is_number(word))
		return add_number(&types->classes, word, "class");
	for (const struct mad_class *class = mad_classes; class->name; class ++) {
		word_list_add(&valid, class->name);
		if (strcasecmp(word, class->name) != 0)
			continue;
		for (unsigned int number = 0; number <= UINT8_MAX; number++)
			if (!((number ^ class->value) & class->mask))
				number_set_add(&types->classes, number, number);
		return 0;
	}
	return fail("Unknown class '%s'. Valid here: a number, %s.", word, valid.text);
}

int mad_types_parse_classes(void *types, struct args *args)
{
	for (const struct mad_class *class = mad_classes; class->name && args_wants_offers(args);
	     class ++)
		completion_offer(class->name);
	return parse_items(types, args_value(args, "a class, by name or number"), add_class);
}

/* The SA has all the common methods, and is the only class with named ones of its own. */
static int add_method(struct mad_types *types, const char *word)
{
	struct word_list valid = { 0 };

	if (is_number(word))
		return add_number(&types->methods, word, "method");
	for (int method = 0; method <= UINT8_MAX; method++) {
		const char *name = mad_method_name(MAD_CLASS_SA, method);

		if (name && !strcasecmp(name, word)) {
			number_set_add(&types->methods, method, method);
			return 0;
		}
		if (name)
			word_list_add(&valid, name);
	}
	return fail("Unknown method '%s'. Valid here: a number, %s.", word, valid.text);
}

int mad_types_parse_methods(void *types, struct args *args)
{
	for (int method = 0; method <= UINT8_MAX && args_wants_offers(args); method++)
		if (mad_method_name(MAD_CLASS_SA, method))
			completion_offer(mad_method_name(MAD_CLASS_SA, method));
	return parse_items(types, args_value(args, "a method, by name or number"), add_method);
}

static bool can_be(const struct mad_types *types, const struct mad_class *class)
{
	return is_among(&types->classes, class->value) ||
	       is_among(&types->classes, class->value | (uint8_t) ~class->mask);
}

int mad_types_parse_attrs(void *member, struct args *args)
{
	struct mad_types *types = member;
	const struct mad_attribute *attribute;

	for (attribute = common_attributes; attribute->name && args_wants_offers(args); attribute++)
		completion_offer(attribute->name);
	for (const struct mad_class *class = mad_classes; class->name && args_wants_offers(args);
	     class ++)
		for (attribute = class->attributes; attribute->name; attribute++)
			if (can_be(types, class))
				completion_offer(attribute->name);
	types->attr_list = args_value(args, "an attribute, by name or number");
	return types->attr_list ? 0 : -1;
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

static int add_class_attr(struct mad_types *types, struct class_attr attr)
{
	*append(types->attrs, types->attr_count) = attr;
	return 0;
}

static int add_attr(struct mad_types *types, const char *word)
{
	const struct mad_attribute *found, *listed = common_attributes;
	struct word_list valid = { 0 };
	uint64_t number;

	if (is_number(word))
		return number_parse(word, "attr", 0, UINT16_MAX, &number) ?:
			       add_class_attr(types, (struct class_attr){ .attr = number });
	found = find_attribute(common_attributes, word, &valid);
	if (found)
		return add_class_attr(types, (struct class_attr){ .attr = found->id });

	for (const struct mad_class *class = mad_classes; class->name; class ++) {
		bool lists = types->classes.count && can_be(types, class) &&
			     class->attributes != listed;

		found = find_attribute(class->attributes, word, lists ? &valid : NULL);
		if (found && !can_be(types, class))
			return fail("%s is an attribute of class %s; name that class, or none.",
				    found->name, class->name);
		if (found)
			return add_class_attr(
				types, (struct class_attr){ found->id, class->value, class->mask });
		listed = lists ? class->attributes : listed;
	}
	return fail("Unknown attr '%s'. Valid here: a number, %s%s.", word, valid.text,
		    types->classes.count ? "" : "; give a class to see its attributes");
}

int mad_types_resolve(struct mad_types *types)
{
	return types->attr_list ? parse_items(types, types->attr_list, add_attr) : 0;
}

void mad_types_free(struct mad_types *types)
{
	number_set_free(&types->classes);
	number_set_free(&types->methods);
	free(types->attrs);
}

/* A negative @attr stands for any. */
static bool allow(const struct mad_types *types, uint8_t class, int attr)
{
	bool is_listed = !types->attr_count;

	for (size_t i = 0; i < types->attr_count; i++)
		is_listed |= !((class ^ types->attrs[i].class) & types->attrs[i].class_mask) &&
			     (attr < 0 || attr == types->attrs[i].attr);
	return is_listed && is_among(&types->classes, class);
}

bool mad_types_allow_classes(const struct mad_types *types, uint8_t first, uint8_t last)
{
	for (unsigned int class = first; class <= last; class ++)
		if (allow(types, class, -1))
			return true;
	return false;
}

void mad_types_narrow(const struct mad_types *types, struct mad_filter *filter)
{
	uint8_t always_set = UINT8_MAX, ever_set = 0;
	bool has_one_attr = types->attr_count;

	for (unsigned int class = 0; class <= UINT8_MAX; class ++) {
		if (allow(types, class, -1)) {
			always_set &= class;
			ever_set |= class;
		}
	}
	filter->class = always_set;
	filter->class_mask = ~(always_set ^ ever_set);

	for (size_t i = 0; i < types->attr_count; i++) {
		has_one_attr &= types->attrs[i].attr == types->attrs[0].attr;
		filter->attr = types->attrs[i].attr;
	}
	filter->tests |= has_one_attr ? MAD_FILTER_ATTR : 0;
}

bool mad_types_keep(const struct mad_types *types, const uint8_t *mad)
{
	return allow(types, mad_class(mad), mad_attr(mad)) &&
	       is_among(&types->methods, mad_method(mad));
}
