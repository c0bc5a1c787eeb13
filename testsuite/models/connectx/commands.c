// SPDX-License-Identifier: GPL-2.0-only
/* The firmware's command queue, and the faults that a test can put into it. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "model.h"

/* struct mlx5_cmd_layout and struct mlx5_cmd_prot_block */
enum {
	ENTRY_IN_SIZE = 4,
	ENTRY_IN_BLOCKS = 8,
	ENTRY_IN = 16,
	ENTRY_OUT = 32,
	ENTRY_OUT_BLOCKS = 48,
	ENTRY_OUT_SIZE = 56,
	ENTRY_OWNER = 63,
	ENTRY_BYTES = 64,
	INLINE_BYTES = 16,
	BLOCK_DATA_BYTES = 512,
	BLOCK_NEXT = 560,
};

#define SLOTS 32
#define PADDING (2 * PAGE_BYTES)
#define ANY_SYNDROME 0xbad

static const struct {
	u16 opcode;
	const char *name;
} names[] = {
#include "mlx5/commands.h"
};

/* Any other command makes or destroys an object, or succeeds and returns zeros. */
static const struct {
	u16 opcode;
	handler_t *handler;
} handlers[] = {
	{ OP(QUERY_HCA_CAP), query_capabilities },
	{ OP(DISABLE_HCA), disable_hca },
	{ OP(QUERY_ISSI), query_interface_steps },
	{ OP(QUERY_CQ), query_context },
	{ OP(QUERY_MKEY), query_context },
	{ OP(QUERY_QP), query_context },
	{ OP(QUERY_DCT), query_context },
	{ OP(QUERY_RMP), query_context },
	{ OP(CREATE_QP), create_qp },
	{ OP(RST2INIT_QP), modify_qp },
	{ OP(INIT2INIT_QP), modify_qp },
	{ OP(INIT2RTR_QP), modify_qp },
	{ OP(RTR2RTS_QP), modify_qp },
	{ OP(RTS2RTS_QP), modify_qp },
	{ OP(2ERR_QP), modify_qp },
	{ OP(2RST_QP), modify_qp },
	{ OP(DRAIN_DCT), drain_dct },
	{ OP(ATTACH_TO_MCG), change_membership },
	{ OP(DETACH_FROM_MCG), change_membership },
	{ OP(QUERY_Q_COUNTER), query_q_counter },
	{ OP(QUERY_CONG_STATISTICS), query_congestion },
	{ OP(MAD_IFC), sma_answer },
	{ OP(QUERY_VPORT_STATE), query_vport_state },
	{ OP(QUERY_NIC_VPORT_CONTEXT), query_vport_context },
	{ OP(QUERY_VPORT_COUNTER), query_vport_counter },
	{ OP(QUERY_HCA_VPORT_PKEY), query_vport_pkey },
	{ OP(SET_ROCE_ADDRESS), set_roce_address },
	{ OP(ACCESS_REG), access_register },
	{ OP(CREATE_FLOW_TABLE), create_table },
	{ OP(MODIFY_FLOW_TABLE), modify_table },
	{ OP(DESTROY_FLOW_TABLE), destroy_table },
	{ OP(SET_FLOW_TABLE_ROOT), set_root_table },
	{ OP(CREATE_FLOW_GROUP), create_group },
	{ OP(SET_FLOW_TABLE_ENTRY), set_entry },
	{ OP(DELETE_FLOW_TABLE_ENTRY), delete_entry },
	{ OP(QUERY_FLOW_COUNTER), query_flow_counter },
};

const char *command_name(u16 opcode)
{
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (names[i].opcode == opcode)
			return names[i].name;
	return "UNNAMED";
}

int command_opcode(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcmp(names[i].name, name))
			return names[i].opcode;
	return -1;
}

enum status command_execute(struct adapter *adapter, struct command *command)
{
	handler_t *handler = create_or_destroy;

	command->opcode = GET(nop_in, command->in, opcode);
	command->modifier = GET(nop_in, command->in, op_mod);
	adapter->commands.log[adapter->commands.count++ % ARRAY_SIZE(adapter->commands.log)] =
		command->opcode;
	for (size_t i = 0; i < ARRAY_SIZE(handlers); i++)
		if (handlers[i].opcode == command->opcode)
			handler = handlers[i].handler;
	return handler(adapter, command);
}

