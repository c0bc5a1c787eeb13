// SPDX-License-Identifier: GPL-2.0-only
/* An InfiniBand port's subnet management agent, which the driver reaches through MAD_IFC. */
#include <string.h>

#include "model.h"

enum {
	MAD_CLASS = 1,
	MAD_METHOD = 3,
	MAD_STATUS = 4,
	MAD_ATTRIBUTE = 16,
	MAD_MODIFIER = 20
};
enum {
	SMP_DATA = 64,
	SMP_DATA_BYTES = 64,
	UNSUPPORTED_ATTRIBUTE = 0x0c
};
enum {
	METHOD_SET = 0x02,
	METHOD_GET_RESPONSE = 0x81,
	CLASS_SUBNET = 0x01,
	CLASS_DIRECTED = 0x81
};
enum {
	STATE_DOWN = 1,
	STATE_INIT = 2,
	STATE_ACTIVE = 4,
	PHYS_POLLING = 2,
	PHYS_DISABLED = 3,
	PHYS_LINK_UP = 5,
	WIDTH_1X = 1,
	WIDTH_4X = 2,
	WIDTH_2X = 16
};

enum {
	NODE_DESCRIPTION = 0x10,
	NODE_INFO = 0x11,
	GUID_INFO = 0x14,
	PORT_INFO = 0x15,
	PKEY_TABLE = 0x16,
	SL_TO_VL_TABLE = 0x17,
	VL_ARBITRATION_TABLE = 0x18,
	MELLANOX_PORT_INFO = 0xff90,
};

struct setting {
	struct field field;
	u64 value;
};

static const struct field lid = { 128, 16 }, state = { 260, 4 }, physical_state = { 264, 4 },
			  reregister = { 408, 1 }, active_width = { 248, 8 };

static const struct setting port_defaults[] = {
	{ { 64, 64 }, 0xfe80000000000000 }, /* GidPrefix */
	{ { 160, 32 }, 0x02010808 },  /* CapabilityMask: traps, system GUID, CM, reregistration */
	{ { 224, 8 }, 1 },	      /* LocalPortNum */
	{ { 232, 24 }, 0x030302 },    /* LinkWidth enabled, supported and active: 4X */
	{ { 256, 4 }, 7 },	      /* LinkSpeedSupported */
	{ { 268, 4 }, PHYS_POLLING }, /* LinkDownDefaultState */
	{ { 280, 8 }, 0x47 },	      /* LinkSpeed active and enabled: QDR */
	{ { 288, 4 }, 5 },	      /* NeighborMTU: 4096 */
	{ { 296, 4 }, 4 },	      /* VLCap */
	{ { 312, 16 }, 0x0808 },      /* VLArbitration high and low capacity */
	{ { 332, 4 }, 5 },	      /* MTUCap */
	{ { 344, 4 }, 4 },	      /* OperationalVLs */
	{ { 400, 8 }, 8 },	      /* GUIDCap */
	{ { 419, 5 }, 18 },	      /* RespTimeValue */
};

static const struct field settable[] = {
	{ 0, 64 },   /* M_Key */
	{ 64, 64 },  /* GidPrefix */
	{ 128, 32 }, /* LID and MasterSMLID */
	{ 208, 16 }, /* M_KeyLeasePeriod */
	{ 272, 8 },  /* M_KeyProtectBits and LMC */
	{ 288, 8 },  /* NeighborMTU and MasterSMSL */
	{ 344, 8 },  /* OperationalVLs, and what is enforced */
	{ 411, 5 },  /* SubnetTimeout */
};

u16 sma_lid(const struct adapter *adapter)
{
	return get_field(adapter->port_info, lid);
}

void sma_follow_cable(struct adapter *adapter)
{
	bool up = !adapter->model->unplugged;

	set_field(adapter->port_info, state, up ? STATE_INIT : STATE_DOWN);
	set_field(adapter->port_info, physical_state, up ? PHYS_LINK_UP : PHYS_POLLING);
}

void sma_follow_speed(struct adapter *adapter)
{
	set_field(adapter->port_info, active_width, adapter->is_slow ? WIDTH_1X : WIDTH_4X);
}

void sma_forget_lid(struct adapter *adapter)
{
	set_field(adapter->port_info, lid, 0);
}

/* Like the adapters that have two lanes, the port always offers four. */
void sma_set_link(struct adapter *adapter, unsigned int lanes, const char *speed, const char *best)
{
	static const char speeds[] = "QDR FDR EDR HDR NDR XDR";
	unsigned int active = ((strstr(speeds, speed) ?: speeds) - speeds) / 4;
	unsigned int most = ((strstr(speeds, best) ?: speeds) - speeds) / 4;
	const struct setting settings[] = {
		{ { 176, 2 }, most ? 3 : 0 }, /* CapabilityMask: a second one, extended speeds */
		{ { 240, 8 }, most ? 0x13 : 0x03 }, /* LinkWidthSupported */
		{ active_width, lanes == 1 ? WIDTH_1X :
				lanes == 2 ? WIDTH_2X :
					     WIDTH_4X },
		{ { 449, 2 }, active == 5 },	    /* LinkSpeedExtActive2 */
		{ { 452, 1 }, most == 5 },	    /* LinkSpeedExtSupported2: XDR */
		{ { 480, 16 }, most ? 0x1c30 : 0 }, /* CapabilityMask2: 2X, HDR, NDR and XDR */
		{ { 496, 4 }, BIT(active) >> 1 },   /* LinkSpeedExtActive */
		{ { 500, 4 }, BIT(most) - 1 },	    /* LinkSpeedExtSupported */
	};

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		set_field(adapter->port_info, settings[i].field, settings[i].value);
}

