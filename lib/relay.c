// SPDX-License-Identifier: GPL-2.0-only
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>

#include "relay.h"

#define BATCHES 4
#define BATCH_SIZE (256 << 10) /* much, because waking a thread is slow */
#define AHEAD 2048	       /* how far the cache is asked in advance */
#define CACHE_LINE 64

struct item {
	size_t size;
	uint64_t bytes[];
};

struct batch {
	_Alignas(CACHE_LINE) char items[BATCH_SIZE + AHEAD];
	size_t start, end; /* of the items that wait; an end of 0 ends the thread */
};

static struct {
	struct batch *batches; /* NULL without a relay */
	void (*handle)(const void *item);
	pthread_t thread;
	sem_t full, empty;
	struct batch *filling;
} relay;

static void take(sem_t *semaphore)
{
	while (sem_wait(semaphore))
		;
}

static struct batch *batch_after(struct batch *batch)
{
	return batch + 1 < relay.batches + BATCHES ? batch + 1 : relay.batches;
}

/* The other processor had these lines last, and would keep a copy of any that are only read. */
static void prefetch_to_write(const char *line)
{
#ifdef __x86_64__
	/* Compilers leave it out unless told to, though the oldest processors just ignore it. */
	asm("prefetchw %0" : : "m"(*line));
#else
	__builtin_prefetch(line, 1);
#endif
}

static void handle_batch(struct batch *batch)
{
	const char *at = batch->items + batch->start, *end = batch->items + batch->end;

	batch->start = batch->end;
	while (at < end) {
		const struct item *item = (const void *)at;

		for (size_t i = 0; i < item->size; i += CACHE_LINE)
			__builtin_prefetch(at + AHEAD + i);
		at += item->size;
		relay.handle(item->bytes);
	}
}

static void *handle_batches(void *context __maybe_unused)
{
	for (struct batch *batch = relay.batches;; batch = batch_after(batch)) {
		take(&relay.full);
		if (!batch->end)
			return NULL;
		handle_batch(batch);
		sem_post(&relay.empty);
	}
}

/* Signals that ask the program to stop are for the first thread, which may be asleep. */
static bool create_thread(void)
{
	sigset_t held, former_mask;
	int err;

	sigfillset(&held);
	sigdelset(&held, SIGPIPE);
	pthread_sigmask(SIG_BLOCK, &held, &former_mask);
	err = pthread_create(&relay.thread, NULL, handle_batches, NULL);
	pthread_sigmask(SIG_SETMASK, &former_mask, NULL);
	return !err;
}

static void release(void)
{
	sem_destroy(&relay.full);
	sem_destroy(&relay.empty);
	free(relay.batches);
	relay.batches = NULL;
}

static void begin_filling(struct batch *batch)
{
	batch->start = batch->end = 0;
	relay.filling = batch;
}

bool relay_start(void (*handle)(const void *item))
{
	cpu_set_t cpus;

	/* The call fails only where there are more processors than the set holds. */
	if (!sched_getaffinity(0, sizeof(cpus), &cpus) && CPU_COUNT(&cpus) < 2)
		return false;
	relay.batches = aligned_alloc(CACHE_LINE, BATCHES * sizeof(*relay.batches));
	relay.handle = handle;
	sem_init(&relay.full, 0, 0);
	sem_init(&relay.empty, 0, BATCHES - 1);
	if (!relay.batches || !create_thread()) {
		release();
		return false;
	}
	begin_filling(relay.batches);
	return true;
}

static struct item *next_item(void)
{
	return (void *)(relay.filling->items + relay.filling->end);
}

void *relay_room(void)
{
	return next_item()->bytes;
}

void relay_pass(size_t size)
{
	struct item *item = next_item();

	item->size = (sizeof(*item) + size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
	for (size_t i = 0; i < item->size; i += CACHE_LINE)
		prefetch_to_write((char *)item + AHEAD + i);
	relay.filling->end += item->size;
	if (relay.filling->end + sizeof(*item) + RELAY_MAX_ITEM > BATCH_SIZE) {
		sem_post(&relay.full);
		take(&relay.empty);
		begin_filling(batch_after(relay.filling));
	}
}

/* The unfinished batch is handled here, so that the next item's room does not move. */
void relay_wait(void)
{
	if (!relay.batches || pthread_equal(pthread_self(), relay.thread))
		return;
	for (int i = 1; i < BATCHES; i++)
		take(&relay.empty);
	for (int i = 1; i < BATCHES; i++)
		sem_post(&relay.empty);
	handle_batch(relay.filling);
}

void relay_stop(void)
{
	if (!relay.batches)
		return;
	relay_wait();
	begin_filling(relay.filling);
	sem_post(&relay.full);
	pthread_join(relay.thread, NULL);
	release();
}
