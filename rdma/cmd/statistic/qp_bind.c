// SPDX-License-Identifier: GPL-2.0-only
/* Binding QPs to counters by hand, and unbinding them: all that are named, or none. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cmd/statistic/statistic.h"
#include "counters/hazards.h"
#include "counters/qp_survey.h"
#include "kernel/schema.h"
#include "print/diag.h"
#include "scope/scope.h"
#include "sys/process.h"

/* What has been done, so that all of it can be taken back. */
struct rebinding {
	bool undo; /* it unbinds */
	struct step {
		struct target target;
		uint32_t qp, counter;
	} * steps;
	size_t count;

	/* What was asked for: processes, or else QPs, or else all of one counter's. */
	struct number_set pids, qps;
	uint64_t counter;
};

static int note_new_counter(const struct nlmsghdr *message, void *counter)
{
	struct attrs reply;
	int err = nldev_parse(&reply, message);

	if (!err && attrs_get(&reply, ATTR(STAT_COUNTER_ID)))
		*(uint64_t *)counter = attrs_uint(&reply, ATTR(STAT_COUNTER_ID));
	return err;
}

/* A @counter that is NOT_GIVEN is made, and its number set. */
static int send_binding(const struct target *target, bool undo, uint32_t qp, uint64_t *counter)
{
	struct nlmsghdr *request = target_request(target, undo ? RDMA_NLDEV_CMD_STAT_DEL :
								 RDMA_NLDEV_CMD_STAT_SET);

	request->nlmsg_flags |= NLM_F_ACK;
	mnl_attr_put_u32(request, ATTR(STAT_RES), ATTR(RES_QP));
	mnl_attr_put_u32(request, ATTR(STAT_MODE), RDMA_COUNTER_MODE_MANUAL);
	mnl_attr_put_u32(request, ATTR(RES_LQPN), qp);
	if (*counter != NOT_GIVEN)
		mnl_attr_put_u32(request, ATTR(STAT_COUNTER_ID), *counter);
	return nldev_talk(request, note_new_counter, counter);
}

/* A QP that was listed, not named, may have been destroyed meanwhile. */
static int take_step(const struct target *target, uint32_t qp, uint64_t *counter, bool is_named)
{
	struct rebinding *change = target->context;
	int err = send_binding(target, change->undo, qp, counter);
	struct attrs reply;

	if (!err)
		*append(change->steps, change->count) = (struct step){ *target, qp, *counter };
	if (!err || (err == -ENOENT && !is_named &&
		     (change->undo || qp_get(target->device, qp, &reply) == -ENOENT)))
		return 0;
	binding_fail(target, &(struct binding){ qp, *counter, change->undo }, err);
	return VISIT_GIVE_UP;
}

/* A counter goes with its last QP. Its QPs then get a new one, which starts from 0. */
static void take_back(struct rebinding *change)
{
	for (struct step *step = change->steps + change->count; step-- != change->steps;) {
		uint64_t counter = step->counter;
		int err = send_binding(&step->target, !change->undo, step->qp, &counter);

		if (err == -ENOENT && change->undo) {
			counter = NOT_GIVEN;
			err = send_binding(&step->target, false, step->qp, &counter);
			for (struct step *other = change->steps; !err && other < step; other++)
				if (other->counter == step->counter &&
				    other->target.device == step->target.device)
					other->counter = counter;
		}
		if (err && err != -ENOENT)
			target_fail(&step->target, err, NULL, "restore a binding on");
	}
}

static int check_hazards(const struct target *target, bool undo)
{
	struct hazard hazard;
	int result = undo ? 0 : hazard_of_binding(target, &hazard);

	if (result)
		hazard_fail(target, result, &hazard, "bind the QP on");
	return result ? VISIT_GIVE_UP : 0;
}

/* In auto mode the kernel refuses each step, but a process that is bound already needs none. */
static int check_mode(const struct target *target, bool undo)
{
	static const struct name cures[] = { { EINVAL, IN_AUTO_MODE }, { 0 } };
	struct qp_mode mode;
	int err = qp_mode_read(target, &mode);

	if (!err && !mode.criteria)
		return 0;
	target_fail(target, err ?: -EINVAL, err ? NULL : cures,
		    undo ? "unbind on" : "bind the QP on");
	return VISIT_GIVE_UP;
}

static int change_listed(const struct target *target)
{
	struct rebinding *change = target->context;

	if (check_hazards(target, change->undo))
		return VISIT_GIVE_UP;
	for (size_t i = 0; i < change->qps.count; i++)
		for (uint64_t qp = change->qps.ranges[i].first; qp <= change->qps.ranges[i].last;
		     qp++)
			if (take_step(target, qp, &change->counter, true))
				return VISIT_GIVE_UP;
	return 0;
}

static int unbind_counter(const struct target *target)
{
	struct rebinding *change = target->context;
	struct qp_survey survey;
	int err = qp_survey_counters(&survey, target->device, target->port), result = 0;
	bool is_found = false;

	for (size_t i = 0; i < survey.count && !err && !result; i++) {
		if (survey.qps[i].counter != change->counter)
			continue;
		is_found = true;
		result = take_step(target, survey.qps[i].number, &change->counter, false);
	}
	qp_survey_free(&survey);
	return is_found ?
		       result :
		       binding_fail(target, &(struct binding){ NOT_GIVEN, change->counter, true },
				    err ?: -ENOENT);
}