void sma_init(struct adapter *adapter)
{
	for (size_t i = 0; i < ARRAY_SIZE(port_defaults); i++)
		set_field(adapter->port_info, port_defaults[i].field, port_defaults[i].value);
	sma_follow_cable(adapter);
	put_be(adapter->pkeys[0], 2, DEFAULT_PKEY);
}

static void get_node_info(const struct adapter *adapter, u8 *data)
{
	const struct setting info[] = {
		{ { 0, 32 }, 0x01010101 }, /* Versions 1 and 1, a channel adapter, one port */
		{ { 32, 64 }, node_guid(adapter) }, /* SystemImageGUID */
		{ { 96, 64 }, node_guid(adapter) },
		{ { 160, 64 }, node_guid(adapter) + 1 },     /* PortGUID */
		{ { 224, 16 }, sizeof(adapter->pkeys) / 2 }, /* PartitionCap */
		{ { 240, 16 }, 0x101b },		     /* DeviceID */
		{ { 288, 8 }, 1 },			     /* LocalPortNum */
		{ { 296, 24 }, 0x0002c9 },		     /* VendorID */
	};

	for (size_t i = 0; i < ARRAY_SIZE(info); i++)
		set_field(data, info[i].field, info[i].value);
}

static void set_port_info(struct adapter *adapter, const u8 *given)
{
	u64 new_state = get_field(given, state);
	u8 *info = adapter->port_info;

	if (get_field(given, lid) != get_field(info, lid))
		raise_port_event(adapter, PORT_LID);
	if (get_field(given, reregister))
		raise_port_event(adapter, PORT_REREGISTER);
	for (size_t i = 0; i < ARRAY_SIZE(settable); i++)
		set_field(info, settable[i], get_field(given, settable[i]));

	if (get_field(given, physical_state) == PHYS_DISABLED) {
		set_field(info, physical_state, PHYS_DISABLED);
		set_field(info, state, STATE_DOWN);
		raise_port_event(adapter, PORT_DOWN);
		return;
	}
	if (!new_state || new_state == get_field(info, state) || adapter->model->unplugged)
		return;
	set_field(info, state, new_state);
	if (new_state == STATE_ACTIVE)
		raise_port_event(adapter, PORT_ACTIVE);
}

static void set_pkeys(struct adapter *adapter, u8 *block, const u8 *given)
{
	if (memcmp(block, given, SMP_DATA_BYTES) != 0)
		raise_port_event(adapter, PORT_PKEY);
	memcpy(block, given, SMP_DATA_BYTES);
}

/* Returns whether the attribute is known. @given is NULL for a Get. */
static bool answer(struct adapter *adapter, const u8 *request, const u8 *given, u8 *data)
{
	u32 modifier = get_be(request + MAD_MODIFIER, 4);
	u8 *pkeys = adapter->pkeys[modifier % ARRAY_SIZE(adapter->pkeys)];

	switch (get_be(request + MAD_ATTRIBUTE, 2)) {
	case NODE_DESCRIPTION:
		snprintf((char *)data, SMP_DATA_BYTES, "ConnectX model %d", adapter->index);
		return true;
	case NODE_INFO:
		get_node_info(adapter, data);
		return true;
	case GUID_INFO:
		put_be(data, 8, modifier ? 0 : node_guid(adapter) + 1);
		return true;
	case PORT_INFO:
		if (given)
			set_port_info(adapter, given);
		memcpy(data, adapter->port_info, SMP_DATA_BYTES);
		return true;
	case PKEY_TABLE:
		if (given)
			set_pkeys(adapter, pkeys, given);
		memcpy(data, pkeys, SMP_DATA_BYTES);
		return true;
	case SL_TO_VL_TABLE:
	case VL_ARBITRATION_TABLE:
	case MELLANOX_PORT_INFO:
		return true;
	default:
		return false;
	}
}

enum status sma_answer(struct adapter *adapter, struct command *command)
{
	const u8 *request = PART(mad_ifc_in, command->in, mad);
	u8 *reply = PART(mad_ifc_out, command->out, response_mad_packet);
	bool is_smp = request[MAD_CLASS] == CLASS_SUBNET || request[MAD_CLASS] == CLASS_DIRECTED;
	const u8 *given = request[MAD_METHOD] == METHOD_SET ? request + SMP_DATA : NULL;

	memcpy(reply, request, MAD_BYTES);
	memset(reply + SMP_DATA, 0, SMP_DATA_BYTES);
	reply[MAD_METHOD] = METHOD_GET_RESPONSE;
	if (!is_smp || !answer(adapter, request, given, reply + SMP_DATA))
		put_be(reply + MAD_STATUS, 2, UNSUPPORTED_ATTRIBUTE);
	return STATUS_OK;
}
