/* SPDX-License-Identifier: GPL-2.0-only */
/* Network namespaces, named as for ip(8), by pid or by path. */
#ifndef SYS_NETNS_H
#define SYS_NETNS_H

#include <limits.h>
#include <sys/types.h>

#include "base/names.h"

/* Returns a descriptor or a negative errno. */
int netns_open(const char *word);

/* Moves this thread there, with a /sys that shows its devices. Closes @fd. Returns 0 or a negative errno. */
int netns_enter(int fd);

/* Whether this thread is in the namespace that the machine started with. */
bool netns_is_first(void);

struct netns {
	char name[NAME_MAX + 1]; /* from 'ip netns', or else as in "net:[4026532345]" */
	char path[NAME_MAX + 32];
	uint32_t pid; /* of a process in it, if it has no name */
};

typedef void netns_visitor(const struct netns *netns, void *context);

/* Those that have a name or a process, as far as they can be seen. */
void netns_for_each_other(netns_visitor *visit, void *context);

/* 0 if it cannot be told. @pid is 0 for this process. */
ino_t netns_of_process(uint32_t pid);

/* netns_run_in() by the inode, through @pid or whatever else still holds it. -ENOENT if nothing does. */
int netns_run_in_inode(ino_t inode, uint32_t pid, void (*run)(void *context), void *context);

/* As netns_enter(), for the time of one call. Returns 0 or a negative errno. */
int netns_run_in(const struct netns *netns, void (*run)(void *context), void *context);

/* Names the namespaces other than the first process's, as far as they can be seen. */
void netns_list_others(struct word_list *list);

#endif
