/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "cli/args.h"

struct options {
	struct args args; /* the words that are not options */
	const char *batch_file;
	const char *netns;
	bool force;
	bool help;
	bool version;
};

/* Also sets print_style, from the options and the environment. Reorders @argv. */
int options_parse(struct options *options, int argc, char **argv);

/* Offers their long names, for a word that begins with a dash. */
void options_offer(const char *word);

#endif
