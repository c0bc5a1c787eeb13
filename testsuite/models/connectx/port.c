// SPDX-License-Identifier: GPL-2.0-only
/* The port as firmware commands show it: its addresses, its link, and its totals. */
#include <string.h>

#include "model.h"

enum {
	REGISTER_MTU = 0x5003,
	REGISTER_SPEED = 0x5004,
	REGISTER_STATUS = 0x5006,
	REGISTER_RESOURCE_DUMP = 0xc000,
};

#define FRAME_BYTES 1522
#define SPEED_100GBASE_CR4 BIT(20)
#define SPEED_25GBASE_CR BIT(27)

void raise_port_event(struct adapter *adapter, enum port_change change)
{
	const u8 port_1[EVENT_BYTES] = { [8] = 1 << 4 };

	raise_event(adapter, EVENT_PORT, change, port_1);
}

void plug_cable(struct model *model, bool plugged)
{
	enum port_change up = model->ethernet ? PORT_ACTIVE : PORT_INITIALIZED;

	if (model->unplugged != plugged)
		return;
	model->unplugged = !plugged;
	for (int i = 0; i < ADAPTERS; i++) {
		sma_follow_cable(&model->adapters[i]);
		raise_port_event(&model->adapters[i], plugged ? up : PORT_DOWN);
	}
}

enum status query_vport_state(struct adapter *adapter, struct command *command)
{
	SET(query_vport_state_out, command->out, state, !adapter->model->unplugged);
	return STATUS_OK;
}

enum status query_vport_context(struct adapter *adapter, struct command *command)
{
	u8 *context = PART(query_nic_vport_context_out, command->out, nic_vport_context);

	SET(nic_vport_context, context, mtu, FRAME_BYTES);
	SET(nic_vport_context, context, node_guid, node_guid(adapter));
	SET(nic_vport_context, context, system_image_guid, node_guid(adapter));
	SET(nic_vport_context, context, permanent_address.mac_addr_47_32, 0x0200);
	SET(nic_vport_context, context, permanent_address.mac_addr_31_0, node_guid(adapter) + 1);
	return STATUS_OK;
}

enum status query_vport_counter(struct adapter *adapter, struct command *command)
{
	u8 *out = command->out;

	SET(query_vport_counter_out, out, transmitted_ib_unicast.packets, adapter->sent.packets);
	SET(query_vport_counter_out, out, transmitted_ib_unicast.octets, adapter->sent.bytes);
	SET(query_vport_counter_out, out, received_ib_unicast.packets, adapter->received.packets);
	SET(query_vport_counter_out, out, received_ib_unicast.octets, adapter->received.bytes);
	return STATUS_OK;
}

/* The driver asks so on Ethernet, where there is only the default key. */
enum status query_vport_pkey(struct adapter *adapter __maybe_unused, struct command *command)
{
	if (!GET(query_hca_vport_pkey_in, command->in, pkey_index))
		SET(pkey, PART(query_hca_vport_pkey_out, command->out, pkey), pkey, DEFAULT_PKEY);
	return STATUS_OK;
}

enum status set_roce_address(struct adapter *adapter, struct command *command)
{
	u64 index = GET(set_roce_address_in, command->in, roce_address_index);

	if (index >= GIDS)
		return refuse(adapter, STATUS_BAD_INDEX, "there is no GID %lu", index);
	memcpy(adapter->roce_addresses[index], PART(set_roce_address_in, command->in, roce_address),
	       SIZE_OF(roce_addr_layout));
	return STATUS_OK;
}

enum status access_register(struct adapter *adapter, struct command *command)
{
	u8 *out = PART(access_register_out, command->out, register_data);

	switch (GET(access_register_in, command->in, register_id)) {
	case REGISTER_MTU:
		SET(pmtu_reg, out, max_mtu, 10000);
		SET(pmtu_reg, out, oper_mtu, FRAME_BYTES);
		break;
	case REGISTER_SPEED:
		SET(ptys_reg, out, eth_proto_capability, SPEED_100GBASE_CR4);
		SET(ptys_reg, out, eth_proto_oper,
		    adapter->is_slow ? SPEED_25GBASE_CR : SPEED_100GBASE_CR4);
		break;
	case REGISTER_STATUS:
		SET(paos_reg, out, admin_status, 1);
		break;
	case REGISTER_RESOURCE_DUMP:
		dump_resource(adapter, PART(access_register_in, command->in, register_data), out);
		break;
	}
	return STATUS_OK;
}
