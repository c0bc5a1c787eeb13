// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/monitor/monitor.h"
#include "out/diag.h"
#include "out/print.h"
#include "probe/tracer.h"
#include "sys/textfile.h"

struct client_event {
	const char *event_type;
	const char *client;
};

/* clang-format off */
#define POINT(path, number, type, client) \
	{ (path), "name", (number), &(const struct client_event){ "[CLIENT_" type "]", (client) } }
#define RPCRDMA(event, number, type) POINT("rpcrdma/rpcrdma_client_" event, number, type, "rpcrdma")
/* clang-format on */

static const struct tracepoint points[] = {
	RPCRDMA("add_one", NULL, "ADD"),
	RPCRDMA("register", "index", "REGISTER"),
	RPCRDMA("unregister", "index", "UNREGISTER"),
	RPCRDMA("remove_one", NULL, "REMOVE"),
	RPCRDMA("wait_on", NULL, "WAIT"),
	RPCRDMA("completion", NULL, "DRAINED"),
	RPCRDMA("remove_one_done", NULL, "REMOVED"),
	POINT("rdma_cma/cm_add_one", NULL, "ADD", "rdma_cm"),
	POINT("rdma_cma/cm_remove_one", NULL, "REMOVE", "rdma_cm"),
};

const char *clients_open(struct monitor *monitor)
{
	const char *reason = NULL;

	monitor->clients = tracer_open(&monitor->loop, points, ARRAY_SIZE(points), &reason);
	clients_follow_modules(monitor);
	return reason;
}

static void print_hit(const struct trace_hit *hit)
{
	const struct client_event *event = hit->point->context;

	event_begin(event->event_type, clock_ns(CLOCK_MONOTONIC) - hit->monotonic_ns);
	print_key_as("client", "client ");
	print_string(event->client);
	print_key_as("rdma_dev", " dev ");
	print_string(hit->text);
	if (hit->has_number) {
		print_key_as("connection", " connection ");
		print_uint(hit->number);
	}
	print_row_end();
}

void clients_read(struct monitor *monitor)
{
	if (monitor->clients && !tracer_read(monitor->clients, print_hit))
		notice("The monitor fell behind, and may have lost events of the kernel's clients.");
}

void clients_follow_modules(struct monitor *monitor)
{
	char state[16];
	int err;

	if (!monitor->clients)
		return;
	/* Read first: by the time a module is live, it has its tracepoints. */
	textfile_read(state, sizeof(state), "/sys/module/rpcrdma/initstate");
	err = tracer_attach(monitor->clients);
	if (err) {
		notice("Warning: cannot watch a client's tracepoint: %s.", strerror(-err));
	} else if (!strcmp(state, "live") && !tracer_is_attached(monitor->clients, 0) &&
		   !monitor->has_warned_of_clients) {
		notice("Warning: rpcrdma's events will not show; this kernel lacks the tracepoints, "
		       "which Linux 6.12 has.");
		monitor->has_warned_of_clients = true;
	}
}
