/* SPDX-License-Identifier: GPL-2.0-only */
/* The lists that the words class, attr and method take. */
#ifndef SNOOP_KINDS_H
#define SNOOP_KINDS_H

#include "cli/args.h"
#include "cli/number.h"
#include "mad/filter.h"

/* All zero, it keeps every MAD. */
struct kinds {
	struct number_set classes, methods;
	const char *attr_list; /* looked up last, because the classes may follow it */
	/* Classes reuse numbers, so a name also stands for its class. */
	struct kind {
		uint16_t attr;
		uint8_t class, class_mask;
	} * attrs;
	size_t attr_count;
};

int kinds_parse_classes(struct kinds *kinds, struct args *args);
int kinds_parse_attrs(struct kinds *kinds, struct args *args);
int kinds_parse_methods(struct kinds *kinds, struct args *args);

/* Once all words have been read. */
int kinds_resolve(struct kinds *kinds);
void kinds_free(struct kinds *kinds);

/* Whether any class from @first to @last can be kept. */
bool kinds_allow_classes(const struct kinds *kinds, uint8_t first, uint8_t last);

/* The kernel takes one masked class and one attribute, so it may keep more than the lists do. */
void kinds_narrow(const struct kinds *kinds, struct mad_filter *filter);
bool kinds_keep(const struct kinds *kinds, const uint8_t *mad);

#endif
