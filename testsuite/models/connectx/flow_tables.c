// SPDX-License-Identifier: GPL-2.0-only
/* The commands that build flow tables, and the rules that mlx5_core's fs_core keeps to. */
#include <err.h>
#include <stdlib.h>

#include "model.h"

#define GROUP(group, member) GET(create_flow_group_in, (group)->in, member)
#define MATCH_PART_BYTES SIZE_OF(fte_match_set_misc)

/* Every command on a table has its type and number at the same place. */
static struct object *table_of(struct adapter *adapter, struct command *command)
{
	u64 id = GET(set_fte_in, command->in, table_id);
	u64 type = GET(set_fte_in, command->in, table_type);
	struct object *table = object_named(adapter, KIND_FLOW_TABLE, id);

	if (table && GET(create_flow_table_in, table->in, table_type) != type) {
		refuse(adapter, STATUS_BAD_RESOURCE, "table %lu is not of type %lu", id, type);
		return NULL;
	}
	return table;
}

/* Levels only rise along a chain, so that there is no loop. */
static enum status set_miss(struct adapter *adapter, struct object *table, const u8 *context)
{
	struct object *next = NULL;

	if (GET(flow_table_context, context, table_miss_action) ==
	    MLX5_FLOW_TABLE_MISS_ACTION_FWD) {
		next = object_named(adapter, KIND_FLOW_TABLE,
				    GET(flow_table_context, context, table_miss_id));
		if (!next)
			return STATUS_BAD_RESOURCE;
		if (TABLE(next, level) <= TABLE(table, level))
			return refuse(adapter, STATUS_BAD_PARAMETER,
				      "table %u misses to one that has no higher level", table->id);
	}
	object_use(table, TABLE_MISSES_TO, next);
	return STATUS_OK;
}

enum status create_table(struct adapter *adapter, struct command *command)
{
	struct object *table = object_create(adapter, KIND_FLOW_TABLE, command);
	enum status status;

	if (!table)
		return STATUS_LIMIT;
	table->table.entries = calloc(BIT(TABLE(table, log_size)), sizeof(struct object *));
	if (!table->table.entries)
		err(1, "a flow table");
	status = set_miss(adapter, table,
			  PART(create_flow_table_in, table->in, flow_table_context));
	if (status)
		object_destroy(adapter, table);
	return status;
}

enum status modify_table(struct adapter *adapter, struct command *command)
{
	struct object *table = table_of(adapter, command);

	if (!table)
		return STATUS_BAD_RESOURCE;
	return set_miss(adapter, table,
			PART(modify_flow_table_in, command->in, flow_table_context));
}

/* The driver destroys a type's last table while that is still the root. */
enum status destroy_table(struct adapter *adapter, struct command *command)
{
	u32 *root = &adapter->root_tables[GET(destroy_flow_table_in, command->in, table_type)];
	enum status status = object_destroy(adapter, table_of(adapter, command));

	if (!status && *root == GET(destroy_flow_table_in, command->in, table_id))
		*root = 0;
	return status;
}

enum status set_root_table(struct adapter *adapter, struct command *command)
{
	u32 *root = &adapter->root_tables[GET(set_flow_table_root_in, command->in, table_type)];
	bool disconnects = command->modifier;

	if (!disconnects && !table_of(adapter, command))
		return STATUS_BAD_RESOURCE;
	*root = disconnects ? 0 : GET(set_flow_table_root_in, command->in, table_id);
	return STATUS_OK;
}

static enum status check_group(struct adapter *adapter, struct object *table, const u8 *in)
{
	u64 first = GET(create_flow_group_in, in, start_flow_index);
	u64 last = GET(create_flow_group_in, in, end_flow_index);
	u64 parts = GET(create_flow_group_in, in, match_criteria_enable);
	const u8 *mask = PART(create_flow_group_in, in, match_criteria);

	if (first > last || last >= BIT(TABLE(table, log_size)))
		return refuse(adapter, STATUS_BAD_INDEX, "a group lies outside table %u",
			      table->id);
	for (struct object *other = NULL; (other = object_next(adapter, KIND_FLOW_GROUP, other));)
		if (other->uses[GROUP_TABLE] == table && first <= GROUP(other, end_flow_index) &&
		    last >= GROUP(other, start_flow_index))
			return refuse(adapter, STATUS_BAD_INDEX, "groups of table %u overlap",
				      table->id);
	for (size_t i = 0; i < SIZE_OF(fte_match_param); i++)
		if (mask[i] && !(parts & BIT(i / MATCH_PART_BYTES)))
			return refuse(adapter, STATUS_BAD_PARAMETER,
				      "a group's mask is set in a part that it does not enable");
	return STATUS_OK;
}

