// SPDX-License-Identifier: GPL-2.0-only
#include <malloc.h>
#include <stdlib.h>
#include <syslog.h>

#include "base/comma_list.h"
#include "base/memory.h"
#include "cli/keywords.h"
#include "cli/number.h"
#include "cmd/monitor/errors.h"
#include "cmd/monitor/fold.h"
#include "collect/counters/counters.h"
#include "collect/dev/dev.h"
#include "collect/link/link.h"
#include "collect/mad/mad.h"
#include "collect/qp/qp.h"
#include "collect/stream.h"
#include "collect/verbs/verbs.h"
#include "event/print.h"
#include "print/diag.h"
#include "print/print.h"
#include "scope/words.h"
#include "sys/service.h"
#include "table/shared_fields.h"

/* Devices can come and go under ever new names. */
#define MOST_OUTAGES 1024

struct errors {
	struct stream stream;
	struct scope link;
	int64_t link_index;
	struct number_set pids;
	const char *comms, *jobs;
	struct fold fold;
	/* The ports that have gone down and, with port 0, the devices that have gone. */
	struct event_link *outages;
	size_t outage_count;
};

/* A device that is made again has a new index, and one that is renamed keeps it. */
static bool is_same_device(const struct event_link *one, const struct event_link *other)
{
	return (one->index >= 0 && one->index == other->index) || !strcmp(one->name, other->name);
}

/* A port that comes up, or a device that appears, is news only after it was lost. */
static enum severity follow_outages(struct errors *errors, const struct event *event)
{
	bool begins = !strcmp(event->type, EVENT_PORT_DOWN) ||
		      !strcmp(event->type, EVENT_UNREGISTER);
	bool ends = !strcmp(event->type, EVENT_PORT_UP) || !strcmp(event->type, EVENT_REGISTER);

	for_each_in(outage, errors->outages, begins || ends ? errors->outage_count : 0) {
		if (outage->port != event->link.port || !is_same_device(outage, &event->link))
			continue;
		if (ends)
			*outage = errors->outages[--errors->outage_count];
		return ends ? SEVERITY_NOTICE : event->severity;
	}
	if (begins && errors->outage_count < MOST_OUTAGES &&
	    (event->link.port || event->severity != SEVERITY_INFO))
		*append(errors->outages, errors->outage_count) = event->link;
	return event->severity;
}

/* What is on no link, or on no port of it, may concern any. */
static bool is_on_link(struct errors *errors, const struct event_link *link)
{
	const struct device *device = devices_find(errors->link.kernel, link->name,
						   strlen(link->name));
	int64_t index = link->index < 0 && device ? device->index : link->index;

	if (!errors->link.word || !*link->name)
		return true;
	if (index != errors->link_index &&
	    !scope_has_link(&errors->link, link->name, errors->link.port))
		return false;
	errors->link_index = index >= 0 ? index : errors->link_index;
	return !link->port || scope_has_port(&errors->link, link->port);
}

static bool is_wanted(struct errors *errors, const struct event *event)
{
	return is_on_link(errors, &event->link) &&
	       (!errors->pids.count || (event->pid && number_set_has(&errors->pids, event->pid)) ||
		(event->thread && number_set_has(&errors->pids, event->thread))) &&
	       (!errors->comms || comm_is_listed(errors->comms, event->comm, true)) &&
	       (!errors->jobs || job_is_listed(errors->jobs, event->job));
}

/* Every line ends with its tally and its cause. */
static void complete_fields(struct event *event)
{
	bool has_tally = false;
	struct event_field cause = { .type = EVENT_CAUSE };

	if (event->field_count && event->fields[event->field_count - 1].type == EVENT_CAUSE)
		cause = event->fields[--event->field_count];
	for_each_in(field, event->fields, event->field_count)
		has_tally |= field->type == EVENT_TALLY;
	if (!has_tally)
		event_add(event, EVENT_TALLY);
	event->fields[event->field_count++] = cause;
}

