// SPDX-License-Identifier: GPL-2.0-only
/*
 * rdma monitor: the words, and the loop. Events are printed as they come; what
 * has no event is found by polling the devices, soon after a uevent and every
 * second besides.
 */
#include "cmd/commands.h"
#include "cmd/monitor/monitor.h"
#include "cmd/monitor/qp_errors.h"
#include "print/diag.h"
#include "print/output.h"
#include "probe/tracer.h"
#include "scope/scope.h"

#define POLL_INTERVAL_NS NS_PER_SECOND

/* A driver may change a port some time after the news of the cause, or with no news at all. */
#define AFTER_NEWS_NS (3 * NS_PER_SECOND)
#define IDLE_INTERVAL_NS (30 * NS_PER_SECOND)

enum subject {
	DEVICES = 1,
	LINKS = 2,
	CLIENTS = 4,
	EVERYTHING = DEVICES | LINKS | CLIENTS,
	QPS = 8,
};

static int help(void)
{
	return print_usage(
		"Usage: @ [ -j ] [ -t ] monitor [ all | dev | link | clients | qp ]...\n"
		"  dev      devices added, removed and renamed; the default\n"
		"  link     ports up and down; LID, SM, GID and P_Key changes; fatal errors\n"
		"  clients  the kernel's own users of a device, such as NFS\n"
		"  qp       QPs that fail, and the likely cause; not part of all\n");
}

void monitor_poll_within(struct monitor *monitor, uint64_t ns)
{
	monitor->news_ns = clock_ns(CLOCK_MONOTONIC);
	monitor->next_poll_ns = MIN(monitor->next_poll_ns, monitor->news_ns + ns);
}

void monitor_take_device_event(const struct event *event, void *context)
{
	struct monitor *monitor = context;

	ports_take_device_event(monitor, event);
	if (monitor->subjects & DEVICES)
		event_print(event);
	if (monitor->subjects & LINKS)
		monitor_poll_within(monitor, 0);
}

static void take_uevent(const struct uevent *uevent, void *context)
{
	struct monitor *monitor = context;

	if (monitor->subjects & (DEVICES | LINKS) && device_events_take_uevent(monitor, uevent))
		monitor->has_failed = true;
	if (uevent->type == UEVENT_NETDEV)
		ports_take_netdev(monitor, uevent->netdev_index, uevent->is_up);
	/* Any interface may matter: a bond's port follows the others of the bond too. */
	monitor_poll_within(monitor, POLL_INTERVAL_NS);
	if (uevent->type == UEVENT_MODULE || uevent->type == UEVENT_OVERFLOW)
		monitor_poll_within(monitor, 0);
	if (uevent->type == UEVENT_OVERFLOW && monitor->subjects & (DEVICES | LINKS))
		notice("The monitor fell behind and lost news of devices and interfaces. "
		       "Resynchronising: what follows is the net change.");
}

static bool must_ask_ports(const struct monitor *monitor, uint64_t now_ns)
{
	return !monitor->uevents.netdevs.socket ||
	       monitor->ports_asked_ns < monitor->news_ns + AFTER_NEWS_NS ||
	       now_ns >= monitor->ports_asked_ns + IDLE_INTERVAL_NS;
}

static int poll_devices(struct monitor *monitor)
{
	uint64_t now_ns = clock_ns(CLOCK_MONOTONIC);

	monitor->asks_ports = must_ask_ports(monitor, now_ns);
	if (monitor->asks_ports)
		monitor->ports_asked_ns = now_ns;
	read_errors_begin_sample(&monitor->read_errors);
	clients_follow_modules(monitor);
	kernel_drop_caches(monitor->kernel);
	if (monitor->subjects & (DEVICES | LINKS) && device_events_poll(monitor, false))
		return -1;
	if (monitor->subjects & LINKS) {
		if (devices_load(monitor->kernel))
			return -1;
		async_follow_devices(monitor);
		ports_poll(monitor);
	}
	monitor->next_poll_ns = clock_ns(CLOCK_MONOTONIC) + POLL_INTERVAL_NS;
	return monitor->qps ? qp_errors_poll(monitor->qps) : 0;
}

/* In the order in which a device's removal makes them speak. */
static int read_sources(struct monitor *monitor)
{
	clients_read(monitor);
	async_read(monitor);
	if (device_events_read(monitor))
		return -1;
	uevents_read(&monitor->uevents);
	return monitor->has_failed ? -1 : 0;
}

static bool needs_polls(const struct monitor *monitor)
{
	return monitor->subjects != DEVICES || !monitor->devices.announces_renames ||
	       monitor->devices.arrival_count;
}

static int open_sources(struct monitor *monitor, bool may_lack_clients)
{
	const char *reason = monitor->subjects & CLIENTS ? clients_open(monitor) : NULL;
	int err;

	if (reason && !may_lack_clients)
		return fail("Cannot watch the kernel's clients: %s.", reason);
	if (reason)
		notice("Warning: the kernel's clients are left out: %s.", reason);

	/* Before the first poll, so that nothing falls between. */
	monitor->uevents.take = take_uevent;
	monitor->uevents.context = monitor;
	err = uevents_open(&monitor->uevents, &monitor->loop, true);
	if (monitor->subjects & (DEVICES | LINKS) && device_events_open(monitor))
		return -1;
	if (err && !needs_polls(monitor))
		notice("Warning: cannot listen to uevents: %s. A device that changes its namespace will not show.",
		       strerror(-err));
	else if (err)
		notice("Warning: cannot listen to uevents and rtnetlink: %s. A change that lasts less than a second may be missed.",
		       strerror(-err));
	if (monitor->subjects & LINKS && poll_devices(monitor))
		return -1;
	monitor->qps = monitor->subjects & QPS ? qp_errors_open(monitor->kernel) : NULL;
	return monitor->subjects & QPS && !monitor->qps ? -1 : 0;
}

static int run(struct monitor *monitor, bool may_lack_clients)
{
	int result;

	monitor->next_poll_ns = clock_ns(CLOCK_MONOTONIC) + POLL_INTERVAL_NS;
	loop_begin(&monitor->loop, true);
	result = open_sources(monitor, may_lack_clients);
	for (bool goes_on = true; goes_on && !result && !out_flush();) {
		goes_on = loop_sleep(&monitor->loop,
				     needs_polls(monitor) ? monitor->next_poll_ns : 0);
		result = read_sources(monitor);
		if (!result && (!goes_on || clock_ns(CLOCK_MONOTONIC) >= monitor->next_poll_ns))
			result = poll_devices(monitor);
	}

	if (monitor->qps && qp_errors_close(monitor->qps))
		result = -1;
	async_close(monitor);
	ports_close(monitor);
	device_events_close(monitor);
	uevents_close(&monitor->uevents, &monitor->loop);
	if (monitor->clients)
		tracer_close(monitor->clients);
	loop_end(&monitor->loop);
	return read_errors_end(&monitor->read_errors) ?: result;
}

int monitor_command(struct args *args)
{
	static const struct {
		const char *name;
		unsigned int subjects;
	} words[] = {
		{ "help", 0 },	   { "all", EVERYTHING },  { "dev", DEVICES },
		{ "link", LINKS }, { "clients", CLIENTS }, { "qp", QPS },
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
	return run(&(struct monitor){ .kernel = args->context, .subjects = subjects ?: DEVICES },
		   !names_clients);
}
