// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cmd/resource/owner_counts.h"
#include "kernel/each_object.h"
#include "kernel/schema.h"
#include "scope/scope.h"
#include "sys/process.h"

const struct object_kind *const counted_kinds[COUNTED_KINDS] = {
	[COUNTED_PD] = &pd_kind,       [COUNTED_CQ] = &cq_kind, [COUNTED_QP] = &qp_kind,
	[COUNTED_CM_ID] = &cm_id_kind, [COUNTED_MR] = &mr_kind, [COUNTED_CTX] = &ctx_kind,
	[COUNTED_SRQ] = &srq_kind,
};

struct count {
	struct owner_counts *owners;
	const struct device *device;
	size_t first_owner; /* of this device */
	enum owner_type nameless;
	enum counted counted;
	/* Each to an owner. */
	struct id_map processes, contexts;
};

static struct owner *add_owner(struct count *count, enum owner_type type, uint32_t id)
{
	struct owner_counts *owners = count->owners;
	struct owner *owner = zeroed(sizeof(*owner));

	*owner = (struct owner){ .device = count->device, .type = type, .id = id };
	*append(owners->owners, owners->count) = owner;
	return owner;
}

static struct owner *process_owner(struct count *count, uint32_t pid, uint32_t thread)
{
	struct owner *owner = id_map_get(&count->processes, pid) ?:
				      add_owner(count, OWNER_PROCESS, pid);

	id_map_set(&count->processes, pid, owner);
	if (thread)
		number_set_add(&owner->threads, thread, thread);
	return owner;
}

static struct owner *kernel_owner(struct count *count, const char *module)
{
	const struct owner_counts *owners = count->owners;
	struct owner *owner;

	for (size_t i = count->first_owner; i < owners->count; i++) {
		owner = owners->owners[i];
		if (owner->type == OWNER_KERNEL &&
		    !strncmp(owner->module, module, sizeof(owner->module) - 1))
			return owner;
	}
	owner = add_owner(count, OWNER_KERNEL, NO_CONTEXT);
	snprintf(owner->module, sizeof(owner->module), "%s", module);
	return owner;
}

/* Without a pid, an object goes with its context. */
static struct owner *nameless_owner(struct count *count, const struct attrs *attrs)
{
	uint32_t context = object_context(count->device, attrs);
	struct owner *owner = id_map_get(&count->contexts, context) ?:
				      add_owner(count, count->nameless, context);

	id_map_set(&count->contexts, context, owner);
	return owner;
}

static void count_object(const struct attrs *attrs, const struct counter_qps *qps __maybe_unused,
			 void *context)
{
	struct count *count = context;
	enum counted counted = count->counted;
	const char *module = attrs_string(attrs, ATTR(RES_KERN_NAME));
	uint32_t pid = object_process(count->device, attrs);
	bool is_driver_qp = counted == COUNTED_QP &&
			    attrs_uint(attrs, ATTR(RES_TYPE)) == QP_TYPE_DRIVER;
	struct owner *owner;

	if (is_driver_qp && module && !count->owners->driver_details)
		return;
	/* PDs are counted first, so all that is in one context has one owner. */
	if (pid && counted == COUNTED_PD && attrs_get(attrs, ATTR(RES_CTXN)))
		context_offer_process(count->device, attrs_uint(attrs, ATTR(RES_CTXN)), pid);
	if (pid)
		owner = process_owner(count, pid, attrs_uint(attrs, ATTR(RES_PID)));
	else
		owner = module ? kernel_owner(count, module) : nameless_owner(count, attrs);
	owner->counts[counted]++;
	owner->total++;
	/* An implicit ODP region spans the whole address space, and pins none of it. */
	if (attrs_uint(attrs, ATTR(RES_MRLEN)) != UINT64_MAX)
		owner->mr_bytes += attrs_uint(attrs, ATTR(RES_MRLEN));

	if (counted == COUNTED_QP && (!is_driver_qp || !owner->any_qp))
		owner->any_qp = attrs_uint(attrs, ATTR(RES_LQPN));
}

static int count_kind(struct count *count, enum counted counted)
{
	const struct dump dump = { counted_kinds[counted], count->device,
				   .driver_details = count->owners->driver_details ||
						     counted == COUNTED_QP };
	int err;

	count->counted = counted;
	err = dump_each(&dump, count_object, count);
	return err == -EINVAL && kernel_lacks_kind(count->device, dump.kind) ? 0 : err;
}

static int count_hidden_qps(struct count *count)
{
	const struct owner_counts *owners = count->owners;
	struct entries entries = { 0 };
	struct hidden_qps found;
	int err = hidden_qps_find(&count->owners->hidden, count->device, &found);

	count->counted = COUNTED_QP;
	hidden_qps_add(&found, &entries);
	err = objects_each(&entries, &qp_kind, count_object, count) ?: err;
	for (size_t i = count->first_owner; i < owners->count; i++)
		owners->owners[i]->may_lack_qps = found.may_lack_some &&
						  owners->owners[i]->type != OWNER_KERNEL;
	entries_free(&entries);
	free(found.qps);
	return err;
}

int owner_counts_take(const struct target *target)
{
	struct owner_counts *owners = target->context;
	struct count count = {
		.owners = owners,
		.device = target->device,
		.first_owner = owners->count,
		.nameless = sees_every_process() ? OWNER_EXITED : OWNER_FOREIGN,
	};
	int result = 0;

	for (size_t i = 0; i <= COUNTED_KINDS; i++) {
		int err = i < COUNTED_KINDS ? count_kind(&count, i) : count_hidden_qps(&count);

		if (err && !result)
			result = target_fail(target, err, NULL, "count all the resources of");
	}
	id_map_free(&count.processes, NULL);
	id_map_free(&count.contexts, NULL);
	return result;
}

void owner_counts_free(struct owner_counts *owners)
{
	while (owners->count--) {
		number_set_free(&owners->owners[owners->count]->threads);
		free(owners->owners[owners->count]);
	}
	free(owners->owners);
	owners->owners = NULL;
	owners->count = 0;
}
