/* SPDX-License-Identifier: GPL-2.0-only */
/* A streaming JSON writer whose whitespace is iproute2's: scripts read it line by line. */
#ifndef PRINT_JSON_H
#define PRINT_JSON_H

#include "base/util.h"

void json_document_begin(bool pretty);
void json_document_end(void);

void json_object_begin(void);
void json_object_end(void);
void json_array_begin(void);
void json_array_end(void);
/* One of our own, which needs no escaping, and any other. */
void json_key(const char *key);
void json_foreign_key(const char *key);

/* Comes before a value that the caller writes itself, such as a number. */
void json_value(void);

/* Any bytes make a valid string: those that are not UTF-8 become the text \xNN. */
void json_string(const char *text);

/* All that the next bytes depend on, for the cache. */
uint64_t json_state(void);
void json_restore(uint64_t state);

#endif
