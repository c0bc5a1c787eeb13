// SPDX-License-Identifier: GPL-2.0-only
#include <poll.h>
#include <signal.h>
#include <stdlib.h>

#include "base/memory.h"
#include "sys/loop.h"

static const int stop_signals[] = { SIGINT, SIGTERM };
static volatile sig_atomic_t interrupted;

uint64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static void note_signal(int number __maybe_unused)
{
	interrupted = true;
}

void loop_begin(struct loop *loop)
{
	const struct sigaction action = {
		.sa_handler = note_signal,
		.sa_flags = SA_RESETHAND | SA_RESTART,
	};

	interrupted = false;
	*loop = (struct loop){ 0 };
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++)
		sigaction(stop_signals[i], &action, &loop->former_actions[i]);
}

void loop_end(struct loop *loop)
{
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++)
		sigaction(stop_signals[i], &loop->former_actions[i], NULL);
	free(loop->watched);
}

bool loop_should_stop(const struct loop *loop)
{
	return interrupted || (loop->deadline_ns && clock_ns(CLOCK_MONOTONIC) >= loop->deadline_ns);
}

bool loop_was_interrupted(void)
{
	return interrupted;
}

bool loop_sleep(struct loop *loop, uint64_t until_ns)
{
	uint64_t end = until_ns ?: loop->deadline_ns;
	uint64_t now = clock_ns(CLOCK_MONOTONIC);
	uint64_t left = end > now ? end - now : 0;
	struct timespec timeout = { (time_t)(left / NS_PER_SECOND), (long)(left % NS_PER_SECOND) };
	sigset_t held, former_mask;

	/* A signal between the test and the sleep would otherwise be slept through. */
	sigemptyset(&held);
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++)
		sigaddset(&held, stop_signals[i]);
	sigprocmask(SIG_BLOCK, &held, &former_mask);
	if (!interrupted)
		ppoll(loop->watched, loop->watched_count, end ? &timeout : NULL, &former_mask);
	sigprocmask(SIG_SETMASK, &former_mask, NULL);
	return !loop_should_stop(loop);
}

void loop_watch(struct loop *loop, int fd)
{
	*append(loop->watched, loop->watched_count) = (struct pollfd){ .fd = fd, .events = POLLIN };
}

void loop_unwatch(struct loop *loop, int fd)
{
	for (size_t i = loop->watched_count; i--;)
		if (loop->watched[i].fd == fd)
			loop->watched[i] = loop->watched[--loop->watched_count];
}
