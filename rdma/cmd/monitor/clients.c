// SPDX-License-Identifier: GPL-2.0-only
#include "out/diag.h"
#include "sys/loop.h"
#include "cmd/monitor/clients.h"
#include "cmd/monitor/event.h"
#include "out/print.h"
#include "sys/textfile.h"
#include "probe/tracer.h"

struct meaning {
	const char *event_type;
	const char *client;
};

/* clang-format off */
#define POINT(path, number, type, client) \
	{ (path), "name", (number), &(const struct meaning){ "[CLIENT_" type "]", (client) } }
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

static struct tracer *tracer;
static bool has_warned;

const char *clients_open(void)
{
	const char *reason = NULL;

	has_warned = false;
	tracer = tracer_open(points, ARRAY_SIZE(points), &reason);
	clients_look();
	return reason;
}

void clients_close(void)
{
	if (tracer)
		tracer_close(tracer);
	tracer = NULL;
}

static void print_hit(const struct trace_hit *hit)
{
	const struct meaning *meaning = hit->point->context;

	event_begin(meaning->event_type, clock_ns(CLOCK_MONOTONIC) - hit->monotonic_ns);
	print_key_as("client", "client ");
	print_string(meaning->client);
	print_key_as("rdma_dev", " dev ");
	print_string(hit->text);
	if (hit->has_number) {
		print_key_as("connection", " connection ");
		print_uint(hit->number);
	}
	print_row_end();
}

void clients_read(void)
{
	if (tracer && !tracer_read(tracer, print_hit))
		notice("The monitor fell behind, and may have lost events of the kernel's clients.");
}

void clients_look(void)
{
	char state[16];
	int err;

	if (!tracer)
		return;
	/* Read first: by the time a module is live, it has its tracepoints. */
	textfile_read(state, sizeof(state), "/sys/module/rpcrdma/initstate");
	err = tracer_attach(tracer);
	if (err) {
		notice("Warning: cannot watch a client's tracepoint: %s.", strerror(-err));
	} else if (!strcmp(state, "live") && !tracer_is_attached(tracer, 0) && !has_warned) {
		notice("Warning: rpcrdma's events will not show; this kernel lacks the tracepoints, "
		       "which Linux 6.12 has.");
		has_warned = true;
	}
}
