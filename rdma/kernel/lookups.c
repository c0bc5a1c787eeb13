// SPDX-License-Identifier: GPL-2.0-only
/*
 * An unpatched kernel walks its table from the start for each reply of a dump, so the
 * time grows with the square of the count. Lookups take linear time if the IDs are dense.
 *
 * The count tells when all are found. The kernel hands these IDs out in rising order,
 * so a new object comes after every old one, and cannot make up for one that was missed.
 */
#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "kernel/fixes.h"
#include "kernel/lookups.h"
#include "kernel/schema.h"
#include "kernel/verbs.h"

/* Below this, a dump is the faster. */
#define LEAST_COUNT 8192

/* The kernel files QP 1 after all the others, with its port in the top byte. */
#define GSI_ID (1 << 24 | 1)

#define REQUEST_SIZE 64

struct search {
	const struct dump *dump;
	struct entries *entries;
	uint64_t found, missed;
	struct netlink_batch replies;
};

/* Other drivers reuse QP numbers at once, and their firmware takes longer than any dump. */
static bool is_soft_roce(const struct device *device)
{
	struct verbs_node node;

	return !verbs_node_of(device, &node) && node.driver == RDMA_DRIVER_RXE;
}

bool lookups_are_faster(const struct dump *dump, uint64_t count)
{
	const struct object_kind *kind = dump->kind;
	struct kernel *kernel = dump->device->kernel;

	/* A new socket would be in the process's namespace. With the series, dumps are faster still. */
	if (count < LEAST_COUNT || count > UINT32_MAX || kind->statistic || kernel->netns)
		return false;
	return (!kind->per_port || (kind == &qp_kind && is_soft_roce(dump->device))) &&
	       kernel_fixes(kernel) == FIXES_NONE;
}

/* A reply has the attributes of a dump's entry, but no nest around them. */
static int add_entry(const struct nlmsghdr *reply, void *context)
{
	struct search *search = context;
	size_t length = mnl_nlmsg_get_payload_len(reply);

	entries_add(search->entries, &(struct nlattr){ .nla_len = NLA_HDRLEN + length },
		    NLA_HDRLEN);
	entries_add(search->entries, mnl_nlmsg_get_payload(reply), length);
	search->found++;
	return 0;
}

/* A QP that has no port yet cannot be looked up, and gives -EAGAIN. */
static int look_up(struct search *search, uint32_t first_id, uint32_t count)
{
	_Alignas(struct nlmsghdr) char requests[NETLINK_BATCH_LENGTH * REQUEST_SIZE];
	const struct dump *dump = search->dump;
	struct netlink *socket = &dump->device->kernel->socket;
	struct nlmsghdr *request = device_request(dump->device, dump->kind->per_port,
						  dump->kind->command);
	uint32_t *id = (uint32_t *)((char *)mnl_nlmsg_get_payload_tail(request) + NLA_HDRLEN);
	char *end = requests;
	int err;

	mnl_attr_put_u32(request, dump->kind->id, first_id);
	for (uint32_t i = 0; i < count; i++, ++*id)
		end = mempcpy(end, request, request->nlmsg_len);
	err = netlink_send_many(socket, requests, end - requests);

	while (!err && count--) {
		err = netlink_receive_batched(socket, &search->replies, add_entry, search);
		search->missed += err == -ENOENT;
		err = err == -ENOENT ? 0 : err;
	}
	return err;
}

/* A dump's first reply shows where the IDs begin. Returns the last of them. */
static int find_start(struct search *search, uint64_t *id)
{
	const struct dump *dump = search->dump;
	const struct nlattr *last = NULL;
	struct attrs attrs;
	int err = entries_dump_first(search->entries, dump_request(dump), dump->kind->table);

	attr_for_each(entry, search->entries->run, search->entries->length) {
		last = entry;
		search->found++;
	}
	if (err || !last || attrs_parse_nest(&attrs, &nldev_schema, last))
		return err ?: -EBADMSG;
	*id = attrs_uint(&attrs, dump->kind->id);
	return 0;
}

static int find_in_order(struct search *search, uint64_t count)
{
	uint64_t id;
	int err = find_start(search, &id);

	while (!err && search->found < count) {
		uint32_t step = MIN(count - search->found, NETLINK_BATCH_LENGTH);

		if (search->missed > search->found / 2 || id + step > UINT32_MAX)
			return -ERANGE;
		err = look_up(search, id + 1, step);
		id += step;
	}
	return err;
}

/* QP numbers wrap around sooner than other IDs, so their count must also have stayed the same. */
static int find_qps(struct search *search, uint64_t count)
{
	uint64_t count_after;
	int err = find_in_order(search, count - 1) ?: look_up(search, GSI_ID, 1);

	err = err ?: objects_count(search->dump, &count_after);
	return err ?: count_after == count ? 0 : -ESTALE;
}

bool lookups_find_all(const struct dump *dump, uint64_t count, struct entries *entries)
{
	struct search *search = zeroed(sizeof(*search));
	bool has_all;

	search->dump = dump;
	search->entries = entries;
	has_all = !(dump->kind == &qp_kind ? find_qps : find_in_order)(search, count) &&
		  search->found == count;
	free(search);
	if (has_all)
		return true;
	entries_free(entries);
	/* Unread replies may have filled its queue. If this fails, the next request tries again. */
	netlink_reopen(&dump->device->kernel->socket);
	return false;
}
