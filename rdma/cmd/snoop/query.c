// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/completion.h"
#include "cli/number.h"
#include "cmd/snoop/query.h"
#include "mad/classes.h"
#include "out/diag.h"

static bool is_number(const char *word)
{
	return isdigit((unsigned char)word[0]);
}

static int parse_link(void *context, struct args *args)
{
	struct query *query = context;

	return scope_parse_link(&query->scope, args, LINK_PORTS);
}

static int parse_qp(void *context, struct args *args)
{
	struct query *query = context;
	static const char *const qps[] = { "smi", "gsi", "0", "1" };
	int qp = args_choose(args, "qp", ANY_CASE, qps);

	query->filter.tests |= MAD_FILTER_QP;
	query->filter.qp = qp & 1;
	return qp < 0 ? -1 : 0;
}

static int parse_class(void *context, struct args *args)
{
	struct query *query = context;
	struct mad_filter *filter = &query->filter;
	struct word_list valid = { 0 };
	const char *word;
	uint64_t number;

	for (const struct mad_class *class = mad_classes; class->name && args_wants_offers(args);
	     class ++)
		completion_offer(class->name);
	word = args_value(args, "a class, by name or number");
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

static int parse_version(void *context, struct args *args)
{
	struct query *query = context;
	uint64_t number;

	if (args_number(args, "version", 0, UINT8_MAX, &number))
		return -1;
	query->filter.tests |= MAD_FILTER_VERSION;
	query->filter.version = number;
	return 0;
}

static bool can_be(const struct mad_filter *filter, const struct mad_class *class)
{
	return !((filter->class ^ class->value) & filter->class_mask & class->mask);
}

static void offer_attributes(const struct query *query)
{
	const struct mad_attribute *attribute;

	for (attribute = common_attributes; attribute->name; attribute++)
		completion_offer(attribute->name);
	for (const struct mad_class *class = mad_classes; class->name; class ++)
		for (attribute = class->attributes; attribute->name; attribute++)
			if (can_be(&query->filter, class))
				completion_offer(attribute->name);
}

static int parse_attr(void *context, struct args *args)
{
	struct query *query = context;
	uint64_t number = 0;
	const char *word;

	if (args_wants_offers(args))
		offer_attributes(query);
	word = args_value(args, "an attribute, by name or number");
	if (!word || (is_number(word) && number_parse(word, "attr", 0, UINT16_MAX, &number)))
		return -1;
	query->filter.tests |= MAD_FILTER_ATTR;
	query->filter.attr = number;
	query->attr_name = is_number(word) ? NULL : word;
	return 0;
}

static int parse_oui(void *context, struct args *args)
{
	struct query *query = context;
	uint64_t number;

	if (args_number(args, "oui", 0, 0xffffff, &number))
		return -1;
	query->filter.tests |= MAD_FILTER_OUI;
	query->filter.oui = number;
	return 0;
}

static int parse_errors(void *context, struct args *args __maybe_unused)
{
	struct query *query = context;

	query->filter.tests |= MAD_FILTER_ERRORS;
	return 0;
}

static int parse_via(void *context, struct args *args)
{
	struct query *query = context;
	static const char *const sources[] = { "netlink", "bpf", "trace" };
	int source = args_choose(args, "source", ABBREVIATED, sources);

	query->via = VIA_NETLINK + source;
	return source < 0 ? -1 : 0;
}

static int parse_count(void *context, struct args *args)
{
	struct query *query = context;

	return args_number(args, "count", 1, UINT64_MAX, &query->count);
}

static int parse_duration(void *context, struct args *args)
{
	struct query *query = context;

	return args_seconds(args, "duration", &query->duration_ns);
}

static int parse_method(void *context, struct args *args)
{
	struct query *query = context;
	struct word_list valid = { 0 };
	const char *word;
	uint64_t number;

	for (int method = 0; method <= UINT8_MAX && args_wants_offers(args); method++)
		if (mad_method_name(MAD_CLASS_SA, method))
			completion_offer(mad_method_name(MAD_CLASS_SA, method));
	word = args_value(args, "a method, by name or number");
	if (!word)
		return -1;
	if (is_number(word)) {
		if (number_parse(word, "method", 0, UINT8_MAX, &number))
			return -1;
		query->method = (int)number;
		return 0;
	}

	/* The SA has all the common methods, and is the only class with named ones of its own. */
	for (int method = 0; method <= UINT8_MAX; method++) {
		const char *name = mad_method_name(MAD_CLASS_SA, method);

		if (name && !strcasecmp(name, word)) {
			query->method = method;
			return 0;
		}
		if (name)
			word_list_add(&valid, name);
	}
	return fail("Unknown method '%s'. Valid here: a number, %s.", word, valid.text);
}

static int parse_dir(void *context, struct args *args)
{
	struct query *query = context;
	static const char *const directions[] = { [MAD_TX] = "tx", [MAD_RX] = "rx" };

	query->direction = args_choose(args, "dir", ANY_CASE, directions);
	return query->direction < 0 ? -1 : 0;
}

static int parse_peer(void *context, struct args *args)
{
	struct query *query = context;
	const char *word = args_value(args, "a LID, a GID or an IP address");

	return word ? address_set_parse(&query->peers, word, "peer", true) : -1;
}

static int parse_summary(void *context, struct args *args __maybe_unused)
{
	struct query *query = context;

	query->summary = true;
	return 0;
}

static int parse_write(void *context, struct args *args)
{
	struct query *query = context;

	query->write_path = args_value(args, "a file to write, or -");
	return query->write_path ? 0 : -1;
}

static int parse_read(void *context, struct args *args)
{
	struct query *query = context;

	query->read_path = args_value(args, "a file to read, or -");
	return query->read_path ? 0 : -1;
}

static const struct mad_attribute *find_attribute(const struct mad_attribute *attribute,
						  const char *word)
{
	while (attribute->name && strcasecmp(attribute->name, word) != 0)
		attribute++;
	return attribute->name ? attribute : NULL;
}

static void list_attributes(const struct mad_attribute *attribute, struct word_list *list)
{
	for (; attribute && attribute->name; attribute++)
		word_list_add(list, attribute->name);
}

/* Classes reuse numbers, so a name also narrows the filter to its own class. */
static int resolve_attr(struct mad_filter *filter, const char *word)
{
	const struct mad_attribute *found = find_attribute(common_attributes, word), *known = NULL;
	struct word_list valid = { 0 };

	for (const struct mad_class *class = mad_classes; class->name && !found; class ++) {
		found = find_attribute(class->attributes, word);
		if (found && !can_be(filter, class))
			return fail("%s is an attribute of class %s; name that class, or none.",
				    found->name, class->name);
		if (found && !filter->class_mask) {
			filter->class = class->value;
			filter->class_mask = class->mask;
		}
		if (filter->class_mask && can_be(filter, class))
			known = class->attributes;
	}
	if (found) {
		filter->attr = found->id;
		return 0;
	}

	list_attributes(common_attributes, &valid);
	list_attributes(known, &valid);
	return fail("Unknown attr '%s'. Valid here: a number, %s%s.", word, valid.text,
		    filter->class_mask ? "" : "; give a class to see its attributes");
}

/* "-" is @standard_fd. */
static bool find_file(const char *path, int standard_fd, struct stat *status)
{
	return path && !(strcmp(path, "-") ? stat(path, status) : fstat(standard_fd, status));
}

static bool is_same_file(const struct stat *one, const struct stat *other)
{
	return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static int check_files(struct query *query)
{
	struct stat input, output, other;

	if (query->read_path && query->via != VIA_ANY)
		return fail("'via' chooses a live source; leave it out with 'read'.");
	if (!find_file(query->write_path ?: "-", STDOUT_FILENO, &output))
		return 0;
	if (find_file(query->read_path, STDIN_FILENO, &input) && is_same_file(&input, &output) &&
	    !S_ISCHR(output.st_mode) && !S_ISSOCK(output.st_mode))
		return fail("%s is the file that is being read; write to another.",
			    query->write_path ?: "Standard output");
	if (!query->write_path)
		return 0;

	query->writes_to_stdout = !strcmp(query->write_path, "-") ||
				  (!fstat(STDOUT_FILENO, &other) && is_same_file(&other, &output) &&
				   (!S_ISCHR(output.st_mode) || isatty(STDOUT_FILENO)));
	if (query->writes_to_stdout && query->summary)
		return fail("'write %s' takes standard output, which leaves none for 'summary'.",
			    query->write_path);
	if (query->writes_to_stdout && isatty(STDOUT_FILENO))
		return fail(
			"A capture is not for a terminal; redirect it, or pipe it into 'wireshark -k -i -'.");
	if (S_ISREG(output.st_mode) && !fstat(STDERR_FILENO, &other) &&
	    is_same_file(&other, &output))
		return fail("Standard error goes to the same file, and would damage the capture.");
	return 0;
}

int query_parse(struct query *query, struct args *args)
{
	static const struct keyword keywords[] = {
		{ "link", parse_link },	    { "qp", parse_qp },
		{ "class", parse_class },   { "version", parse_version },
		{ "attr", parse_attr },	    { "oui", parse_oui },
		{ "errors", parse_errors }, { "via", parse_via },
		{ "count", parse_count },   { "duration", parse_duration },
		{ "method", parse_method }, { "dir", parse_dir },
		{ "peer", parse_peer },	    { "summary", parse_summary },
		{ "write", parse_write },   { "read", parse_read },
	};
	struct mad_filter *filter = &query->filter;

	*query = (struct query){ SCOPE_ALL(args), .method = -1, .direction = -1 };
	if (args_keywords(args, keywords, query))
		return -1;
	if (query->attr_name && resolve_attr(filter, query->attr_name))
		return -1;
	if (filter->tests & MAD_FILTER_OUI && filter->class_mask &&
	    !mad_class_has_oui(filter->class))
		return fail("Only classes 0x30 to 0x4f carry an OUI; name one of those, or none.");
	return check_files(query);
}

bool record_is_on_link(const struct mad_record *record, const struct scope *scope)
{
	return !scope->word || (strlen(record->device_name) == scope->name_length &&
				!memcmp(record->device_name, scope->word, scope->name_length) &&
				scope_has_port(scope, record->origin.port));
}

bool query_keeps(const struct query *query, const struct mad_record *record)
{
	if (query->read_path && !(record_is_on_link(record, &query->scope) &&
				  mad_filter_keeps(&query->filter, &record->origin, record->data)))
		return false;
	if (query->method >= 0 && query->method != mad_method(record->data))
		return false;
	if (query->direction >= 0 && query->direction != record->origin.direction)
		return false;
	return !query->peers.count || address_set_has(&query->peers, &record->source) ||
	       address_set_has(&query->peers, &record->destination);
}

void query_free(struct query *query)
{
	address_set_free(&query->peers);
}
