/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SYS_MODULE_H
#define SYS_MODULE_H

#include <sys/types.h>

#include "base/util.h"

/* Differs each time the module is loaded, and is 0 while it is not. */
ino_t module_instance(const char *module);

/* Of code that is known to be in the kernel. */
bool module_is_built_in(const char *module);

/* Whether it was built apart from the running kernel. */
bool module_is_out_of_tree(const char *module);

/* The end of its build ID, as a number; 0 if the kernel does not say. */
uint32_t module_build(const char *module);

#endif
