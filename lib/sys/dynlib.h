/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Libraries loaded on first use. Scripts call the short commands in loops, and
 * those should not pay for libraries that only the long ones need.
 */
#ifndef SYS_DYNLIB_H
#define SYS_DYNLIB_H

#include "base/util.h"

struct dynlib_symbol {
	const char *name;
	void *pointer; /* the function pointer to set */
};

/* Returns NULL, or why it failed. */
const char *dynlib_load(const char *library, const struct dynlib_symbol *symbols, size_t count);

#endif
