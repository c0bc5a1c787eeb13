// SPDX-License-Identifier: GPL-2.0-only
#include <poll.h>
#include <signal.h>
#include <stdlib.h>

#include "out/diag.h"
#include "sys/loop.h"

static const int stop_signals[] = { SIGINT, SIGTERM };
static struct sigaction former_actions[ARRAY_SIZE(stop_signals)];
static volatile sig_atomic_t interrupted;
static uint64_t deadline; /* 0 for none */
static struct pollfd *watched;
static size_t watched_count;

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

void loop_begin(void)
{
	const struct sigaction action = {
		.sa_handler = note_signal,
		.sa_flags = SA_RESETHAND | SA_RESTART,
	};

	interrupted = false;
	deadline = 0;
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++)
		sigaction(stop_signals[i], &action, &former_actions[i]);
}

void loop_end(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++)
		sigaction(stop_signals[i], &former_actions[i], NULL);
	free(watched);
	watched = NULL;
	watched_count = 0;
}

void loop_stop_after(uint64_t ns)
{
	deadline = clock_ns(CLOCK_MONOTONIC) + ns;
}

bool loop_should_stop(void)
{
	return interrupted || (deadline && clock_ns(CLOCK_MONOTONIC) >= deadline);
}

bool loop_was_interrupted(void)
{
	return interrupted;
}

static bool wait_for(struct pollfd *fds, size_t count, uint64_t until_ns)
{
	uint64_t now = clock_ns(CLOCK_MONOTONIC);
	uint64_t left = until_ns > now ? until_ns - now : 0;
	struct timespec timeout = { (time_t)(left / NS_PER_SECOND), (long)(left % NS_PER_SECOND) };
	sigset_t held, former_mask;

	/* A signal between the test and the sleep would otherwise be slept through. */
	sigemptyset(&held);
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++)
		sigaddset(&held, stop_signals[i]);
	sigprocmask(SIG_BLOCK, &held, &former_mask);
	if (!interrupted)
		ppoll(fds, count, until_ns ? &timeout : NULL, &former_mask);
	sigprocmask(SIG_SETMASK, &former_mask, NULL);
	return !loop_should_stop();
}

bool loop_wait(int fd)
{
	return wait_for(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, deadline);
}

void loop_watch(int fd)
{
	watched = resize_array(watched, watched_count + 1, sizeof(*watched));
	watched[watched_count++] = (struct pollfd){ .fd = fd, .events = POLLIN };
}

void loop_unwatch(int fd)
{
	for (size_t i = watched_count; i--;)
		if (watched[i].fd == fd)
			watched[i] = watched[--watched_count];
}

bool loop_sleep(uint64_t until_ns)
{
	return wait_for(watched, watched_count, until_ns);
}
