// SPDX-License-Identifier: GPL-2.0-only
/* The port as firmware commands show it: its addresses, its link, and its totals. */
#include <string.h>

#include "model.h"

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
		port_count(&model->adapters[i],
			   model->ethernet ? "link_down_events_phy" : "link_downed", !plugged, 0);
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
	const u8 *in = PART(access_register_in, command->in, register_data);
	u8 *out = PART(access_register_out, command->out, register_data);
	u16 id = GET(access_register_in, command->in, register_id);

	switch (id) {
	case REGISTER_TRUST:
	case REGISTER_DSCP:
	case REGISTER_QOS_CAPABILITIES:
	case REGISTER_FLOW_CONTROL:
		access_qos_register(
			adapter, id,
			command->modifier == MLX5_ACCESS_REGISTER_IN_OP_MOD_WRITE ? in : NULL, out);
		break;
	case REGISTER_PORT_COUNTERS:
	case REGISTER_PCIE_COUNTERS:
		read_port_counters(adapter, id, in, out);
		break;
	case REGISTER_PORT_CAPABILITIES:
		SET(pcam_reg, out, port_access_reg_cap_mask.regs_5000_to_507f.ppcnt, 1);
		SET(pcam_reg, out, feature_cap_mask.enhanced_features.ppcnt_statistical_group, 1);
		SET(pcam_reg, out, feature_cap_mask.enhanced_features.pfcc_mask, 1);
		break;
	case REGISTER_MANAGEMENT_CAPABILITIES:
		SET(mcam_reg, out, mng_feature_cap_mask.enhanced_features.pcie_performance_group,
		    1);
		SET(mcam_reg, out, mng_feature_cap_mask.enhanced_features.pcie_outbound_stalled, 1);
		SET(mcam_reg, out, mng_feature_cap_mask.enhanced_features.tx_overflow_buffer_pkt,
		    1);
		break;
	case REGISTER_DIAGNOSIS:
		SET(pddr_troubleshooting_page, PART(pddr_reg, out, page_data), status_opcode,
		    adapter->model->unplugged ? adapter->model->down_reason : 0);
		break;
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
		dump_resource(adapter, in, out);
		break;
	}
	return STATUS_OK;
}
