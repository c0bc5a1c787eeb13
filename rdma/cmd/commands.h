/* SPDX-License-Identifier: GPL-2.0-only */
/* The objects of the command line, and what their commands share. */
#ifndef CMD_COMMANDS_H
#define CMD_COMMANDS_H

#include "cli/args.h"

int dev_command(struct args *args);
int link_command(struct args *args);
int resource_command(struct args *args);
int system_command(struct args *args);
int statistic_command(struct args *args);
int monitor_command(struct args *args);
int snoop_command(struct args *args);

/* In removal.c. While a removal takes long, these say what the kernel is waiting for. */
int dev_delete(struct args *args);
int link_delete(struct args *args);

/* Prints @text with the program's name in place of each '@'. Returns 0. */
int print_usage(const char *text);

/* Reads a name for the kernel, which would silently cut one that does not fit in @size. */
const char *args_name(struct args *args, const char *what, size_t size);
/* netns_open(), which says why if it fails. */
int open_netns(const char *word);

#endif
