// SPDX-License-Identifier: GPL-2.0-only
/* Why a QP could not be bound or unbound. One errno has many causes, so each is looked up. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "cmd/statistic/statistic.h"
#include "counters/qp_survey.h"
#include "kernel/each_object.h"
#include "kernel/schema.h"
#include "scope/scope.h"

/* The kernel files QP 0 and QP 1 under other numbers, one for each port. */
#define FIRST_ORDINARY_QP 2

struct facts {
	const struct binding *binding;
	bool is_auto_mode;
	int qp_lookup; /* 0 or a negative errno */
	bool has_all_counters;
	size_t counters;
	uint32_t port_of_counter; /* 0 if there is no such counter */
	uint64_t counter_of_qp;
};

static void note_counter(const struct attrs *counter, const struct counter_qps *qps, void *context)
{
	uint32_t id = attrs_uint(counter, ATTR(STAT_COUNTER_ID));
	struct facts *facts = context;

	facts->counters++;
	if (id == facts->binding->counter)
		facts->port_of_counter = attrs_uint(counter, ATTR(PORT_INDEX));
	for (size_t i = 0; i < qps->count; i++)
		if (qps->numbers[i] == facts->binding->qp)
			facts->counter_of_qp = id;
}

static struct facts look_up(const struct target *target, const struct binding *binding)
{
	struct facts facts = { .binding = binding, .counter_of_qp = NOT_GIVEN };
	struct attrs reply;

	facts.is_auto_mode = qp_mode_is_auto(target);
	if (binding->qp != NOT_GIVEN)
		facts.qp_lookup = object_get(target->device, target->port, &qp_kind, binding->qp,
					     &reply);
	facts.has_all_counters =
		!dump_each(&(struct dump){ .kind = &qp_counter_kind, .device = target->device },
			   note_counter, &facts);
	return facts;
}

#define CAUSE(...) (snprintf(text, size, __VA_ARGS__), text)

static const char *find_cause(const struct target *target, const struct facts *facts, int err,
			      char *text, size_t size)
{
	const struct binding *binding = facts->binding;

	if (err == -EOPNOTSUPP)
		return "The driver cannot bind this QP to a counter.";
	if (err == -EINVAL && facts->is_auto_mode)
		return IN_AUTO_MODE;
	if (binding->qp < FIRST_ORDINARY_QP)
		return "The kernel binds neither QP 0 nor QP 1.";
	if (facts->qp_lookup == -ENOENT)
		return CAUSE("There is no QP %" PRIu64 "; see 'resource show qp'.", binding->qp);
	if (err == -EINVAL && facts->qp_lookup == -EAGAIN)
		return CAUSE("QP %" PRIu64 " is not on this port.", binding->qp);
	if (!facts->has_all_counters)
		return NULL;

	if (binding->counter != NOT_GIVEN && !facts->port_of_counter)
		return CAUSE("There is no counter %" PRIu64 "; see 'statistic qp show'.",
			     binding->counter);
	if (binding->counter != NOT_GIVEN && facts->port_of_counter != target->port)
		return CAUSE("The counter belongs to port %u.", facts->port_of_counter);
	if (facts->counter_of_qp != NOT_GIVEN &&
	    !(binding->undo && facts->counter_of_qp == binding->counter))
		return CAUSE("QP %" PRIu64 " is bound to counter %" PRIu64 ".", binding->qp,
			     facts->counter_of_qp);
	if (binding->undo)
		return facts->counter_of_qp == NOT_GIVEN && binding->qp != NOT_GIVEN ?
			       CAUSE("QP %" PRIu64 " is not bound.", binding->qp) :
			       NULL;

	/* An unpatched kernel turns every failure to make a counter into ENOMEM. */
	if (err != -ENOMEM || binding->counter != NOT_GIVEN)
		return NULL;
	if (!facts->counters)
		return "The driver made no counter for the QP. Not every driver has per-QP counters.";
	return CAUSE(
		"The driver made no counter beyond the %zu that the device has. Unbind one, or "
		"share one with 'cntn'.",
		facts->counters);
}

int binding_fail(const struct target *target, const struct binding *binding, int err)
{
	struct name cures[] = { { -err, NULL }, { 0 } };
	struct facts facts;
	char text[160];

	if (err != -EPERM) {
		facts = look_up(target, binding);
		cures[0].text = find_cause(target, &facts, err, text, sizeof(text));
	}
	return target_fail(target, err, cures, binding->undo ? "unbind on" : "bind the QP on");
}
