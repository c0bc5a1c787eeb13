// SPDX-License-Identifier: GPL-2.0-only
/* MADs from eBPF programs, which work on an unpatched kernel. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "out/diag.h"
#include "sys/loop.h"
#include "probe/hooks.h"
#include "probe/libbpf.h"
#include "cmd/snoop/bpf/shared.h"
#include "cmd/snoop/source.h"

#define PAUSED (-EAGAIN)

/* From embed.S. */
extern const char mad_bpf[], mad_bpf_end[];

static const uint32_t only_key;

static struct {
	struct bpf_object *object;
	struct ring_buffer *ring;
	record_handler *handler;
	void *context;
	uint64_t boot_time_ns;
} capture;

static int map_fd(const char *name)
{
	return libbpf.bpf_object__find_map_fd_by_name(capture.object, name);
}

static int take_sample(void *context __maybe_unused, void *sample, size_t size)
{
	/* The ring is read-only, and the time has to change. */
	union record_buffer copy;

	if (size < sizeof(struct mad_record)) {
		hooks_follow_modules();
		return 0;
	}
	memcpy(&copy, sample, MIN(size, sizeof(copy)));
	copy.record.time_ns += capture.boot_time_ns;
	return capture.handler(&copy.record, capture.context) ? 0 : PAUSED;
}

static int explain_load_failure(int err)
{
	if (err == EPERM || (err == EACCES && geteuid()))
		return fail("Cannot start eBPF capture: %s. Run it as root, with CAP_SYS_ADMIN.",
			    strerror(err));
	if (access("/sys/kernel/btf/vmlinux", F_OK))
		return fail(
			"Cannot start eBPF capture: this kernel does not describe its types. It "
			"needs CONFIG_DEBUG_INFO_BTF_MODULES, and Linux 5.11 or later.");
	return fail("Cannot start eBPF capture: %s. It needs Linux 5.11 or later, and an ib_core "
		    "built with BTF; set RDMA_DEBUG=1 for the details.",
		    strerror(err));
}

static int load_programs(const struct mad_filter *filter)
{
	const struct capture_control control = { .filter = *filter,
						 .has_stand_ins = hooks_need_stand_ins() };

	capture.object = libbpf.bpf_object__open_mem(mad_bpf,
						     mad_bpf_end - mad_bpf, NULL);
	if (!capture.object || libbpf.bpf_object__load(capture.object) ||
	    libbpf.bpf_map_update_elem(map_fd("control"), &only_key, &control, BPF_ANY))
		return explain_load_failure(errno);

	capture.ring = libbpf.ring_buffer__new(map_fd("ring"), take_sample, NULL, NULL);
	return capture.ring ? 0 : explain_load_failure(errno);
}

static void bpf_close(void)
{
	hooks_detach();
	libbpf.ring_buffer__free(capture.ring);
	libbpf.bpf_object__close(capture.object);
	memset(&capture, 0, sizeof(capture));
}

static int bpf_open(const struct query *query, record_handler *handler, void *context)
{
	if (libbpf_load())
		return -1;
	capture.handler = handler;
	capture.context = context;
	if (!load_programs(&query->filter) && !hooks_attach(capture.object))
		return 0;
	bpf_close();
	return -1;
}

static int bpf_fd(void)
{
	return libbpf.ring_buffer__epoll_fd(capture.ring);
}

static int bpf_read(void)
{
	int result;

	/* Taken anew each time, because the wall clock can be stepped. */
	capture.boot_time_ns = clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_MONOTONIC);
	result = libbpf.ring_buffer__consume(capture.ring);
	if (result < 0 && result != PAUSED)
		return fail("Cannot read the capture: %s.", strerror(-result));
	return 0;
}

/* The kernel skips a program that was preempted on the same CPU, and counts that. */
static uint64_t times_skipped(const char *name)
{
	struct bpf_program *program = libbpf.bpf_object__find_program_by_name(capture.object, name);
	struct bpf_prog_info info = { 0 };
	uint32_t size = sizeof(info);

	libbpf.bpf_obj_get_info_by_fd(libbpf.bpf_program__fd(program), &info, &size);
	return info.recursion_misses;
}

static uint64_t bpf_dropped(void)
{
	uint64_t skipped = times_skipped("sent") + times_skipped("received");
	struct capture_control control = { 0 };

	libbpf.bpf_map_lookup_elem(map_fd("control"), &only_key, &control);
	return control.dropped + skipped - MIN(skipped, control.stood_in);
}

const struct source bpf_source = {
	.name = "bpf",
	.open = bpf_open,
	.fd = bpf_fd,
	.read = bpf_read,
	.stop = hooks_detach,
	.dropped = bpf_dropped,
	.close = bpf_close,
};
