// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"
#include "probe/tracefs.h"
#include "probe/tracer.h"
#include "sys/privilege.h"

#define RING_SIZE (64 << 10)
#define LONGEST_RECORD 512

struct tracepoint_layout {
	unsigned long id; /* 0 until it is attached */
	unsigned long text_offset, number_offset;
};

/* One for each CPU, shared by all the tracepoints. */
struct ring {
	int cpu, fd;
	struct perf_event_mmap_page *page;
};

struct tracer {
	struct loop *loop;
	const struct tracepoint *points;
	struct tracepoint_layout *attachments;
	size_t point_count;
	struct ring *rings;
	size_t ring_count;
	int *fds;
	size_t fd_count;
	struct trace_hit *hits;
	size_t hit_count;
};

struct sample {
	struct perf_event_header header;
	uint64_t time;
	uint32_t size;
	uint8_t raw[LONGEST_RECORD];
};

/* Returns a descriptor, which the tracer closes, or a negative errno. */
static int open_event(struct tracer *tracer, uint32_t type, uint64_t config, int cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = type,
		.config = config,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_RAW,
		.wakeup_events = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);

	if (fd < 0)
		return -errno;
	*append(tracer->fds, tracer->fd_count) = fd;
	return fd;
}

static size_t mapping_size(void)
{
	return getpagesize() + MAX(RING_SIZE, getpagesize());
}

static int open_ring(struct tracer *tracer, int cpu)
{
	struct ring ring = { cpu, open_event(tracer, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, cpu),
			     NULL };

	if (ring.fd < 0)
		return ring.fd == -ENODEV ? 0 /* it is offline */ : ring.fd;
	ring.page = mmap(NULL, mapping_size(), PROT_READ | PROT_WRITE, MAP_SHARED, ring.fd, 0);
	if (ring.page == MAP_FAILED)
		return -errno;
	*append(tracer->rings, tracer->ring_count) = ring;
	loop_watch(tracer->loop, ring.fd);
	return 0;
}

/* A descriptor for each tracepoint on each CPU is more than the usual 1,024. */
static void allow_many_files(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit)) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

struct tracer *tracer_open(struct loop *loop, const struct tracepoint *points, size_t count,
			   const char **reason)
{
	struct tracer *tracer = zeroed(sizeof(*tracer));
	long cpus = sysconf(_SC_NPROCESSORS_CONF);
	int err = 0;

	tracer->loop = loop;
	tracer->points = points;
	tracer->point_count = count;
	tracer->attachments = zeroed(count * sizeof(*tracer->attachments));
	allow_many_files();
	for (int cpu = 0; cpu < cpus && !err; cpu++)
		err = open_ring(tracer, cpu);
	if (!err && tracefs_path())
		err = tracer_attach(tracer);
	if (!err && tracefs_path())
		return tracer;

	if ((!err || err == -EACCES || err == -EPERM) && !has_capability(CAP_SYS_ADMIN))
		*reason = "tracepoints take privilege; run it as root";
	else
		*reason = err ? strerror(-err) : "mount tracefs on /sys/kernel/tracing";
	tracer_close(tracer);
	return NULL;
}

void tracer_close(struct tracer *tracer)
{
	for (size_t i = 0; i < tracer->ring_count; i++) {
		loop_unwatch(tracer->loop, tracer->rings[i].fd);
		munmap(tracer->rings[i].page, mapping_size());
	}
	while (tracer->fd_count)
		close(tracer->fds[--tracer->fd_count]);
	free(tracer->fds);
	free(tracer->rings);
	free(tracer->attachments);
	free(tracer->hits);
	free(tracer);
}

static int attach(struct tracer *tracer, size_t index)
{
	const struct tracepoint *point = &tracer->points[index];
	struct tracepoint_layout *attachment = &tracer->attachments[index];
	struct trace_format format;
	int err = tracefs_read_format(&format, point->name);

	if (err)
		return err == -ENOENT ? 0 : err;
	attachment->id = format.id;
	attachment->text_offset = tracefs_offset(&format, point->text_field);
	attachment->number_offset = tracefs_offset(&format, point->number_field);

	for (size_t i = 0; i < tracer->ring_count; i++) {
		int fd = open_event(tracer, PERF_TYPE_TRACEPOINT, attachment->id,
				    tracer->rings[i].cpu);

		if (fd == -ENODEV)
			continue;
		if (fd < 0)
			return fd;
		if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, tracer->rings[i].fd))
			return -errno;
	}
	return 0;
}

