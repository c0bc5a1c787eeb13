/* SPDX-License-Identifier: GPL-2.0-only */
/* Network namespaces, named as for ip(8), by pid or by path. */
#ifndef SYS_NETNS_H
#define SYS_NETNS_H

#include "base/names.h"

/* Returns a descriptor, or says why not and returns -1. */
int netns_open(const char *word);

/* Moves this process there, with a /sys that shows the namespace's devices. */
int netns_enter(const char *word);

/* Names the namespaces other than the first process's, as far as they can be seen. */
void netns_list_others(struct word_list *list);

#endif
