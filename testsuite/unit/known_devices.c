// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "check.h"
#include "collect/dev/known_devices.h"
#include "uapi/rdma/nldev.h"

#define DEVICE(what, index, name) \
	(&(struct device_change){ RDMA_##what##_EVENT, true, index, name, 0, 0, "" })
#define PORT(what, index, name, netdev_index, netdev)                                             \
	(&(struct device_change){ RDMA_NETDEV_##what##_EVENT, true, index, name, 1, netdev_index, \
				  netdev })

static struct known_devices replayed;
static char story[256];

static void note(const struct device_change *change, void *context __maybe_unused)
{
	size_t length = strlen(story);

	snprintf(story + length, sizeof(story) - length, "%u:%s:%s ", change->type,
		 change->device_name, change->netdev_name);
	known_apply(&replayed, change);
}

static void three_devices(struct known_devices *state)
{
	known_apply(state, DEVICE(REGISTER, 0, "a"));
	known_apply(state, PORT(ATTACH, 0, "a", 10, "ea"));
	known_apply(state, DEVICE(REGISTER, 1, "b"));
	known_apply(state, PORT(ATTACH, 1, "b", 11, "eb"));
	known_apply(state, DEVICE(REGISTER, 2, "c"));
	known_apply(state, PORT(ATTACH, 2, "c", 12, "ec"));
}

int main(void)
{
	struct known_devices before = { 0 }, after = { 0 };

	three_devices(&before);
	three_devices(&after);
	three_devices(&replayed);
	known_apply(&after, DEVICE(UNREGISTER, 0, "a"));
	known_apply(&after, DEVICE(RENAME, 1, "B"));
	known_apply(&after, PORT(RENAME, 0, "", 11, "EB"));
	known_apply(&after, PORT(DETACH, 2, "c", 0, ""));
	known_apply(&after, PORT(ATTACH, 2, "c", 13, "ed"));
	known_apply(&after, DEVICE(REGISTER, 3, "d"));

	known_compare(&before, &after, note, NULL);
	CHECK_TEXT(story, "3:c: 3:a: 1:a: 4:B: 5::EB 2:c:ed 0:d: ");

	/* Whoever follows the reported events ends up knowing the truth. */
	story[0] = '\0';
	known_free(&before);
	before = replayed;
	replayed = (struct known_devices){ 0 };
	known_compare(&before, &after, note, NULL);
	CHECK_TEXT(story, "");

	known_free(&before);
	known_free(&after);
	return 0;
}
