// SPDX-License-Identifier: GPL-2.0-only
/*
 * race ROUNDS COMMAND [vs COMMAND]...: run them in turns, with their output
 * discarded, and print each one's median milliseconds and peak kilobytes. A
 * shell's fork would cost more than the short commands do.
 */
#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MAX_RUNNERS 8
#define MAX_ROUNDS 255

static struct runner {
	char **words;
	double ms[MAX_ROUNDS];
	long kilobytes;
} runners[MAX_RUNNERS];

static double now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double run(struct runner *runner, const posix_spawn_file_actions_t *quietly)
{
	double start = now_ms();
	struct rusage usage;
	int status;
	pid_t pid;

	if (!runner->words[0])
		errx(2, "a command is missing");
	if (posix_spawnp(&pid, runner->words[0], quietly, NULL, runner->words, environ) ||
	    wait4(pid, &status, 0, &usage) < 0 || status)
		errx(1, "%s failed", runner->words[0]);
	if (usage.ru_maxrss > runner->kilobytes)
		runner->kilobytes = usage.ru_maxrss;
	return now_ms() - start;
}

static int compare(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
	long rounds = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
	posix_spawn_file_actions_t quietly;
	int count = 0;

	if (rounds < 1 || rounds > MAX_ROUNDS)
		errx(2, "usage: race ROUNDS COMMAND [vs COMMAND]...");
	for (int i = 1; i < argc - 1 && count < MAX_RUNNERS; i++) {
		if (i == 1 || !strcmp(argv[i], "vs")) {
			argv[i] = NULL;
			runners[count++].words = argv + i + 1;
		}
	}
	posix_spawn_file_actions_init(&quietly);
	posix_spawn_file_actions_addopen(&quietly, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

	for (long round = 0; round < rounds; round++)
		for (int i = 0; i < count; i++)
			runners[i].ms[round] = run(&runners[i], &quietly);
	for (int i = 0; i < count; i++) {
		qsort(runners[i].ms, rounds, sizeof(double), compare);
		printf("%.2f %ld%c", runners[i].ms[rounds / 2], runners[i].kilobytes,
		       i + 1 < count ? ' ' : '\n');
	}
	return 0;
}
