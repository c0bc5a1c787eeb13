// SPDX-License-Identifier: GPL-2.0-only
/* Collectors under one stream, and their events in both styles. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"
#include "collect/stream.h"
#include "event/print.h"
#include "print/print.h"

static char printed[1024], story[64];
static enum event_style style;

static void note(const char *word)
{
	snprintf(story + strlen(story), sizeof(story) - strlen(story), "%s ", word);
}

static int start(void *self, char reason[COLLECTOR_REASON_SIZE])
{
	struct collector *collector = self;

	snprintf(reason, COLLECTOR_REASON_SIZE, "it is refused");
	stream_wake_at(collector->stream, 1);
	return collector->options ? COLLECTOR_CANNOT_RUN : 0;
}

static void close_one(void *self)
{
	note(((struct collector *)self)->is_hidden ? "close-hidden" : "close");
}

static int read_cause(void *self)
{
	struct event event;

	event_init(&event, "[CAUSE]", SEVERITY_INFO, 0);
	collector_emit(self, &event);
	return 0;
}

static void observe(void *self, const struct event *cause)
{
	struct event event;

	note(cause->type);
	event_init(&event, "[EFFECT]", SEVERITY_ERROR, 0);
	collector_emit(self, &event);
}

static void show(struct stream *stream, const struct event *event)
{
	note(event->type);
	stream->is_done = true;
}

static const struct collector_type causes = { "causes", sizeof(struct collector), .start = start,
					      .read = read_cause, .close = close_one };
static const struct collector_type effects = { "effects",   sizeof(struct collector),
					       { &causes }, observe,
					       start,	    .close = close_one };

static void test_stream(void)
{
	struct stream stream = { .show = show };

	stream_begin(&stream, false);
	CHECK(!stream_add(&stream, &effects, "refused", true) && stream.count == 1);
	CHECK(!stream_add(&stream, &effects, NULL, false));
	stream_run(&stream);
	CHECK(!stream_end(&stream));
	CHECK_TEXT(story, "close [CAUSE] [EFFECT] close close-hidden ");

	stream = (struct stream){ .show = show };
	stream_begin(&stream, false);
	CHECK(stream_add(&stream, &causes, "refused", false) && stream_end(&stream));
}

static void print_one(void *event)
{
	event_print(event, style);
}

static const char *print(struct event *event, enum event_style wanted, bool as_json)
{
	int fd = memfd_create("printed", 0);

	style = wanted;
	print_style.json = as_json;
	memset(printed, 0, sizeof(printed));
	CHECK(!out_divert(fd, print_one, event) && pread(fd, printed, sizeof(printed) - 1, 0) > 0);
	close(fd);
	return printed;
}

static void test_styles(void)
{
	struct event event;

	setenv("TZ", "UTC", 1);
	event_init_at(&event, "[TRIAL]", SEVERITY_ERROR, &(struct event_link){ 0, 1, "a\nb" });
	event.time_ns = 61 * NS_PER_SECOND;
	event.pid = 7;
	event.comm = "job";
	event.peer.address = (struct mad_address){ .lid = 9, .has_lid = true };
	event.cause = "It \"broke\".";
	event_add_hex(&event, "mask", 0x2a);
	event_add(&event, EVENT_PROCESS);
	event_add(&event, EVENT_PEER);
	event_add_text(&event, "was", NULL);
	event_add(&event, EVENT_FLAG, .key = "quiet", .number = false);
	event_add(&event, EVENT_NUMBER, .is_json_only = true, .key = "more", .number = 3);
	event_add(&event, EVENT_CAUSE);

	CHECK_TEXT(
		print(&event, STYLE_MONITOR, false),
		"[TRIAL]\tdev 0 a\\x0ab port 1 mask 0x2a pid 7 comm job peer lid:9 was none: It \"broke\".\n");
	CHECK_TEXT(
		print(&event, STYLE_SNOOP, false),
		"00:01:01.000000 a\\x0ab mask 0x2a pid 7 comm job peer lid:9 was none: It \"broke\".\n");
	CHECK_TEXT(
		print(&event, STYLE_MONITOR, true),
		"{\"event_type\":\"[TRIAL]\",\"rdma_index\":0,\"rdma_dev\":\"a\\nb\",\"port\":1,\"pid\":7,"
		"\"comm\":\"job\",\"peer\":\"lid:9\",\"mask\":\"0x2a\",\"was\":null,\"quiet\":false,"
		"\"more\":3,\"cause\":\"It \\\"broke\\\".\"}\n");
}

int main(void)
{
	test_stream();
	test_styles();
	return 0;
}
