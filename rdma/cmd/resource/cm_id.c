// SPDX-License-Identifier: GPL-2.0-only
/* The fields of a connection manager's identifier. */
#include "cmd/resource/kinds.h"
#include "table/shared_fields.h"

static const struct name states[] = {
	{ 0, "IDLE" },		 { 1, "ADDR_QUERY" },	  { 2, "ADDR_RESOLVED" },
	{ 3, "ROUTE_QUERY" },	 { 4, "ROUTE_RESOLVED" }, { 5, "CONNECT" },
	{ 6, "DISCONNECT" },	 { 7, "ADDR_BOUND" },	  { 8, "LISTEN" },
	{ 9, "DEVICE_REMOVAL" }, { 10, "DESTROYING" },	  { 0 },
};

static const struct name port_spaces[] = {
	{ 0x0106, "TCP" }, { 0x0111, "UDP" }, { 0x0002, "IPoIB" }, { 0x013f, "IB" }, { 0 },
};

enum {
	LAYER_IB,
	LAYER_ETHERNET
};
enum {
	TRANSPORT_IB,
	TRANSPORT_IWARP,
	TRANSPORT_USNIC
};

static const struct name layers[] = { { LAYER_IB, "IB" }, { LAYER_ETHERNET, "ETH" }, { 0 } };

static const struct name transports[] = {
	{ TRANSPORT_IB, "IB" },
	{ TRANSPORT_IWARP, "IWARP" },
	{ TRANSPORT_USNIC, "USNIC" },
	{ 0 },
};

/* The kernel sends neither of the two with an identifier, but the device's protocol tells. */
static const struct protocol {
	const char *name;
	unsigned int layer, transport;
} protocols[] = {
	{ "ib", LAYER_IB, TRANSPORT_IB },
	{ "opa", LAYER_IB, TRANSPORT_IB },
	{ "roce", LAYER_ETHERNET, TRANSPORT_IB },
	{ "iw", LAYER_ETHERNET, TRANSPORT_IWARP },
	{ "usnic", LAYER_ETHERNET, TRANSPORT_USNIC },
};

static bool get_from_protocol(struct value *value)
{
	const struct device *device = value->row->device;

	for (size_t i = 0; i < ARRAY_SIZE(protocols); i++) {
		if (!strcmp(protocols[i].name, device->protocol)) {
			value->number = value->field->names == layers ? protocols[i].layer :
									protocols[i].transport;
			return true;
		}
	}
	return false;
}

static const struct field fields[] = {
	{ "cm-idn", ATTR(RES_CM_IDN), &field_u32, .filter = 12 },
	{ "lqpn", ATTR(RES_LQPN), &field_u32, .filter = 1 },
	{ "qp-type", ATTR(RES_TYPE), &field_enum, .filter = 2, .names = qp_types },
	{ "state", ATTR(RES_STATE), &field_enum, .filter = 3, .names = states },
	{ "ps", ATTR(RES_PS), &field_enum, .filter = 4, .names = port_spaces, .unnamed = "---" },
	{ "dev-type", 0, &field_enum, .filter = 5, .shown = SHOWN_NEVER, .names = layers,
	  .get = get_from_protocol },
	{ "transport-type", 0, &field_enum, .filter = 6, .shown = SHOWN_NEVER, .names = transports,
	  .get = get_from_protocol },
	PID_FIELD(7),
	COMM_FIELD(13),
	JOB_FIELD(14),
	{ "src-addr", ATTR(RES_SRC_ADDR), &field_address, .filter = 8, .get = field_get_address },
	{ "src-port", ATTR(RES_SRC_ADDR), &field_u16, .filter = 9, .shown = SHOWN_NEVER,
	  .get = field_get_address },
	{ "dst-addr", ATTR(RES_DST_ADDR), &field_address, .filter = 10, .get = field_get_address },
	{ "dst-port", ATTR(RES_DST_ADDR), &field_u16, .filter = 11, .shown = SHOWN_NEVER,
	  .get = field_get_address },
	DRIVER_FIELD,
	{ 0 },
};

const struct listing_kind cm_id_listing = { &cm_id_kind, .fields = fields };
