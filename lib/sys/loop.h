/* SPDX-License-Identifier: GPL-2.0-only */
/* Waiting in a command that runs until it is interrupted or its time is up. */
#ifndef SYS_LOOP_H
#define SYS_LOOP_H

#include <poll.h>
#include <signal.h>
#include <time.h>

#include "sys/keyboard.h"

uint64_t clock_ns(clockid_t clock);

/* What turns a monotonic time into the wall clock's, until that is stepped. */
static inline uint64_t boot_time_ns(void)
{
	return clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_MONOTONIC);
}

struct loop {
	uint64_t deadline_ns; /* by the monotonic clock; 0 for none */
	struct pollfd *watched;
	size_t watched_count;
	struct sigaction former_actions[3];
	struct keyboard keyboard; /* once it is open, q stops the loop */
	bool has_lost_reader, has_quit;
};

/*
 * Until loop_end(), SIGINT, SIGTERM and SIGHUP ask the loop to stop, however
 * often they come. From the first on, no system call blocks for more than a
 * second. If @needs_reader, the loop also ends with the reader of its output.
 */
void loop_begin(struct loop *loop, bool needs_reader);
void loop_end(struct loop *loop);

bool loop_should_stop(const struct loop *loop);
bool loop_was_interrupted(void);

/* Until loop_end() or loop_unwatch(), these descriptors end a loop_sleep(). */
void loop_watch(struct loop *loop, int fd);
void loop_unwatch(struct loop *loop, int fd);
/* As the last sleep found it. */
bool loop_has_input(const struct loop *loop, int fd);

/* Sleeps until then, or for 0 until the deadline. Returns false if the loop should stop. */
bool loop_sleep(struct loop *loop, uint64_t until_ns);

/*
 * Returns how much it wrote; if that is not all, errno says why. After a signal
 * to stop, a reader that takes nothing for some seconds is ETIMEDOUT.
 */
size_t write_all(int fd, const void *bytes, size_t length);

#endif