enum status create_group(struct adapter *adapter, struct command *command)
{
	struct object *table = table_of(adapter, command), *group;
	enum status status = table ? check_group(adapter, table, command->in) : STATUS_BAD_RESOURCE;

	if (status)
		return status;
	group = object_create(adapter, KIND_FLOW_GROUP, command);
	if (!group)
		return STATUS_LIMIT;
	object_use(group, GROUP_TABLE, table);
	return STATUS_OK;
}

static enum status check_entry(struct adapter *adapter, struct object *table, struct object *group,
			       struct command *command)
{
	const u8 *value = PART(set_fte_in, command->in, flow_context.match_value);
	const u8 *mask = PART(create_flow_group_in, group->in, match_criteria);
	u64 index = GET(set_fte_in, command->in, flow_index);
	bool modifies = command->modifier;

	if (group->uses[GROUP_TABLE] != table || index < GROUP(group, start_flow_index) ||
	    index > GROUP(group, end_flow_index))
		return refuse(adapter, STATUS_BAD_INDEX, "an entry lies outside its group");
	for (size_t i = 0; i < SIZE_OF(fte_match_param); i++)
		if (value[i] & ~mask[i])
			return refuse(adapter, STATUS_BAD_PARAMETER,
				      "an entry's value is set outside its group's mask");
	if (modifies != !!table->table.entries[index])
		return refuse(adapter, STATUS_BAD_STATE, "entry %lu of table %u %s", index,
			      table->id, modifies ? "does not exist" : "exists already");
	return STATUS_OK;
}

/* The counters follow the destinations. The drivers give an entry at most one. */
static u64 counter_of_entry(const u8 *context)
{
	const u8 *list = PART(flow_context, context, destination) +
			 GET(flow_context, context, destination_list_size) *
				 SIZE_OF(dest_format_struct);

	return GET(flow_counter_list, list, flow_counter_id);
}

enum status set_entry(struct adapter *adapter, struct command *command)
{
	const u8 *context = PART(set_fte_in, command->in, flow_context);
	struct object *table = table_of(adapter, command), *counter = NULL, *entry;
	struct object *group = object_named(adapter, KIND_FLOW_GROUP,
					    GET(flow_context, context, group_id));
	u32 index = GET(set_fte_in, command->in, flow_index);
	enum status status;

	status = table && group ? check_entry(adapter, table, group, command) : STATUS_BAD_RESOURCE;
	if (status)
		return status;
	if (GET(flow_context, context, flow_counter_list_size)) {
		counter = object_named(adapter, KIND_FLOW_COUNTER, counter_of_entry(context));
		if (!counter)
			return STATUS_BAD_RESOURCE;
	}
	entry = object_create(adapter, KIND_FLOW_ENTRY, command);
	if (!entry)
		return STATUS_LIMIT;
	object_use(entry, ENTRY_GROUP, group);
	object_use(entry, ENTRY_COUNTER, counter);
	if (table->table.entries[index])
		object_destroy(adapter, table->table.entries[index]);
	table->table.entries[index] = entry;
	if (index >= table->table.end)
		table->table.end = index + 1;
	return STATUS_OK;
}

enum status delete_entry(struct adapter *adapter, struct command *command)
{
	u64 index = GET(delete_fte_in, command->in, flow_index);
	struct object *table = table_of(adapter, command);

	if (!table)
		return STATUS_BAD_RESOURCE;
	if (index >= table->table.end || !table->table.entries[index])
		return refuse(adapter, STATUS_BAD_RESOURCE, "entry %lu of table %u does not exist",
			      index, table->id);
	object_destroy(adapter, table->table.entries[index]);
	table->table.entries[index] = NULL;
	return STATUS_OK;
}

/* A query of a range may cover numbers that are not in use. */
enum status query_flow_counter(struct adapter *adapter, struct command *command)
{
	u64 count = GET(query_flow_counter_in, command->in, num_of_counters);
	u64 id = GET(query_flow_counter_in, command->in, flow_counter_id);
	u8 *out = PART(query_flow_counter_out, command->out, flow_statistics);

	if (!count && !object_named(adapter, KIND_FLOW_COUNTER, id))
		return STATUS_BAD_RESOURCE;
	for (; out < command->out + command->out_size; out += SIZE_OF(traffic_counter)) {
		struct object *counter = object_find(adapter, KIND_FLOW_COUNTER, id++);

		if (counter) {
			SET(traffic_counter, out, packets, counter->counted.packets);
			SET(traffic_counter, out, octets, counter->counted.bytes);
		}
	}
	return STATUS_OK;
}