/* One that holds the process's QPs and no other's, so that binding again adds its new QPs. */
static uint64_t own_counter(const struct qp_survey *survey, uint32_t process)
{
	uint64_t counter = NOT_GIVEN;

	for (size_t i = 0; i < survey->count && counter == NOT_GIVEN; i++)
		if (survey->qps[i].process == process)
			counter = survey->qps[i].counter;
	for (size_t i = 0; i < survey->count; i++)
		if (survey->qps[i].counter == counter && survey->qps[i].process != process)
			return NOT_GIVEN;
	return counter;
}

static int change_process(const struct target *target, const struct qp_survey *survey,
			  uint32_t process)
{
	struct rebinding *change = target->context;
	uint64_t counter = own_counter(survey, process);

	for_each_in(qp, survey->qps, survey->count) {
		if (qp->process != process ||
		    (change->undo ? qp->counter == NOT_GIVEN :
				    qp->counter != NOT_GIVEN && qp->counter == counter))
			continue;
		if (change->undo)
			counter = qp->counter;
		if (take_step(target, qp->number, &counter, false))
			return VISIT_GIVE_UP;
	}
	return 0;
}

struct process_change {
	struct rebinding change; /* first, as the context of every step */
	struct number_set found;
};

static int change_processes(const struct target *target)
{
	struct process_change *processes = target->context;
	struct number_set done = { 0 };
	struct qp_survey survey;
	int err = qp_survey_take(&survey, target->device, target->port);
	int result = err && target_fail(target, err, NULL, "list the QPs and counters of") ?
			     VISIT_GIVE_UP :
			     0;

	for (size_t i = 0; i < survey.count && !err && !result; i++) {
		const struct surveyed_qp *qp = &survey.qps[i];

		if (!qp->process ||
		    !(number_set_has(&processes->change.pids, qp->process) ||
		      (qp->thread && number_set_has(&processes->change.pids, qp->thread))))
			continue;
		number_set_add(&processes->found, qp->process, qp->process);
		number_set_add(&processes->found, qp->thread, qp->thread);
		if (!done.count)
			result = check_mode(target, processes->change.undo) ?:
					 check_hazards(target, processes->change.undo);
		if (!result && !number_set_has(&done, qp->process))
			result = change_process(target, &survey, qp->process);
		number_set_add(&done, qp->process, qp->process);
	}
	number_set_free(&done);
	qp_survey_free(&survey);
	return result;
}

static int check_all_found(const struct process_change *processes)
{
	const struct number_set *pids = &processes->change.pids;

	for (size_t i = 0; i < pids->count; i++)
		for (uint64_t pid = pids->ranges[i].first; pid <= pids->ranges[i].last; pid++)
			if (!pid || !number_set_has(&processes->found, pid))
				return fail(
					process_name(pid).is_known ?
						"Process %" PRIu64
						" has no QP on a port here, so nothing has changed." :
						"There is no process %" PRIu64
						", so nothing has changed.",
					pid);
	return 0;
}

static int parse_list(struct args *args, const char *what, struct number_set *set)
{
	const char *list = args_value(args, !strcmp(what, "pid") ? "the processes, as N[,N]" :
								   "the QPs, as N[,N]");

	return list ? number_set_parse(set, list, what, UINT32_MAX) : -1;
}

static int parse_counter(struct args *args, uint64_t *counter)
{
	return args_number(args, "cntn", 0, UINT32_MAX, counter);
}

/* "lqpn LIST [cntn N]", or for unbinding "cntn N [lqpn LIST]"; or "pid LIST". */
static int parse(struct rebinding *change, const struct scope *scope, struct args *args)
{
	const char *const keys[] = { change->undo ? "cntn" : "lqpn", "pid" };
	int by_pid = scope->word ? args_choose(args, "parameter", ABBREVIATED, keys) : 1;

	if (by_pid)
		return by_pid < 0 ? -1 : parse_list(args, "pid", &change->pids) ?: args_end(args);
	if (!scope->port)
		return fail("Wrong device name - %s. Name a port, as in %.*s/1.", scope->word,
			    (int)scope->name_length, scope->word);
	if (change->undo)
		return parse_counter(args, &change->counter) ||
				       (args->count && (args_expect(args, "lqpn") ||
							parse_list(args, "lqpn", &change->qps))) ?
			       -1 :
			       args_end(args);
	return parse_list(args, "lqpn", &change->qps) ||
			       (args->count && (args_expect(args, "cntn") ||
						parse_counter(args, &change->counter))) ?
		       -1 :
		       args_end(args);
}

int qp_rebind(const struct scope *scope, struct args *args, bool undo)
{
	struct process_change all = { .change = { .undo = undo, .counter = NOT_GIVEN } };
	struct rebinding *change = &all.change;
	int result = parse(change, scope, args);

	if (!result && change->pids.count)
		result = (undo ? 0 : devx_warn_of_processes(scope, &change->pids)) ?:
				 scope_each_port(scope, change_processes, &all)	   ?:
				 check_all_found(&all);
	else if (!result)
		result = scope_each_port(scope, change->qps.count ? change_listed : unbind_counter,
					 change);
	if (result && change->count)
		take_back(change);
	free(change->steps);
	number_set_free(&change->pids);
	number_set_free(&change->qps);
	number_set_free(&all.found);
	return result;
}