static void show(struct stream *stream, const struct event *original)
{
	struct errors *errors = container_of(stream, struct errors, stream);
	enum severity severity = follow_outages(errors, original);
	struct caller caller;
	struct event event;

	if (severity == SEVERITY_INFO)
		return;
	event = *original;
	event.severity = severity;
	if (event.mad && event.pid) {
		caller = callers_find(&stream->callers, event.pid);
		event.job = *caller.job ? caller.job : NULL;
	}
	complete_fields(&event);
	if (!strcmp(event.type, EVENT_LOST) || is_wanted(errors, &event))
		fold_add(&errors->fold, &event, clock_ns(CLOCK_MONOTONIC));
}

static void after_reading(struct stream *stream)
{
	stream_wake_at(stream, fold_release(&container_of(stream, struct errors, stream)->fold,
					    clock_ns(CLOCK_MONOTONIC)));
}

static void print(const struct event *event)
{
	static const int priorities[] = {
		[SEVERITY_NOTICE] = LOG_NOTICE,
		[SEVERITY_WARNING] = LOG_WARNING,
		[SEVERITY_ERROR] = LOG_ERR,
		[SEVERITY_CRITICAL] = LOG_CRIT,
	};

	if (stdout_is_journal())
		out_format("<%d>", priorities[event->severity]);
	event_print(event, STYLE_MONITOR);
}

static int parse(struct errors *errors, struct args *args)
{
	static const struct keyword keywords[] = {
		KEYWORD(struct errors, "link", link, KEYWORD_OWN, .parse = scope_parse_ports),
		KEYWORD(struct errors, "pid", pids, KEYWORD_NUMBERS, "a process ID",
			.max = UINT32_MAX),
		KEYWORD(struct errors, "comm", comms, KEYWORD_WORD, "the name of a program"),
		KEYWORD(struct errors, "job", jobs, KEYWORD_WORD, "a job"),
	};
	const struct device *device;

	if (args_keywords(args, keywords, errors))
		return -1;
	if (errors->comms && list_is_empty(errors->comms))
		return fail("comm takes the name of a program.");
	if (errors->jobs && list_is_empty(errors->jobs))
		return fail(NO_JOB_NAMED);
	if (!errors->link.word)
		return 0;
	device = devices_load(errors->link.kernel) ? NULL : scope_resolve(&errors->link);
	if (!device)
		return -1;
	errors->link_index = device->index;
	return 0;
}

static int run(struct errors *errors)
{
	struct mad_options mads = { .via = VIA_ANY, .is_for_monitor = true };
	/* One that needs another comes after it. */
	const struct {
		const struct collector_type *type;
		void *options;
	} collectors[] = {
		{ &dev_collector, NULL },  { &link_collector, NULL },
		{ &mad_collector, &mads }, { &verbs_collector, NULL },
		{ &qp_collector, NULL },   { &counters_collector, NULL },
	};
	struct stream *stream = &errors->stream;
	bool had_timestamps = print_style.timestamps;

	print_style.timestamps = true;
	stream_begin(stream, true);
	for (size_t i = 0; i < ARRAY_SIZE(collectors) && !stream->has_failed; i++)
		stream_add(stream, collectors[i].type, collectors[i].options, true);
	/* Reading the kernel's types has taken more memory than all the rest will. */
	malloc_trim(0);
	if (!stream->has_failed)
		service_tell_ready();
	stream_run(stream);
	fold_release(&errors->fold, UINT64_MAX);
	out_flush();
	print_style.timestamps = had_timestamps;
	return stream_end(stream);
}

int monitor_errors(struct args *args)
{
	struct errors errors = {
		.stream = { SCOPE_ALL(args), show, .after_reading = after_reading },
		.link = SCOPE_ALL(args),
		.fold.print = print,
	};
	int result = parse(&errors, args) ?: run(&errors);

	number_set_free(&errors.pids);
	free(errors.outages);
	return result;
}
