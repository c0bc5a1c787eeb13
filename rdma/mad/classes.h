/* SPDX-License-Identifier: GPL-2.0-only */
/* The names of management classes, and of their methods, attributes and statuses. */
#ifndef MAD_CLASSES_H
#define MAD_CLASSES_H

#include "mad/header.h"
#include "mad/layouts/layouts.h"

/* It stands for every class number that equals @value in the bits of @mask. */
struct mad_class {
	const char *name;
	uint8_t value;
	uint8_t mask;
	const struct mad_attribute *attributes;
};

/* The last row has no name. */
extern const struct mad_class mad_classes[];

/* These return NULL for what has no name. */
const char *mad_class_name(uint8_t class);
const char *mad_method_name(uint8_t class, uint8_t method);
const char *mad_attr_name(uint8_t class, uint16_t id);
const struct mad_attribute *mad_attribute_of(uint8_t class, uint16_t id);

#define MAD_LABEL_SIZE 40

/* For a table: the name or, where that would not tell it from others, the number. */
const char *mad_class_label(char text[MAD_LABEL_SIZE], uint8_t class);
const char *mad_attr_label(char text[MAD_LABEL_SIZE], uint8_t class, uint16_t id);

#define MAD_STATUS_TEXT_SIZE 160

/* Names every part of @status that is set; "" for success. */
void mad_status_text(uint8_t class, uint16_t status, char text[MAD_STATUS_TEXT_SIZE]);

#endif
