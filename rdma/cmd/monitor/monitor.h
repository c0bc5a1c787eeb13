/* SPDX-License-Identifier: GPL-2.0-only */
/* The monitor's state, and its sources of events. */
#ifndef MONITOR_MONITOR_H
#define MONITOR_MONITOR_H

#include "cmd/monitor/known_devices.h"
#include "kernel/uevents.h"

/* A driver follows its network interface within this time. */
#define PORT_SETTLING_NS (NS_PER_SECOND / 5)

struct monitor {
	struct kernel *kernel;
	struct loop loop;
	struct uevents uevents;
	uint64_t next_poll_ns;
	uint64_t news_ns, ports_asked_ns; /* the latest of each */
	bool asks_ports;		  /* in this poll, even those that have sent no news */
	struct read_errors read_errors;	  /* of polls */

	struct {
		struct netlink notifications; /* not open if the kernel sends none */
		bool announces_renames;	      /* and so all but moves between namespaces */
		unsigned int drops_reported;
		struct known_devices known;
		/* A device that was added, and had gone before it could be asked about. */
		char unseen[DEVICE_NAME_SIZE];
		/* Devices that a uevent has told of, and that the kernel may yet announce. */
		struct arrival {
			uint32_t device_index;
			uint64_t due_ns;
		} * arrivals;
		size_t arrival_count;
		/* Those whose removal it has announced, and whose uevent is still to be read. */
		struct event *removals;
		size_t removal_count;
	} devices;

	struct watched_port *ports;
	size_t port_count;
	unsigned int whole_tables_left; /* for this poll to read */

	struct listener *listeners;
	size_t listener_count;
	struct netlink devlink;

	struct qp_errors *qps;	/* NULL if they are not watched */
	struct tracer *clients; /* NULL if they are not watched */

	unsigned int subjects;
	bool has_failed;
	bool has_polled_ports;
	bool has_tried_devlink;
	bool has_warned_of_clients;
};

/* monitor.c. The context is the monitor. */
event_handler monitor_take_device_event;

/* For news, after which the polls of the next seconds ask every port. */
void monitor_poll_within(struct monitor *monitor, uint64_t ns);

/*
 * devices.c: devices coming, going and changing names. The kernel announces the
 * first two since Linux 6.12, and renames since 6.13, but only in the device's own
 * network namespace, and never a move to another. The rest is found out.
 */
int device_events_open(struct monitor *monitor);
void device_events_close(struct monitor *monitor);
int device_events_read(struct monitor *monitor);
int device_events_take_uevent(struct monitor *monitor, const struct uevent *uevent);

/* Reports what has changed that the kernel does not announce, or else @everything. */
int device_events_poll(struct monitor *monitor, bool everything);

/* ports.c: ports going up and down, and their addresses. The first poll only takes note. */
void ports_poll(struct monitor *monitor);
void ports_close(struct monitor *monitor);

/* News that a poll could miss, because it may be over by then. */
void ports_take_state(struct monitor *monitor, uint32_t device_index, uint32_t port, bool is_up);
void ports_take_netdev(struct monitor *monitor, uint32_t netdev_index, bool is_up);

/* Call before the event is printed. */
void ports_take_device_event(struct monitor *monitor, const struct event *event);

/* async.c: the drivers' own events, from libibverbs where opening does no harm, or else devlink. */
void async_follow_devices(struct monitor *monitor);
void async_close(struct monitor *monitor);
bool async_serves(struct monitor *monitor, uint32_t device_index);
void async_read(struct monitor *monitor);

/* clients.c: the kernel's own users of each device. Returns NULL, or why they cannot be watched. */
const char *clients_open(struct monitor *monitor);
void clients_read(struct monitor *monitor);
void clients_follow_modules(struct monitor *monitor);

#endif
