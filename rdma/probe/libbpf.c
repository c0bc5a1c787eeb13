// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>

#include "probe/libbpf.h"

#define SYMBOL(function) DYNLIB_SYMBOL(libbpf, function)

struct libbpf libbpf;

static __printf(2, 0) int show_message(enum libbpf_print_level level, const char *format,
				       va_list values)
{
	return level == LIBBPF_DEBUG ? 0 : vfprintf(stderr, format, values);
}

bool libbpf_load(char reason[PROBE_REASON_SIZE])
{
	static const struct dynlib_symbol symbols[] = { LIBBPF_FUNCTIONS(SYMBOL) };
	const char *problem = dynlib_load("libbpf.so.1", symbols, ARRAY_SIZE(symbols));

	if (problem)
		snprintf(reason, PROBE_REASON_SIZE, "cannot load libbpf 1.0 or later: %s", problem);
	else
		libbpf.libbpf_set_print(getenv("RDMA_DEBUG") ? show_message : NULL);
	return !problem;
}
