/* SPDX-License-Identifier: GPL-2.0-only */
/* The words that name a scope. */
#ifndef SCOPE_WORDS_H
#define SCOPE_WORDS_H

#include "cli/args.h"
#include "scope/scope.h"

/* Every device and port. */
#define SCOPE_ALL(args) ((struct scope){ .kernel = (args)->context })

enum link_form {
	LINK_ANY,   /* DEV, DEV/, DEV/PORT or DEV/- */
	LINK_PORTS, /* the same but for DEV/- */
};

/* Offers the devices or the links, if the next word is being completed. */
void scope_offer(const struct args *args, bool with_ports);

int scope_parse_device(struct scope *scope, struct args *args);
int scope_parse_link(struct scope *scope, struct args *args, enum link_form form);
/* The same with LINK_PORTS, for a table of keywords. */
int scope_parse_ports(void *scope, struct args *args);

#endif
