// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "check.h"
#include "cmd/monitor/known_devices.h"

#define DEVICE(what, index, name) \
	(&(struct event){ RDMA_##what##_EVENT, true, index, name, 0, 0, "" })
#define PORT(what, index, name, netdev_index, netdev) \
	(&(struct event){ RDMA_NETDEV_##what##_EVENT, true, index, name, 1, netdev_index, netdev })

static struct state replayed;
static char story[256];

static void note(const struct event *event)
{
	size_t length = strlen(story);

	snprintf(story + length, sizeof(story) - length, "%u:%s:%s ", event->type,
		 event->device_name, event->netdev_name);
	state_apply(&replayed, event);
}

static void three_devices(struct state *state)
{
	state_apply(state, DEVICE(REGISTER, 0, "a"));
	state_apply(state, PORT(ATTACH, 0, "a", 10, "ea"));
	state_apply(state, DEVICE(REGISTER, 1, "b"));
	state_apply(state, PORT(ATTACH, 1, "b", 11, "eb"));
	state_apply(state, DEVICE(REGISTER, 2, "c"));
	state_apply(state, PORT(ATTACH, 2, "c", 12, "ec"));
}

int main(void)
{
	struct state before = { 0 }, after = { 0 };

	three_devices(&before);
	three_devices(&after);
	three_devices(&replayed);
	state_apply(&after, DEVICE(UNREGISTER, 0, "a"));
	state_apply(&after, DEVICE(RENAME, 1, "B"));
	state_apply(&after, PORT(RENAME, 0, "", 11, "EB"));
	state_apply(&after, PORT(DETACH, 2, "c", 0, ""));
	state_apply(&after, PORT(ATTACH, 2, "c", 13, "ed"));
	state_apply(&after, DEVICE(REGISTER, 3, "d"));

	state_compare(&before, &after, note);
	CHECK_TEXT(story, "3:c: 3:a: 1:a: 4:B: 5::EB 2:c:ed 0:d: ");

	/* Whoever follows the reported events ends up knowing the truth. */
	story[0] = '\0';
	state_free(&before);
	before = replayed;
	replayed = (struct state){ 0 };
	state_compare(&before, &after, note);
	CHECK_TEXT(story, "");

	state_free(&before);
	state_free(&after);
	return 0;
}
