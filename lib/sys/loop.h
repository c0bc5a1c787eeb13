/* SPDX-License-Identifier: GPL-2.0-only */
/* Waiting in a command that runs until it is interrupted or its time is up. */
#ifndef SYS_LOOP_H
#define SYS_LOOP_H

#include <poll.h>
#include <signal.h>
#include <time.h>

#include "base/util.h"

uint64_t clock_ns(clockid_t clock);

struct loop {
	uint64_t deadline_ns; /* by the monotonic clock; 0 for none */
	struct pollfd *watched;
	size_t watched_count;
	struct sigaction former_actions[2];
};

/*
 * Until loop_end(), SIGINT and SIGTERM ask the loop to stop. A second signal
 * ends the program as usual, in case it is stuck on a reader that is stalled.
 */
void loop_begin(struct loop *loop);
void loop_end(struct loop *loop);

bool loop_should_stop(const struct loop *loop);
bool loop_was_interrupted(void);

/* Until loop_end() or loop_unwatch(), these descriptors end a loop_sleep(). */
void loop_watch(struct loop *loop, int fd);
void loop_unwatch(struct loop *loop, int fd);

/* Sleeps until then, or for 0 until the deadline. Returns false if the loop should stop. */
bool loop_sleep(struct loop *loop, uint64_t until_ns);

#endif
