// SPDX-License-Identifier: GPL-2.0-only
#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"
#include "check/check.h"

struct finding *found(struct checked_port *checked, enum level level, const char *cause, ...)
{
	struct finding *finding = append(checked->findings, checked->count);
	va_list values;

	*finding =
		(struct finding){ .check = checked->node->check, .level = level, .gid_index = -1 };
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

const struct finding *failure_of(const struct checked_port *checked)
{
	for_each_in(finding, checked->findings, checked->count)
		if (finding->level == LEVEL_FAIL)
			return finding;
	for_each_in(finding, checked->findings, checked->count)
		if (finding->level != LEVEL_OK && checked->node->expected->is_strict)
			return finding;
	return NULL;
}

struct checked_port *next_port(const struct checked_node *node, size_t *place, bool must_be_up)
{
	while (*place < node->count) {
		struct checked_port *checked = node->ports[(*place)++];

		if (checked->is_in_use && (!must_be_up || port_is_up(checked->port)))
			return checked;
	}
	return NULL;
}
