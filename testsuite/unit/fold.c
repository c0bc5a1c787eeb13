// SPDX-License-Identifier: GPL-2.0-only
/* Which events become one line, and when that is printed. */
#include <stdio.h>

#include "check.h"
#include "cmd/monitor/fold.h"

#define SECOND NS_PER_SECOND

static char story[256];
static size_t lines;
static uint64_t total, last_time_ns, last_lid;
static struct peer_list last_peers;

static void print(const struct event *event)
{
	snprintf(story + strlen(story), sizeof(story) - strlen(story), "%s*%d ", event->job,
		 (int)event->count);
	CHECK(event->time_ns >= last_time_ns);
	last_time_ns = event->time_ns;
	last_peers = *event->peers;
	last_lid = event->peer.address.lid;
	total += event->count;
	lines++;
}

static void add(struct fold *fold, const char *job, uint64_t fault, uint64_t time_ns,
		uint64_t now_ns, uint32_t lid)
{
	char name[16];
	struct event event;

	snprintf(name, sizeof(name), "%s", job);
	event_init(&event, "[TRIAL]", SEVERITY_ERROR, time_ns);
	event.job = name;
	event.fault = fault;
	event.peer.address = (struct mad_address){ .lid = lid, .has_lid = lid != 0 };
	event_add(&event, EVENT_TALLY);
	fold_add(fold, &event, now_ns);
	fold_release(fold, now_ns);
}

static struct fold begin(void)
{
	*story = '\0';
	lines = total = last_time_ns = 0;
	return (struct fold){ .print = print };
}

static void test_order(void)
{
	struct fold fold = begin();

	add(&fold, "late", 1, 10 * SECOND, 10 * SECOND, 1);
	add(&fold, "early", 1, 9 * SECOND, 11 * SECOND, 1);
	add(&fold, "late", 2, 11 * SECOND, 11 * SECOND, 1);
	add(&fold, "late", 1, 12 * SECOND, 12 * SECOND, 1);
	CHECK(fold_release(&fold, 13 * SECOND) == 11 * SECOND + FOLD_QUIET_NS && !lines);
	CHECK(!fold_release(&fold, 12 * SECOND + FOLD_QUIET_NS));
	add(&fold, "overdue", 1, SECOND, 20 * SECOND, 1);
	fold_release(&fold, UINT64_MAX);
	CHECK_TEXT(story, "early*1 late*1 late*2 overdue*1 ");
}

static void test_endless_storm(void)
{
	struct fold fold = begin();

	for (uint64_t second = 1; second <= 3600; second++) {
		add(&fold, "storm", 1, second * SECOND, second * SECOND, second);
		if (second == 100)
			add(&fold, "other", 1, second * SECOND, second * SECOND, 1);
		CHECK(second != 104 || strstr(story, "other"));
	}
	fold_release(&fold, UINT64_MAX);
	CHECK_TEXT(
		story,
		"storm*10 storm*40 other*1 storm*160 storm*600 storm*600 storm*600 storm*600 storm*600 storm*390 ");
	CHECK(last_peers.count == MOST_PEERS && last_peers.has_more);
}

static void test_peer_of_later_event(void)
{
	struct fold fold = begin();

	add(&fold, "job", 1, SECOND, SECOND, 0);
	add(&fold, "job", 1, SECOND, SECOND, 7);
	fold_release(&fold, UINT64_MAX);
	CHECK(last_lid == 7 && last_peers.count == 1);
}

static void test_bound(void)
{
	struct fold fold = begin();

	for (uint64_t fault = 0; fault < 1000; fault++)
		add(&fold, "", fault, SECOND, SECOND, 1);
	CHECK(fold.count == FOLD_MAX_LINES);
	fold_release(&fold, UINT64_MAX);
	CHECK(total == 1000);
}

int main(void)
{
	test_order();
	test_endless_storm();
	test_peer_of_later_event();
	test_bound();
	return 0;
}
