// SPDX-License-Identifier: GPL-2.0-only
/* Binding QPs to counters by hand. */
#include <errno.h>
#include <stdlib.h>

#include "diag.h"
#include "resource/qp_list.h"
#include "statistic/statistic.h"

/* Neither number can be this, so it stands for one that was left out. */
#define NOT_GIVEN UINT64_MAX

struct binding {
	uint64_t qp;
	uint64_t counter;
};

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
	static const struct name cures[] = {
		/* The kernel turns every failure to make a counter into ENOMEM. */
		{ ENOMEM, "The driver may lack per-QP counters, or the QP is bound already." },
		{ EOPNOTSUPP, "The driver has no per-QP counters." },
		{ ENOENT, "There is no such QP or counter; see 'resource show qp' and "
			  "'statistic qp show'." },
		{ EINVAL, "Auto mode must be off, and the QP unbound and on this port." },
		{ 0 },
	};
	const struct binding *binding = target->context;
	int err = send_binding(target, RDMA_NLDEV_CMD_STAT_SET, binding->qp, binding->counter);

	return err ? target_fail(target, err, cures, "bind the QP on") : 0;
}

static int unbind_fail(const struct target *target, int err)
{
	static const struct name cures[] = {
		{ ENOENT, "There is no such QP or counter; see 'statistic qp show'." },
		{ EAGAIN, "The counter belongs to another port." },
		{ EINVAL, "Auto mode must be off, and the QP bound to this counter." },
		{ 0 },
	};

	return target_fail(target, err, cures, "unbind on");
}

static int unbind_each(const struct target *target, uint32_t counter, const uint32_t *qps,
		       size_t count)
{
	for (size_t i = 0; i < count; i++) {
		int err = send_binding(target, RDMA_NLDEV_CMD_STAT_DEL, qps[i], counter);

		/* A QP that has been destroyed meanwhile is as unbound as can be. */
		if (!err || err == -ENOENT)
			continue;
		unbind_fail(target, err);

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

static int unbind_all(const struct target *target, uint32_t counter)
{
	struct nlmsghdr *request = target_request(target, RDMA_NLDEV_CMD_STAT_GET);
	const struct nlattr *table;
	uint32_t *qps = NULL;
	struct attrs reply;
	size_t count = 0;
	int result;

	mnl_attr_put_u32(request, ATTR(STAT_RES), ATTR(RES_QP));
	mnl_attr_put_u32(request, ATTR(STAT_COUNTER_ID), counter);
	result = nldev_get(request, &reply);
	table = attrs_get(&reply, ATTR(RES_QP));
	if (result || !table)
		return unbind_fail(target, result ?: -EBADMSG);

	attr_for_each_nested(entry, table) {
		struct range range;

		if (qp_list_entry(entry, &range)) {
			qps = resize_array(qps, count + 1, sizeof(*qps));
			qps[count++] = range.first;
		}
	}
	result = unbind_each(target, counter, qps, count);
	free(qps);
	return result;
}

static int unbind_port(const struct target *target)
{
	const struct binding *binding = target->context;
	int err;

	if (binding->qp == NOT_GIVEN)
		return unbind_all(target, binding->counter);
	err = send_binding(target, RDMA_NLDEV_CMD_STAT_DEL, binding->qp, binding->counter);
	return err ? unbind_fail(target, err) : 0;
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
	struct binding binding = { .qp = NOT_GIVEN };

	if (parse_id(args, "cntn", &binding.counter) ||
	    (args->count && parse_id(args, "lqpn", &binding.qp)) || args_end(args))
		return -1;
	return scope_each_port(scope, unbind_port, &binding);
}
