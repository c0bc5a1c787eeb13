/* SPDX-License-Identifier: GPL-2.0-only */
/* The lists that the words class, attr and method take. */
#ifndef SNOOP_MAD_TYPES_H
#define SNOOP_MAD_TYPES_H

#include "cli/args.h"
#include "cli/number.h"
#include "mad/filter.h"

/* All zero, it keeps every MAD. */
struct mad_types {
	struct number_set classes, methods;
	const char *attr_list; /* looked up last, because the classes may follow it */
	/* Classes reuse numbers, so a name also stands for its class. */
	struct class_attr {
		uint16_t attr;
		uint8_t class, class_mask;
	} * attrs;
	size_t attr_count;
};

int mad_types_parse_classes(void *types, struct args *args);
int mad_types_parse_attrs(void *types, struct args *args);
int mad_types_parse_methods(void *types, struct args *args);

/* Once all words have been read. */
int mad_types_resolve(struct mad_types *types);
void mad_types_free(struct mad_types *types);

/* Whether any class from @first to @last can be kept. */
bool mad_types_allow_classes(const struct mad_types *types, uint8_t first, uint8_t last);

/* The kernel takes one masked class and one attribute, so it may keep more than the lists do. */
void mad_types_narrow(const struct mad_types *types, struct mad_filter *filter);
bool mad_types_keep(const struct mad_types *types, const uint8_t *mad);

#endif