int tracer_attach(struct tracer *tracer)
{
	int err = 0;

	for (size_t i = 0; i < tracer->point_count && !err; i++)
		if (!tracer_is_attached(tracer, i))
			err = attach(tracer, i);
	return err;
}

bool tracer_is_attached(const struct tracer *tracer, size_t point)
{
	return tracer->attachments[point].id;
}

static bool read_u32(const struct sample *sample, size_t offset, uint32_t *number)
{
	if (!offset || offset + sizeof(*number) > sample->size)
		return false;
	memcpy(number, sample->raw + offset, sizeof(*number));
	return true;
}

static void keep_sample(struct tracer *tracer, const struct sample *sample)
{
	struct trace_hit hit = { .monotonic_ns = sample->time };
	const struct tracepoint_layout *attachment = tracer->attachments;
	uint32_t where;
	uint16_t id;

	memcpy(&id, sample->raw, sizeof(id));
	while (attachment->id != id)
		if (++attachment == tracer->attachments + tracer->point_count)
			return;
	hit.point = &tracer->points[attachment - tracer->attachments];
	hit.has_number = read_u32(sample, attachment->number_offset, &hit.number);
	/* A string's field holds its length above its offset. */
	if (read_u32(sample, attachment->text_offset, &where) &&
	    (where & 0xffff) + (where >> 16) <= sample->size)
		snprintf(hit.text, sizeof(hit.text), "%.*s", (int)(where >> 16),
			 sample->raw + (where & 0xffff));

	*append(tracer->hits, tracer->hit_count) = hit;
}

static void copy_from_ring(void *to, const struct perf_event_mmap_page *page, uint64_t position,
			   size_t size)
{
	const char *data = (const char *)page + page->data_offset;
	size_t start = position % page->data_size;
	size_t before_end = MIN(size, page->data_size - start);

	memcpy(mempcpy(to, data + start, before_end), data, size - before_end);
}

/* The kernel tells of a loss only with its next record, so a full ring is taken for one. */
static bool drain(struct tracer *tracer, struct perf_event_mmap_page *page)
{
	uint64_t head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE);
	uint64_t tail = page->data_tail;
	bool had_room = head - tail + LONGEST_RECORD < page->data_size;
	struct sample sample;

	for (; tail < head; tail += MAX(sample.header.size, sizeof(sample.header))) {
		copy_from_ring(&sample, page, tail, sizeof(sample));
		if (sample.header.type == PERF_RECORD_SAMPLE && sample.size <= sizeof(sample.raw))
			keep_sample(tracer, &sample);
	}
	__atomic_store_n(&page->data_tail, head, __ATOMIC_RELEASE);
	return had_room;
}

static int compare_times(const void *a, const void *b)
{
	const struct trace_hit *one = a, *other = b;

	return (one->monotonic_ns > other->monotonic_ns) -
	       (one->monotonic_ns < other->monotonic_ns);
}

bool tracer_read(struct tracer *tracer, void (*report)(const struct trace_hit *hit))
{
	bool had_room = true;
	size_t before = 0;

	/* Until a round finds nothing, or an event on one CPU could pass its cause on another. */
	tracer->hit_count = 0;
	for (int round = 0; round == 0 || (round < 8 && tracer->hit_count > before); round++) {
		before = tracer->hit_count;
		for (size_t i = 0; i < tracer->ring_count; i++)
			had_room &= drain(tracer, tracer->rings[i].page);
	}
	if (tracer->hit_count)
		qsort(tracer->hits, tracer->hit_count, sizeof(*tracer->hits), compare_times);
	for (size_t i = 0; i < tracer->hit_count; i++)
		report(&tracer->hits[i]);
	return had_room;
}
