// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/names.h"
#include "kernel/schema.h"
#include "rules.h"

#define MAX_RULES 256
#define MESSAGE_SIZE 8192
#define BROKEN_RULES 99 /* an exit status that neither program has */

/* Made from the ABI header. */
static const struct name commands[] = {
#include "shim-commands.h"
	{ 0 },
};

static const struct name attributes[] = {
#include "shim-attributes.h"
	{ 0 },
};

static struct rule rules[MAX_RULES];
static int rule_count;
static char *text, *rest;

static char *next_word(void)
{
	char *word;

	do {
		rest += strspn(rest, " \t\n");
		if (*rest == '#')
			rest += strcspn(rest, "\n");
		word = strsep(&rest, " \t\n");
		rest = rest ?: word + strlen(word);
	} while (!*word && *rest);
	return word;
}

static unsigned int number_of(const struct name *names, const char *word, size_t length)
{
	const struct name *name = name_find(names, word, length);
	char *end;
	unsigned long number = strtoul(word, &end, 0);

	if (!name && (!length || end != word + length))
		errx(BROKEN_RULES, "shim: what is '%s'?", word);
	return name ? name->value : number;
}

static size_t unescape(char *word)
{
	char *to = word;

	for (const char *from = word; *from; to++) {
		if (from[0] == '\\' && from[1] == 'x' && from[2] && from[3]) {
			*to = (char)strtoul((char[]){ from[2], from[3], 0 }, NULL, 16);
			from += 4;
		} else {
			*to = *from++;
		}
	}
	*to = '\0';
	return to - word;
}

static void put_attribute(struct nlmsghdr *message, char *word)
{
	size_t length = strcspn(word, ":={");
	unsigned int type = number_of(attributes, word, length);
	enum attr_kind kind = attr_kind(&nldev_schema, type);
	char *value = word + length + 1;

	if (word[length] == '{') {
		struct nlattr *nest = mnl_attr_nest_start(message, type);

		while (strcmp(word = next_word(), "}") != 0)
			put_attribute(message, word);
		mnl_attr_nest_end(message, nest);
	} else if (word[length] == ':') {
		mnl_attr_put(message, type, unescape(value + 1), value + 1);
	} else if (kind == ATTR_STRING) {
		mnl_attr_put(message, type, unescape(value) + 1, value);
	} else if (kind == ATTR_U8) {
		mnl_attr_put_u8(message, type, strtoull(value, NULL, 0));
	} else if (kind == ATTR_U32) {
		mnl_attr_put_u32(message, type, strtoull(value, NULL, 0));
	} else {
		mnl_attr_put_u64(message, type, strtoull(value, NULL, 0));
	}
}

static struct nlmsghdr *new_message(unsigned int type)
{
	struct nlmsghdr *message = calloc(1, MESSAGE_SIZE);

	if (!message)
		err(BROKEN_RULES, "shim");
	mnl_nlmsg_put_header(message)->nlmsg_type = type;
	return message;
}

static void load(void)
{
	struct nlmsghdr *message = NULL;
	struct rule *rule = NULL;
	char *word;

	rest = text = strdup(getenv("SHIM_RULES") ?: "");
	while (*(word = next_word())) {
		if (!strcmp(word, "on") && rule_count < MAX_RULES) {
			word = next_word();
			rule = &rules[rule_count++];
			rule->pattern = message = new_message(
				NLDEV_MESSAGE_TYPE(number_of(commands, word, strlen(word))));
		} else if (!rule) {
			errx(BROKEN_RULES, "shim: '%s' before any rule", word);
		} else if (!strcmp(word, "dump")) {
			rule->pattern->nlmsg_flags = NLM_F_DUMP;
		} else if (!strcmp(word, "once")) {
			rule->once = true;
		} else if (!strcmp(word, "reply") && rule->reply_count < MAX_REPLIES) {
			message = new_message(rule->pattern->nlmsg_type);
			rule->replies[rule->reply_count++] = message;
		} else if (!strcmp(word, "error")) {
			rule->error = -(int)strtol(next_word(), NULL, 0);
		} else if (!strcmp(word, "reason")) {
			rule->reason = word = next_word();
			unescape(word);
		} else {
			put_attribute(message, word);
		}
	}
}

#define for_each_attr(attr, message) \
	attr_for_each(attr, mnl_nlmsg_get_payload(message), mnl_nlmsg_get_payload_len(message))

static bool holds(const struct nlmsghdr *request, const struct nlattr *wanted)
{
	for_each_attr(attr, request)
		if (attr->nla_len == wanted->nla_len && !memcmp(attr, wanted, attr->nla_len))
			return true;
	return false;
}

static bool fits(const struct nlmsghdr *pattern, const struct nlmsghdr *request)
{
	if (pattern->nlmsg_type != request->nlmsg_type ||
	    pattern->nlmsg_flags != (request->nlmsg_flags & NLM_F_DUMP))
		return false;
	for_each_attr(attr, pattern)
		if (!holds(request, attr))
			return false;
	return true;
}

struct rule *rules_match(const struct nlmsghdr *request)
{
	if (!text)
		load();
	for (struct rule *rule = rules; rule < rules + rule_count; rule++) {
		if (!(rule->once && rule->used) && fits(rule->pattern, request)) {
			rule->used = true;
			return rule;
		}
	}
	return NULL;
}

static void describe_run(FILE *log, const void *run, size_t length)
{
	for (const struct name *name = attributes; name->text; name++) {
		attr_for_each(attr, run, length) {
			enum attr_kind kind = attr_kind(&nldev_schema, name->value);

			if (attr_type(attr) != name->value)
				continue;
			fprintf(log, " %s", name->text);
			if (!attr_is_valid(attr, kind)) {
				fputs("=malformed", log);
			} else if (kind == ATTR_NEST) {
				fputs(attr->nla_type & NLA_F_NESTED ? "{" : "(unflagged){", log);
				describe_run(log, attr_data(attr), attr_length(attr));
				fputs(" }", log);
			} else if (kind == ATTR_STRING) {
				fprintf(log, "=%s", (const char *)attr_data(attr));
			} else {
				fprintf(log, "=%" PRIu64, attr_uint(attr));
			}
		}
	}
}

void rules_describe(FILE *log, const struct nlmsghdr *request)
{
	unsigned int command = request->nlmsg_type & 0x3ff;

	if (name_of(commands, command))
		fputs(name_of(commands, command), log);
	else
		fprintf(log, "%u", command);
	if (request->nlmsg_flags & NLM_F_DUMP)
		fputs(" dump", log);
	describe_run(log, mnl_nlmsg_get_payload(request), mnl_nlmsg_get_payload_len(request));
	fputc('\n', log);
}
