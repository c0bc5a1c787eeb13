// SPDX-License-Identifier: GPL-2.0-only
/* What the RDMA flow tables do with a packet, and how they look to a test. */
#include <string.h>

#include "model.h"

#define MATCH_BYTES SIZE_OF(fte_match_param)
/* NOLINTBEGIN(bugprone-macro-parentheses): @part names a member. */
#define MATCH(part, name)                                \
	{                                                \
#name, PLACE(fte_match_param, part.name) \
	}
/* NOLINTEND(bugprone-macro-parentheses) */

enum {
	ECN_CAPABLE = 2,
	ECN_CONGESTED = 3,
	OPCODE_SEND_ONLY = 0x04,
	OPCODE_CNP = 0x81
};

static const struct {
	const char *name;
	struct field field;
} named_fields[] = {
	MATCH(outer_headers, ip_version),   MATCH(outer_headers, ip_ecn),
	MATCH(misc_parameters, bth_opcode), MATCH(misc_parameters, bth_dst_qp),
	MATCH(misc_parameters, source_sqn),
};

static const u8 *mask_of(const struct object *entry)
{
	return PART(create_flow_group_in, entry->uses[ENTRY_GROUP]->in, match_criteria);
}

static const u8 *value_of(const struct object *entry)
{
	return PART(set_fte_in, entry->in, flow_context.match_value);
}

static struct object *root_of(struct adapter *adapter, enum table_type type)
{
	return object_find(adapter, KIND_FLOW_TABLE, adapter->root_tables[type]);
}

static bool matches(const struct object *entry, const u8 *headers)
{
	for (size_t i = 0; i < MATCH_BYTES; i++)
		if ((headers[i] & mask_of(entry)[i]) != value_of(entry)[i])
			return false;
	return true;
}

/* Nothing that we can read says which of two entries wins, so that must never matter. */
static struct object *look_up(struct adapter *adapter, struct object *table, const u8 *headers)
{
	struct object *found = NULL;

	for (u32 i = 0; i < table->table.end; i++) {
		if (!table->table.entries[i] || !matches(table->table.entries[i], headers))
			continue;
		if (found)
			refuse(adapter, STATUS_BAD_STATE,
			       "two entries of table %u match one packet", table->id);
		found = table->table.entries[i];
	}
	return found;
}

static void add_traffic(struct traffic *sum, struct traffic more)
{
	sum->packets += more.packets;
	sum->bytes += more.bytes;
}

void steer(struct adapter *adapter, const struct packet *packet, struct traffic traffic)
{
	struct object *table = root_of(adapter, packet->sent ? TABLE_RDMA_TX : TABLE_RDMA_RX);
	struct object *entry = NULL;
	u8 headers[MATCH_BYTES] = {};

	if (adapter->model->ethernet) {
		SET(fte_match_param, headers, outer_headers.ip_version, packet->ipv6 ? 6 : 4);
		SET(fte_match_param, headers, outer_headers.ip_ecn,
		    packet->congested ? ECN_CONGESTED : ECN_CAPABLE);
	}
	SET(fte_match_param, headers, misc_parameters.bth_opcode,
	    packet->cnp ? OPCODE_CNP : OPCODE_SEND_ONLY);
	if (packet->sent)
		SET(fte_match_param, headers, misc_parameters.source_sqn, packet->qpn);
	else
		SET(fte_match_param, headers, misc_parameters.bth_dst_qp, packet->qpn);

	for (; table && !entry; table = table->uses[TABLE_MISSES_TO])
		entry = look_up(adapter, table, headers);
	if (entry && entry->uses[ENTRY_COUNTER])
		add_traffic(&entry->uses[ENTRY_COUNTER]->counted, traffic);
	add_traffic(packet->sent ? &adapter->sent : &adapter->received, traffic);
}

static void print_entry(const struct object *entry, FILE *out)
{
	const struct object *counter = entry->uses[ENTRY_COUNTER];
	u8 mask[MATCH_BYTES];

	fprintf(out, "  parts %#lx",
		GET(create_flow_group_in, entry->uses[ENTRY_GROUP]->in, match_criteria_enable));
	memcpy(mask, mask_of(entry), MATCH_BYTES);
	for (size_t i = 0; i < ARRAY_SIZE(named_fields); i++) {
		struct field field = named_fields[i].field;

		if (get_field(mask, field))
			fprintf(out, " %s %lu/%#lx", named_fields[i].name,
				get_field(value_of(entry), field), get_field(mask, field));
		set_field(mask, field, 0);
	}
	for (size_t i = 0; i < MATCH_BYTES; i++)
		if (mask[i])
			fprintf(out, " byte%zu %u/%#x", i, value_of(entry)[i], mask[i]);
	fprintf(out, " action %#lx", GET(set_fte_in, entry->in, flow_context.action));
	if (counter)
		fprintf(out, " packets %lu bytes %lu", counter->counted.packets,
			counter->counted.bytes);
	fputc('\n', out);
}

static void print_chain(const char *direction, struct object *table, FILE *out)
{
	for (; table; table = table->uses[TABLE_MISSES_TO]) {
		fprintf(out, "%s table of %lu\n", direction, BIT(TABLE(table, log_size)));
		for (u32 i = 0; i < table->table.end; i++)
			if (table->table.entries[i])
				print_entry(table->table.entries[i], out);
	}
}

/* In the order in which a packet meets them, and without the numbers of the objects. */
void steering_print(struct adapter *adapter, FILE *out)
{
	print_chain("rx", root_of(adapter, TABLE_RDMA_RX), out);
	print_chain("tx", root_of(adapter, TABLE_RDMA_TX), out);
}

void steering_print_levels(struct adapter *adapter, FILE *out)
{
	for (struct object *table = root_of(adapter, TABLE_RDMA_TX); table;
	     table = table->uses[TABLE_MISSES_TO])
		fprintf(out, "%lu\n", TABLE(table, level));
}
