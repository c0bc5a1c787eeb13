// SPDX-License-Identifier: GPL-2.0-only
#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"
#include "cmd/link/check/check.h"
#include "print/print.h"
#include "table/head.h"

struct finding *found(const struct subject *subject, enum level level, const char *cause, ...)
{
	struct finding *finding = append(subject->report->findings, subject->report->count);
	va_list values;

	*finding = (struct finding){ .check = subject->check, .level = level, .gid_index = -1 };
	va_start(values, cause);
	vsnprintf(finding->cause, sizeof(finding->cause), cause, values);
	va_end(values);
	return finding;
}

void cure(struct finding *finding, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	vsnprintf(finding->cure, sizeof(finding->cure), format, values);
	va_end(values);
}

bool report_fails(const struct report *report)
{
	for (size_t i = 0; i < report->count; i++)
		if (report->findings[i].level == LEVEL_FAIL)
			return true;
	return false;
}

static void print_finding(const struct report *report, const struct finding *finding)
{
	static const struct {
		const char *name;
		enum color color;
	} levels[] = {
		[LEVEL_OK] = { "ok", COLOR_NONE },
		[LEVEL_UNCHECKED] = { "unchecked", COLOR_WARNING },
		[LEVEL_WARNING] = { "warning", COLOR_WARNING },
		[LEVEL_FAIL] = { "fail", COLOR_FAILURE },
	};

	print_row_begin();
	print_link_head(
		&(struct device){ .index = report->device_index, .name = report->device_name },
		report->port);
	print_key_as("level", "");
	print_color(levels[finding->level].color);
	print_string(levels[finding->level].name);
	print_color(COLOR_NONE);
	print_key_as("check", " ");
	print_string(finding->check);
	print_key_as("cause", ": ");
	print_string(finding->cause);
	if (*finding->cure) {
		print_key_as("cure", " ");
		print_string(finding->cure);
	}
	if (finding->gid_index >= 0)
		print_json_uint("gid_index", finding->gid_index);
	print_row_end();
}

void report_print(const struct report *report)
{
	for (size_t i = 0; i < report->count; i++)
		if (report->findings[i].level != LEVEL_OK || report->findings[i].is_news ||
		    print_style.verbose)
			print_finding(report, &report->findings[i]);
}
