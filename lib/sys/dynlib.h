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
	void *pointer;	      /* the function pointer to set */
	void (*linked)(void); /* in the static program */
};

/* For the member of @table that is named like @function. The static program has it linked in. */
#ifdef STATIC_PROGRAM
#define DYNLIB_SYMBOL(table, function) { #function, &(table).function, (void (*)(void))(function) },
#else
#define DYNLIB_SYMBOL(table, function) { #function, &(table).function, NULL },
#endif

#define DYNLIB_POINTER(function) __typeof__(function) *(function);

/* Returns NULL, or why it failed. */
const char *dynlib_load(const char *library, const struct dynlib_symbol *symbols, size_t count);

#endif
