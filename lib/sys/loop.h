/* SPDX-License-Identifier: GPL-2.0-only */
/* Waiting in a command that runs until it is interrupted or its time is up. */
#ifndef SYS_LOOP_H
#define SYS_LOOP_H

#include <time.h>

#include "base/util.h"

uint64_t clock_ns(clockid_t clock);

/*
 * Until loop_end(), SIGINT and SIGTERM ask the loop to stop. A second signal
 * ends the program as usual, in case it is stuck on a reader that is stalled.
 */
void loop_begin(void);
void loop_end(void);

void loop_stop_after(uint64_t ns);
bool loop_should_stop(void);
bool loop_was_interrupted(void);

/* Sleeps until @fd is readable. Returns false if the loop should stop instead. */
bool loop_wait(int fd);

/* Until loop_end() or loop_unwatch(), these descriptors end a loop_sleep(). */
void loop_watch(int fd);
void loop_unwatch(int fd);

/* Sleeps until then by the monotonic clock, or for 0 without end. Returns as loop_wait(). */
bool loop_sleep(uint64_t until_ns);

#endif
