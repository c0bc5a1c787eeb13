// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "collect/verbs/causes/causes.h"
#include "collect/verbs/judge.h"
#include "sys/netns.h"

struct judgement {
	struct call *call;
	struct cause *cause;
	int result;
};

static void explain(const struct call *call, struct cause *cause, const struct verb_cause *table)
{
	for (const struct verb_cause *row = table; row->verbs; row++)
		for (const int *error = row->errors; *error && !cause->format; error++)
			if (row->verbs >> call->raw->verb & 1 && *error == call->raw->error)
				row->explain(call, cause);
}

static void judge_network(struct kernel *kernel, void *context)
{
	struct judgement *judgement = context;
	struct call *call = judgement->call;

	call->kernel = kernel;
	judgement->result = call_find_device(call);
	if (!judgement->result && judgement->cause) {
		explain(call, judgement->cause, path_causes);
		explain(call, judgement->cause, cm_causes);
	}
}

/* Only the network is judged in the caller's namespace, whose sysfs has no cgroups. */
int judge_call(struct call *call, struct cause *cause)
{
	const struct ib_uverbs_modify_qp modify = modification_of(call->raw);
	struct kernel *own = call->stream->scope.kernel;
	struct judgement judgement = { call, cause, 0 };
	bool is_elsewhere = cause && call->caller.netns &&
			    call->caller.netns != netns_of_process(0);
	bool enters = is_elsewhere && (is_of_cm(call->raw) || modify.attr_mask & IBV_QP_AV);
	int err = 0;

	if (cause)
		port_cache_sweep(&call->stream->ports);
	call->link = (struct event_link){ .index = INDEX_OMITTED };
	call->is_in_callers_netns = true;
	if (enters)
		err = caller_run_in_netns(&call->caller, own, judge_network, &judgement);
	if (!enters || err) {
		call->is_in_callers_netns = !is_elsewhere;
		judge_network(own, &judgement);
	} else {
		call->device = NULL;
	}
	if (modify.attr_mask & (IBV_QP_PORT | IBV_QP_AV))
		call->link.port = modify.attr_mask & IBV_QP_PORT ? modify.port_num :
								   modify.dest.port_num;
	if (judgement.result || !cause)
		return judgement.result;

	explain(call, cause, memory_causes);
	explain(call, cause, limit_causes);
	explain(call, cause, argument_causes);
	if (err && !cause->format)
		CAUSE("The cause is not known, since the process's network namespace cannot be entered: %s.",
		      err == -ENOENT ? "it has gone, or is hidden" : strerror(-err));
	return 0;
}
