// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdio.h>

#include "base/unicode.h"
#include "print/metrics.h"
#include "print/print.h"

static struct {
	char name[128];
	const char *type, *help;
	bool is_announced;
} family;

static bool has_labels;

void metric_family(const char *name, const char *type, const char *help)
{
	snprintf(family.name, sizeof(family.name), "%s", name);
	family.type = type;
	family.help = help;
	family.is_announced = false;
}

void metric_begin(void)
{
	if (!family.is_announced && !print_style.json)
		out_format("# HELP %s %s\n# TYPE %s %s\n", family.name, family.help, family.name,
			   family.type);
	family.is_announced = true;
	has_labels = false;

	print_row_begin();
	print_key_as("name", "");
	print_string(family.name);
	print_json_string("type", family.type);
	print_key_as("labels", "");
	print_object_begin();
}

/* A byte that is not UTF-8 would make the collector refuse the whole file. */
static void write_label_text(const char *text)
{
	while (*text) {
		size_t span = MIN(printable_span(text), strcspn(text, "\"\\"));

		out_bytes(text, span);
		text += span;
		if (*text == '"' || *text == '\\')
			out_format("\\%c", *text++);
		else if (*text)
			out_format("\\\\x%02x", (unsigned char)*text++);
	}
}

void metric_label(const char *name, const char *text)
{
	print_json_string(name, text);
	if (print_style.json)
		return;
	out_format("%c%s=\"", has_labels ? ',' : '{', name);
	write_label_text(text);
	out_char('"');
	has_labels = true;
}

void metric_label_uint(const char *name, uint64_t number)
{
	char text[sizeof("18446744073709551615")];

	snprintf(text, sizeof(text), "%" PRIu64, number);
	metric_label(name, text);
}

void metric_value(uint64_t value)
{
	print_object_end();
	print_key_as("value", has_labels ? "} " : " ");
	print_uint(value);
	print_row_end();
}
