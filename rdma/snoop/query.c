// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <strings.h>

#include "diag.h"
#include "mad/classes.h"
#include "number.h"
#include "snoop/query.h"

/* An attribute's name is looked up last, because its class may follow it. */
struct parser {
	struct query *query;
	const char *attr_name;
};

static bool is_number(const char *word)
{
	return isdigit((unsigned char)word[0]);
}

static int parse_link(struct parser *parser, struct args *args)
{
	return scope_parse_link(&parser->query->scope, args, LINK_PORTS);
}

static int parse_qp(struct parser *parser, struct args *args)
{
	static const char *const qps[] = { "smi", "gsi", "0", "1" };
	int qp = args_choose(args, "qp", ANY_CASE, qps);

	parser->query->filter.tests |= MAD_FILTER_QP;
	parser->query->filter.qp = qp & 1;
	return qp < 0 ? -1 : 0;
}

static int parse_class(struct parser *parser, struct args *args)
{
	const char *word = args_value(args, "a class, by name or number");
	struct mad_filter *filter = &parser->query->filter;
	struct word_list valid = { 0 };
	uint64_t number;

	if (!word)
		return -1;
	if (is_number(word)) {
		if (number_parse(word, "class", 0, UINT8_MAX, &number))
			return -1;
		filter->class = number;
		filter->class_mask = 0xff;
		return 0;
	}

	for (const struct mad_class *class = mad_classes; class->name; class ++) {
		if (!strcasecmp(word, class->name)) {
			filter->class = class->value;
			filter->class_mask = class->mask;
			return 0;
		}
		word_list_add(&valid, class->name);
	}
	return fail("Unknown class '%s'. Valid here: a number, %s.", word, valid.text);
}

static int parse_version(struct parser *parser, struct args *args)
{
	uint64_t number;

	if (args_number(args, "version", 0, UINT8_MAX, &number))
		return -1;
	parser->query->filter.tests |= MAD_FILTER_VERSION;
	parser->query->filter.version = number;
	return 0;
}

static int parse_attr(struct parser *parser, struct args *args)
{
	const char *word = args_value(args, "an attribute, by name or number");
	uint64_t number = 0;

	if (!word || (is_number(word) && number_parse(word, "attr", 0, UINT16_MAX, &number)))
		return -1;
	parser->query->filter.tests |= MAD_FILTER_ATTR;
	parser->query->filter.attr = number;
	parser->attr_name = is_number(word) ? NULL : word;
	return 0;
}

static int parse_oui(struct parser *parser, struct args *args)
{
	uint64_t number;

	if (args_number(args, "oui", 0, 0xffffff, &number))
		return -1;
	parser->query->filter.tests |= MAD_FILTER_OUI;
	parser->query->filter.oui = number;
	return 0;
}

static int parse_errors(struct parser *parser, struct args *args __maybe_unused)
{
	parser->query->filter.tests |= MAD_FILTER_ERRORS;
	return 0;
}

static int parse_via(struct parser *parser, struct args *args)
{
	static const char *const sources[] = { "netlink", "bpf" };
	int source = args_choose(args, "source", ABBREVIATED, sources);

	parser->query->via = source ? VIA_BPF : VIA_NETLINK;
	return source < 0 ? -1 : 0;
}

static int parse_count(struct parser *parser, struct args *args)
{
	return args_number(args, "count", 1, UINT64_MAX, &parser->query->count);
}

static int parse_duration(struct parser *parser, struct args *args)
{
	return args_seconds(args, "duration", &parser->query->duration_ns);
}

static bool can_be(const struct mad_filter *filter, const struct mad_class *class)
{
	return !((filter->class ^ class->value) & filter->class_mask & class->mask);
}

/* Classes reuse numbers, so a name also narrows the filter to its own class. */
static int resolve_attr(struct mad_filter *filter, const char *word)
{
	const struct name *attr = name_find(mad_common_attrs, word, strlen(word));
	const struct name *known = NULL;
	struct word_list valid = { 0 };

	for (const struct mad_class *class = mad_classes; class->name && !attr; class ++) {
		attr = name_find(class->attrs, word, strlen(word));
		if (attr && !can_be(filter, class))
			return fail("%s is an attribute of class %s; name that class, or none.",
				    attr->text, class->name);
		if (attr && !filter->class_mask) {
			filter->class = class->value;
			filter->class_mask = class->mask;
		}
		if (filter->class_mask && can_be(filter, class))
			known = class->attrs;
	}
	if (attr) {
		filter->attr = attr->value;
		return 0;
	}

	names_list(mad_common_attrs, &valid);
	if (known)
		names_list(known, &valid);
	return fail("Unknown attr '%s'. Valid here: a number, %s%s.", word, valid.text,
		    filter->class_mask ? "" : "; give a class to see its attributes");
}

int query_parse(struct query *query, struct args *args)
{
	static const struct {
		const char *name;
		int (*parse)(struct parser *parser, struct args *args);
	} words[] = {
		{ "link", parse_link },		{ "qp", parse_qp },	{ "class", parse_class },
		{ "version", parse_version },	{ "attr", parse_attr }, { "oui", parse_oui },
		{ "errors", parse_errors },	{ "via", parse_via },	{ "count", parse_count },
		{ "duration", parse_duration },
	};
	struct mad_filter *filter = &query->filter;
	struct parser parser = { .query = query };
	unsigned int given = 0;

	*query = (struct query){ 0 };
	while (args->count) {
		int word = args_choose_once(args, words, &given);

		if (word < 0 || words[word].parse(&parser, args))
			return -1;
	}

	if (parser.attr_name && resolve_attr(filter, parser.attr_name))
		return -1;
	if (filter->tests & MAD_FILTER_OUI && filter->class_mask &&
	    !mad_class_has_oui(filter->class))
		return fail("Only classes 0x30 to 0x4f carry an OUI; name one of those, or none.");
	return 0;
}
