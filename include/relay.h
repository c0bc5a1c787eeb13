/* SPDX-License-Identifier: GPL-2.0-only */
/* A second thread, which handles items in the order in which the first passes them. */
#ifndef RELAY_H
#define RELAY_H

#include "util.h"

#define RELAY_MAX_ITEM 16384

/* False if there is no second processor, or no thread to be had. */
bool relay_start(void (*handle)(const void *item));

/* Room for the next item, which stays in place until it has been handled. */
void *relay_room(void);
void relay_pass(size_t size);

/*
 * Returns when all items have been handled, so that the caller may touch what
 * the handler does. Without a relay, or in the handler, it does nothing.
 */
void relay_wait(void);

void relay_stop(void);

#endif
