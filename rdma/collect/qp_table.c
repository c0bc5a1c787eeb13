// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "collect/qp_table.h"

#define DESTROYING_NS (NS_PER_SECOND / 1000)

bool qp_is_reliable(const struct tracked_qp *qp)
{
	return qp->type == QP_TYPE_RC || qp->type == QP_TYPE_XRC_INI ||
	       (qp->type == QP_TYPE_DRIVER && qp_is_of_program(qp) && qp->subtype != DEVX_UC &&
		qp->subtype != DEVX_UD && qp->subtype < DEVX_DCT);
}

static struct qp_owner *add_owner(struct qp_table *table, uint64_t key, const struct caller *caller)
{
	struct qp_owner *owner = copy_of(&(struct qp_owner){ *caller, .key = key }, sizeof(*owner));

	id_map_set(&table->owners, key, owner);
	return owner;
}

static void free_if_unused(struct qp_table *table, struct qp_owner *owner)
{
	if (owner->qp_count || owner->is_open)
		return;
	if (id_map_get(&table->owners, owner->key) == owner)
		id_map_delete(&table->owners, owner->key);
	id_map_free(&owner->by_handle, NULL);
	free(owner);
}

/* A file's address has its top bit set, so no pid and no hash of a name is taken for one. */
struct qp_owner *qp_table_find_file(const struct qp_table *table, uint64_t file)
{
	return id_map_get(&table->owners, file | 1ULL << 63);
}

struct qp_owner *qp_table_open(struct qp_table *table, uint64_t file, const struct caller *caller,
			       uint32_t device_index, uint64_t now_ns)
{
	struct qp_owner *owner = qp_table_find_file(table, file);

	if (owner)
		qp_table_close(table, owner, now_ns);
	owner = add_owner(table, file | 1ULL << 63, caller);
	owner->device_index = device_index;
	owner->is_open = true;
	return owner;
}

void qp_table_close(struct qp_table *table, struct qp_owner *owner, uint64_t time_ns)
{
	struct id_map qps = owner->by_handle;

	owner->by_handle = (struct id_map){ 0 };
	for_each_in(slot, qps.slots, qps.size)
		if (slot->value)
			qp_table_remove(table, slot->value, time_ns);
	id_map_free(&qps, NULL);
	id_map_delete(&table->owners, owner->key);
	owner->is_open = false;
	free_if_unused(table, owner);
}

struct qp_owner *qp_table_find_process(const struct qp_table *table, uint32_t pid)
{
	return id_map_get(&table->owners, pid);
}

struct qp_owner *qp_table_listed_owner(struct qp_table *table, const struct caller *caller)
{
	uint64_t key = caller->pid;
	struct qp_owner *owner;

	for (const char *letter = caller->comm; !caller->pid && *letter; letter++)
		key = hash_mix(key, *letter) >> 1;
	owner = id_map_get(&table->owners, key);
	return owner && !owner->has_exited ? owner : add_owner(table, key, caller);
}

struct tracked_qp *qp_table_add(struct qp_table *table, struct qp_owner *owner,
				uint32_t device_index, uint32_t number)
{
	struct qp_list *list = id_map_get(&table->lists, device_index);
	struct tracked_qp *qp, *former;

	if (table->count >= QP_TABLE_MAX) {
		table->refused++;
		free_if_unused(table, owner);
		return NULL;
	}
	if (!list) {
		list = zeroed(sizeof(*list));
		id_map_set(&table->lists, device_index, list);
	}
	/* Its end has been missed, or it is this one, which a listing has found first. */
	former = device_index == NO_DEVICE ? NULL : id_map_get(&list->by_number, number);
	if (former)
		qp_table_remove(table, former, 1);
	qp = copy_of(&(struct tracked_qp){ owner, .path = { device_index, .qpn = number } },
		     sizeof(*qp));
	*append(list->qps, list->count) = qp;
	id_map_set(&list->by_number, number, qp);
	owner->qp_count++;
	table->count++;
	return qp;
}

void qp_table_set_handle(struct tracked_qp *qp, uint32_t handle)
{
	qp->handle = handle;
	qp->has_handle = true;
	id_map_set(&qp->owner->by_handle, handle, qp);
}

void qp_table_set_address(struct qp_table *table, struct tracked_qp *qp, uint64_t address)
{
	qp->path.address = address;
	if (address)
		id_map_set(&table->by_address, address, qp);
}

void qp_table_end(struct qp_table *table, struct tracked_qp *qp, uint64_t time_ns)
{
	table->has_news |= qp_is_in_use(qp);
	qp->ended_ns = qp->ended_ns ?: time_ns;
}

static void unlink_from(struct id_map *map, uint64_t id, const struct tracked_qp *qp)
{
	if (id_map_get(map, id) == qp)
		id_map_delete(map, id);
}

void qp_table_remove(struct qp_table *table, struct tracked_qp *qp, uint64_t time_ns)
{
	if (qp->is_gone)
		return;
	qp_table_end(table, qp, time_ns);
	unlink_from(&qp->owner->by_handle, qp->handle, qp);
	unlink_from(&table->by_address, qp->path.address, qp);
	qp->is_gone = true;
	table->gone_count++;
}

const struct qp_list *qp_table_list(const struct qp_table *table, uint32_t device_index)
{
	static const struct qp_list none;

	return id_map_get(&table->lists, device_index) ?: &none;
}

struct sweep {
	struct qp_table *table;
	uint64_t before_ns;
};

static bool sweep_list(void *value, void *context)
{
	const struct sweep *sweep = context;
	struct qp_list *list = value;
	size_t kept = 0;

	for_each_qp(qp, list) {
		/* A listing has them until the kernel has destroyed the last of a closed device's. */
		uint64_t closing_ns = qp->has_handle && !qp->owner->is_open ?
					      qp->owner->qp_count * DESTROYING_NS :
					      0;

		if (!qp->is_gone || qp->ended_ns + closing_ns >= sweep->before_ns) {
			list->qps[kept++] = qp;
			continue;
		}
		unlink_from(&list->by_number, qp->path.qpn, qp);
		qp->owner->qp_count--;
		free_if_unused(sweep->table, qp->owner);
		free(qp);
		sweep->table->count--;
		sweep->table->gone_count--;
	}
	list->count = kept;
	return kept;
}

static void free_list(void *list)
{
	id_map_free(&((struct qp_list *)list)->by_number, NULL);
	free(((struct qp_list *)list)->qps);
	free(list);
}

void qp_table_sweep(struct qp_table *table, uint64_t before_ns)
{
	if (table->gone_count)
		id_map_keep(&table->lists, sweep_list, &(struct sweep){ table, before_ns },
			    free_list);
}

void qp_table_free(struct qp_table *table)
{
	for_each_in(slot, table->lists.slots, table->lists.size)
		if (slot->value)
			for_each_qp(qp, (struct qp_list *)slot->value)
				qp_table_remove(table, qp, 1);
	qp_table_sweep(table, UINT64_MAX);
	for_each_in(slot, table->owners.slots, table->owners.size)
		if (slot->value)
			id_map_free(&((struct qp_owner *)slot->value)->by_handle, NULL);
	id_map_free(&table->owners, free);
	id_map_free(&table->lists, NULL);
	id_map_free(&table->by_address, NULL);
	id_map_free(&table->adapters, NULL);
}
