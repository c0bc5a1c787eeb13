// SPDX-License-Identifier: GPL-2.0-only
/*
 * rdma monitor: the words, and the loop. Events are printed as they come; what
 * has no event is found by a look at the devices, soon after a hint and every
 * second besides.
 */
#include "out/diag.h"
#include "sys/loop.h"
#include "cmd/monitor/async.h"
#include "cmd/monitor/clients.h"
#include "cmd/monitor/devices.h"
#include "cmd/monitor/ports.h"
#include "cmd/commands.h"
#include "out/output.h"

#define LOOK_INTERVAL_NS NS_PER_SECOND

enum subject {
	DEVICES = 1,
	LINKS = 2,
	CLIENTS = 4,
	EVERYTHING = DEVICES | LINKS | CLIENTS,
};

static struct {
	unsigned int subjects;
	uint64_t next_look_ns;
	bool has_failed;
} monitor;

static int help(void)
{
	return print_usage("Usage: @ [ -j ] [ -t ] monitor [ all | dev | link | clients ]...\n"
			   "  dev      devices added, removed and renamed; the default\n"
			   "  link     ports up and down; LID, SM, GID and P_Key changes\n"
			   "  clients  the kernel's own users of a device, such as NFS\n");
}

static void look_within(uint64_t ns)
{
	uint64_t then = clock_ns(CLOCK_MONOTONIC) + ns;

	monitor.next_look_ns = MIN(monitor.next_look_ns, then);
}

static void take_device_event(const struct event *event)
{
	ports_take_device_event(event);
	if (monitor.subjects & DEVICES)
		event_print(event);
	if (monitor.subjects & LINKS)
		look_within(0);
}

static void take_port_news(uint32_t device_index, uint32_t port, enum port_news news)
{
	if (news != PORT_CHANGED)
		ports_take_state(device_index, port, news == PORT_WENT_UP);
	look_within(news == PORT_CHANGED ? 0 : PORT_SETTLING_NS);
}

static void take_hint(const struct hint *hint)
{
	if (monitor.subjects & (DEVICES | LINKS) && device_events_take_hint(hint))
		monitor.has_failed = true;

	if (hint->type == HINT_NETDEV && ports_take_netdev(hint->netdev_index, hint->is_up))
		look_within(PORT_SETTLING_NS);
	if (hint->type == HINT_MODULE || hint->type == HINT_OVERFLOW)
		look_within(0);
	if (hint->type == HINT_OVERFLOW && monitor.subjects != CLIENTS)
		notice("The monitor fell behind and lost news of devices and interfaces. "
		       "Resynchronising: what follows is the net change.");
}

static int look(void)
{
	const struct devices *devices;

	clients_look();
	devices_forget();
	if (monitor.subjects & (DEVICES | LINKS) && device_events_look(false))
		return -1;
	if (monitor.subjects & LINKS) {
		devices = devices_get();
		if (!devices)
			return -1;
		async_follow(devices);
		ports_look(devices);
	}
	monitor.next_look_ns = clock_ns(CLOCK_MONOTONIC) + LOOK_INTERVAL_NS;
	return 0;
}

/* In the order in which a device's removal makes them speak. */
static int read_sources(void)
{
	int lost;

	clients_read();
	async_read(take_port_news);
	lost = device_events_read();
	if (lost > 0)
		notice("The monitor fell behind and lost %d events. Resynchronising: what follows "
		       "is the net change.",
		       lost);
	if (lost < 0 || (lost && device_events_look(true)))
		return -1;
	hints_read(take_hint);
	return monitor.has_failed ? -1 : 0;
}

static bool needs_looks(void)
{
	return monitor.subjects != DEVICES || !device_events_are_announced();
}

static int open_sources(bool may_lack_clients)
{
	const char *reason = monitor.subjects & CLIENTS ? clients_open() : NULL;

	if (reason && !may_lack_clients)
		return fail("Cannot watch the kernel's clients: %s.", reason);
	if (reason)
		notice("Warning: the kernel's clients are left out: %s.", reason);

	/* Before the first look, so that nothing falls between. */
	hints_open();
	if (monitor.subjects & (DEVICES | LINKS) && device_events_open(take_device_event))
		return -1;
	if (!needs_looks())
		hints_close();
	return monitor.subjects & LINKS ? look() : 0;
}

static int run(unsigned int subjects, bool may_lack_clients)
{
	int result;

	monitor.subjects = subjects;
	monitor.has_failed = false;
	monitor.next_look_ns = clock_ns(CLOCK_MONOTONIC) + LOOK_INTERVAL_NS;
	loop_begin();
	result = open_sources(may_lack_clients);

	while (!result && !out_flush()) {
		bool goes_on = loop_sleep(needs_looks() ? monitor.next_look_ns : 0);

		result = read_sources();
		if (!result && (!goes_on || clock_ns(CLOCK_MONOTONIC) >= monitor.next_look_ns))
			result = look();
		if (!goes_on)
			break;
	}

	async_close();
	ports_forget();
	device_events_close();
	hints_close();
	clients_close();
	loop_end();
	return result;
}

int monitor_command(struct args *args)
{
	static const struct {
		const char *name;
		unsigned int subjects;
	} words[] = {
		{ "help", 0 },	   { "all", EVERYTHING },  { "dev", DEVICES },
		{ "link", LINKS }, { "clients", CLIENTS },
	};
	unsigned int subjects = 0;
	bool names_clients = false;

	while (args->count) {
		int word = args_choose(args, "monitor command", ABBREVIATED, words);

		if (word < 0)
			return -1;
		if (!words[word].subjects)
			return help();
		subjects |= words[word].subjects;
		names_clients |= words[word].subjects == CLIENTS;
	}
	return nldev_connect() ?: run(subjects ?: DEVICES, !names_clients);
}
