// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <sys/resource.h>

#include "cmd/snoop/run.h"
#include "print/diag.h"
#include "print/output.h"

/* Reading an event costs more than causing it, so a fair share of a processor is too little. */
#define READER_NICENESS (-5)

void run_announce(struct run *run, const struct scope *scope, uint64_t duration_ns)
{
	/* A priority that the user has chosen stands. Without the right to this one, drops are counted. */
	if (!getpriority(PRIO_PROCESS, 0))
		setpriority(PRIO_PROCESS, 0, READER_NICENESS);
	notice("listening on %s via %s", scope->word ?: "all links", run->source->name);
	if (duration_ns)
		run->loop.deadline_ns = clock_ns(CLOCK_MONOTONIC) + duration_ns;
}

void run_count_one(struct run *run)
{
	run->is_complete |= ++run->kept == run->limit || run->has_failed ||
			    (!run->never_waits && out_error());
}

/* Under a flood a live source never runs dry, so the signals are checked here too. */
bool run_wants_more(const struct run *run)
{
	return !run->is_complete && (run->is_draining || !loop_should_stop(&run->loop));
}

static bool read_and_flush(struct run *run)
{
	int result = run->after_read(run, run->source->read(run->source));

	run->has_failed |= result < 0;
	if (!run->never_waits)
		out_flush();
	return out_error() || result || run->is_complete || run->has_failed;
}

static bool wait_for_more(struct run *run)
{
	uint64_t deadline_ns = run->loop.deadline_ns;

	return run->never_waits ?
		       !loop_should_stop(&run->loop) :
		       loop_sleep(&run->loop,
				  deadline_ns ? MIN(run->wake_ns, deadline_ns) : run->wake_ns);
}

void run_until_done(struct run *run)
{
	loop_watch(&run->loop, run->source->fd);
	while (wait_for_more(run))
		if (read_and_flush(run))
			return;
	run->source->stop(run->source);
	run->is_draining = true;
	read_and_flush(run);
}

void run_report(const struct run *run, const char *fate)
{
	struct source *source = run->source;

	if (source->name)
		notice("%" PRIu64 " %s, %" PRIu64 " dropped", run->kept, fate,
		       source->dropped(source));
	else
		notice("%" PRIu64 " %s, %" PRIu64 " dropped, %" PRIu64 " other packets skipped%s%s",
		       run->kept, fate, source->dropped(source), source->skipped,
		       source->why_no_mad ? "; the file has no MAD, only " : "",
		       source->why_no_mad ?: "");
}
