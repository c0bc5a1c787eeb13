// SPDX-License-Identifier: GPL-2.0-only
/* Binding QPs to counters by hand. */
#include <errno.h>

#include "cmd/statistic/statistic.h"
#include "kernel/each_object.h"
#include "kernel/schema.h"
#include "table/failure.h"

static int send_binding(const struct target *target, unsigned int command, uint32_t qp,
			uint64_t counter)
{
	struct nlmsghdr *request = target_request(target, command);

	mnl_attr_put_u32(request, ATTR(STAT_RES), ATTR(RES_QP));
	mnl_attr_put_u32(request, ATTR(STAT_MODE), RDMA_COUNTER_MODE_MANUAL);
	mnl_attr_put_u32(request, ATTR(RES_LQPN), qp);
	if (counter != NOT_GIVEN)
		mnl_attr_put_u32(request, ATTR(STAT_COUNTER_ID), counter);
	return nldev_set(request);
}

static int bind_port(const struct target *target)
{
	const struct binding *binding = target->context;
	int err = send_binding(target, RDMA_NLDEV_CMD_STAT_SET, binding->qp, binding->counter);

	return err ? binding_fail(target, binding, err) : 0;
}

static int unbind_each(const struct target *target, uint32_t counter, const uint32_t *qps,
		       size_t count)
{
	for (size_t i = 0; i < count; i++) {
		int err = send_binding(target, RDMA_NLDEV_CMD_STAT_DEL, qps[i], counter);

		/* A QP that has been destroyed meanwhile is as unbound as can be. */
		if (!err || err == -ENOENT)
			continue;
		binding_fail(target, &(struct binding){ qps[i], counter, true }, err);

		/* The QP that would not go keeps the counter alive for the others. */
		while (i--) {
			err = send_binding(target, RDMA_NLDEV_CMD_STAT_SET, qps[i], counter);
			if (err && err != -ENOENT)
				target_fail(target, err, NULL, "restore a binding on");
		}
		return -1;
	}
	return 0;
}

struct unbinding {
	const struct target *target;
	bool is_found;
	int result;
};

static void unbind_if_named(const struct attrs *counter, const struct counter_qps *qps,
			    void *context)
{
	struct unbinding *unbinding = context;
	const struct binding *binding = unbinding->target->context;

	if (attrs_uint(counter, ATTR(STAT_COUNTER_ID)) != binding->counter)
		return;
	unbinding->is_found = true;
	unbinding->result = unbind_each(unbinding->target, binding->counter, qps->numbers,
					qps->count);
}

/* By a dump, since the reply about one counter has room for only 300 QPs. */
static int unbind_all(const struct target *target)
{
	struct unbinding unbinding = { .target = target };
	int err = dump_each(&(struct dump){ .kind = &qp_counter_kind,
					    .device = target->device,
					    .port = target->port },
			    unbind_if_named, &unbinding);

	return unbinding.is_found ? unbinding.result :
				    binding_fail(target, target->context, err ?: -ENOENT);
}

static int unbind_port(const struct target *target)
{
	const struct binding *binding = target->context;
	int err;

	if (binding->qp == NOT_GIVEN)
		return unbind_all(target);
	err = send_binding(target, RDMA_NLDEV_CMD_STAT_DEL, binding->qp, binding->counter);
	return err ? binding_fail(target, binding, err) : 0;
}

static int parse_id(struct args *args, const char *keyword, uint64_t *id)
{
	return args_expect(args, keyword) ?: args_number(args, keyword, 0, UINT32_MAX, id);
}

int qp_bind(const struct scope *scope, struct args *args)
{
	struct binding binding = { .counter = NOT_GIVEN };

	if (parse_id(args, "lqpn", &binding.qp) ||
	    (args->count && parse_id(args, "cntn", &binding.counter)) || args_end(args))
		return -1;
	return scope_each_port(scope, bind_port, &binding);
}

int qp_unbind(const struct scope *scope, struct args *args)
{
	struct binding binding = { .qp = NOT_GIVEN, .undo = true };

	if (parse_id(args, "cntn", &binding.counter) ||
	    (args->count && parse_id(args, "lqpn", &binding.qp)) || args_end(args))
		return -1;
	return scope_each_port(scope, unbind_port, &binding);
}
