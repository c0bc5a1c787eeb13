// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "cmd/monitor/monitor.h"
#include "print/diag.h"
#include "print/print.h"
#include "probe/tracer.h"
#include "sys/textfile.h"

enum field {
	DEVICE_NAME,
	CONNECTION,
};

static const char *const fields[] = { [DEVICE_NAME] = "name", [CONNECTION] = "index" };

static const struct {
	const char *tracepoint, *event_type, *client;
	bool has_connection;
} events[] = {
	{ "rpcrdma/rpcrdma_client_add_one", "[CLIENT_ADD]", "rpcrdma", false },
	{ "rpcrdma/rpcrdma_client_register", "[CLIENT_REGISTER]", "rpcrdma", true },
	{ "rpcrdma/rpcrdma_client_unregister", "[CLIENT_UNREGISTER]", "rpcrdma", true },
	{ "rpcrdma/rpcrdma_client_remove_one", "[CLIENT_REMOVE]", "rpcrdma", false },
	{ "rpcrdma/rpcrdma_client_wait_on", "[CLIENT_WAIT]", "rpcrdma", false },
	{ "rpcrdma/rpcrdma_client_completion", "[CLIENT_DRAINED]", "rpcrdma", false },
	{ "rpcrdma/rpcrdma_client_remove_one_done", "[CLIENT_REMOVED]", "rpcrdma", false },
	{ "rdma_cma/cm_add_one", "[CLIENT_ADD]", "rdma_cm", false },
	{ "rdma_cma/cm_remove_one", "[CLIENT_REMOVE]", "rdma_cm", false },
};

/* Those that have appeared with a module. Returns 0 or a negative errno. */
static int attach(struct tracer *tracer)
{
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		int err = tracer_is_attached(tracer, i) ?
				  0 :
				  tracer_attach(tracer, i, events[i].tracepoint, fields,
						ARRAY_SIZE(fields), NULL);

		if (err && err != -ENOENT)
			return err;
	}
	return 0;
}

const char *clients_open(struct monitor *monitor)
{
	const char *reason = NULL;
	struct tracer *tracer = tracer_open(ARRAY_SIZE(events), 0, &reason);
	int err = tracer ? attach(tracer) : 0;

	if (err) {
		tracer_close(tracer);
		return strerror(-err);
	}
	monitor->clients = tracer;
	if (tracer)
		loop_watch(&monitor->loop, tracer_fd(tracer));
	clients_follow_modules(monitor);
	return reason;
}

static bool print_hit(const struct trace_hit *hit, void *context __maybe_unused)
{
	char name[DEVICE_NAME_SIZE];

	hit_text(hit, DEVICE_NAME, name, sizeof(name));
	event_begin(events[hit->point].event_type, clock_ns(CLOCK_MONOTONIC) - hit->monotonic_ns);
	print_key_as("client", "client ");
	print_string(events[hit->point].client);
	print_key_as("rdma_dev", " dev ");
	print_string(name);
	if (events[hit->point].has_connection) {
		print_key_as("connection", " connection ");
		print_uint(hit_number(hit, CONNECTION));
	}
	print_row_end();
	return true;
}

void clients_read(struct monitor *monitor)
{
	if (monitor->clients && !tracer_read(monitor->clients, print_hit, NULL))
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
	err = attach(monitor->clients);
	if (err) {
		notice("Warning: cannot watch a client's tracepoint: %s.", strerror(-err));
	} else if (!strcmp(state, "live") && !tracer_is_attached(monitor->clients, 0) &&
		   !monitor->has_warned_of_clients) {
		notice("Warning: rpcrdma's events will not show; this kernel lacks the tracepoints, "
		       "which Linux 6.12 has.");
		monitor->has_warned_of_clients = true;
	}
}