/* A fault strikes once. */
static enum fault_kind take_fault(struct fault *fault, u16 opcode)
{
	enum fault_kind kind = fault->kind;

	if (kind == FAULT_NONE || fault->opcode != opcode || fault->skip--)
		return FAULT_NONE;
	fault->kind = FAULT_NONE;
	return kind;
}

static enum status execute_with_fault(struct adapter *adapter, struct command *command,
				      enum fault_kind fault)
{
	if (fault == FAULT_NONE)
		return command_execute(adapter, command);
	if (fault == FAULT_IGNORE)
		return STATUS_OK;
	/* mlx5_core never tries to destroy a thing twice, so keeping it would prove nothing. */
	if (command_destroys(GET(nop_in, command->in, opcode)))
		command_execute(adapter, command);
	return STATUS_LIMIT;
}

/* A message begins in the queue's entry, and goes on in a chain of blocks. */
static void copy_message(struct adapter *adapter, u8 *piece, u64 next, u8 *message, size_t size,
			 bool to_guest)
{
	for (size_t done = 0, room = INLINE_BYTES; done < size; room = BLOCK_DATA_BYTES) {
		size_t part = size - done < room ? size - done : room;

		if (done) {
			piece = guest_memory(adapter, next, BLOCK_NEXT + 8);
			next = get_be(piece + BLOCK_NEXT, 8);
		}
		if (to_guest)
			memcpy(piece, message + done, part);
		else
			memcpy(message + done, piece, part);
		done += part;
	}
}

static void run_slot(struct adapter *adapter, unsigned int slot, u8 *entry, enum fault_kind fault)
{
	/* The driver still polls for the command that creates this queue. */
	bool wants_event = event_queue(adapter, EVENT_COMMAND);
	struct command command = {
		.in_size = get_be(entry + ENTRY_IN_SIZE, 4),
		.out_size = get_be(entry + ENTRY_OUT_SIZE, 4),
	};
	u8 done[EVENT_BYTES] = {};
	enum status status;

	command.in = calloc(1, command.in_size + PADDING);
	command.out = calloc(1, command.out_size + PADDING);
	if (!command.in || !command.out)
		err(1, "a command");
	copy_message(adapter, entry + ENTRY_IN, get_be(entry + ENTRY_IN_BLOCKS, 8), command.in,
		     command.in_size, false);
	status = execute_with_fault(adapter, &command, fault);
	SET(nop_out, command.out, status, status);
	SET(nop_out, command.out, syndrome, status ? ANY_SYNDROME : 0);
	copy_message(adapter, entry + ENTRY_OUT, get_be(entry + ENTRY_OUT_BLOCKS, 8), command.out,
		     command.out_size, true);
	free(command.in);
	free(command.out);

	__atomic_store_n(entry + ENTRY_OWNER, 0, __ATOMIC_RELEASE);
	put_be(done, 4, BIT(slot));
	if (wants_event)
		raise_event(adapter, EVENT_COMMAND, 0, done);
}

static u8 *slot_entry(struct adapter *adapter, unsigned int slot)
{
	return guest_memory(adapter, adapter->commands.address + (u64)slot * ENTRY_BYTES,
			    ENTRY_BYTES);
}

void commands_ring(struct adapter *adapter, u32 slots)
{
	for (unsigned int slot = 0; slot < SLOTS; slot++) {
		enum fault_kind fault;
		u8 *entry;

		if (!(slots & BIT(slot)))
			continue;
		entry = slot_entry(adapter, slot);
		fault = take_fault(&adapter->commands.fault, GET(nop_in, entry + ENTRY_IN, opcode));
		if (fault == FAULT_HOLD)
			adapter->commands.held_slots |= BIT(slot);
		else
			run_slot(adapter, slot, entry, fault);
	}
}

void commands_release(struct adapter *adapter)
{
	for (unsigned int slot = 0; slot < SLOTS; slot++)
		if (adapter->commands.held_slots & BIT(slot))
			run_slot(adapter, slot, slot_entry(adapter, slot), FAULT_NONE);
	adapter->commands.held_slots = 0;
}
