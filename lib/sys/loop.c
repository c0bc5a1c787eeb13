// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "sys/loop.h"

#define STALL_SECONDS 3

/* The first descriptors that are watched. */
enum {
	READER,
	KEYS
};

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP };
static volatile sig_atomic_t interrupted;

uint64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/* The alarm breaks into a call that began to block after the signal had come. */
static void note_signal(int number)
{
	if (number != SIGALRM && !interrupted)
		sigaction(SIGALRM, &(struct sigaction){ .sa_handler = note_signal }, NULL);
	if (number == SIGALRM || !interrupted)
		alarm(1);
	interrupted = true;
}

void loop_begin(struct loop *loop, bool needs_reader)
{
	struct stat output;

	*loop = (struct loop){ 0 };
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++) {
		sigaction(stop_signals[i], NULL, &loop->former_actions[i]);
		/* nohup has its way. A shell ignores SIGINT for any job in the background. */
		if (stop_signals[i] != SIGHUP || loop->former_actions[i].sa_handler != SIG_IGN)
			sigaction(stop_signals[i], &(struct sigaction){ .sa_handler = note_signal },
				  NULL);
	}
	needs_reader = needs_reader && !fstat(STDOUT_FILENO, &output) &&
		       (S_ISFIFO(output.st_mode) || S_ISSOCK(output.st_mode));
	*append(loop->watched,
		loop->watched_count) = (struct pollfd){ .fd = needs_reader ? STDOUT_FILENO : -1 };
	loop_watch(loop, -1);
}

/* After a signal the program is about to end, and another one must not cut that short. */
void loop_end(struct loop *loop)
{
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals) && !interrupted; i++)
		sigaction(stop_signals[i], &loop->former_actions[i], NULL);
	keyboard_close(&loop->keyboard);
	free(loop->watched);
}

bool loop_should_stop(const struct loop *loop)
{
	return interrupted || loop->has_lost_reader || loop->has_quit ||
	       (loop->deadline_ns && clock_ns(CLOCK_MONOTONIC) >= loop->deadline_ns);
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

	loop->watched[KEYS] = (struct pollfd){ keyboard_listen(&loop->keyboard), POLLIN, 0 };
	/* A signal between the test and the sleep would otherwise be slept through. */
	sigemptyset(&held);
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++)
		sigaddset(&held, stop_signals[i]);
	sigprocmask(SIG_BLOCK, &held, &former_mask);
	if (!interrupted)
		ppoll(loop->watched, loop->watched_count, end ? &timeout : NULL, &former_mask);
	sigprocmask(SIG_SETMASK, &former_mask, NULL);
	loop->has_quit |= loop->watched[KEYS].revents && keyboard_says_quit();
	/* The next write would end the program in the same way, but may be days off. */
	if (!interrupted && loop->watched[READER].revents) {
		loop->has_lost_reader = true;
		raise(SIGPIPE);
	}
	return !loop_should_stop(loop);
}

void loop_watch(struct loop *loop, int fd)
{
	*append(loop->watched, loop->watched_count) = (struct pollfd){ .fd = fd, .events = POLLIN };
}

bool loop_has_input(const struct loop *loop, int fd)
{
	for_each_in(each, loop->watched, loop->watched_count)
		if (each->fd == fd)
			return each->revents;
	return false;
}

void loop_unwatch(struct loop *loop, int fd)
{
	for (size_t i = loop->watched_count; --i > KEYS;)
		if (loop->watched[i].fd == fd)
			loop->watched[i] = loop->watched[--loop->watched_count];
}

size_t write_all(int fd, const void *bytes, size_t length)
{
	uint64_t stalled_since_ns = 0;
	size_t done = 0;

	while (done < length) {
		ssize_t written = write(fd, (const char *)bytes + done, length - done);

		if (written >= 0) {
			done += written;
			stalled_since_ns = 0;
			continue;
		}
		if (errno == EAGAIN)
			poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
		else if (errno != EINTR)
			break;
		if (!interrupted)
			continue;
		stalled_since_ns = stalled_since_ns ?: clock_ns(CLOCK_MONOTONIC);
		if (clock_ns(CLOCK_MONOTONIC) - stalled_since_ns >= STALL_SECONDS * NS_PER_SECOND) {
			errno = ETIMEDOUT;
			break;
		}
	}
	return done;
}
