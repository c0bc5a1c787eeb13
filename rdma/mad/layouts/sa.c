// SPDX-License-Identifier: GPL-2.0-only
/* Subnet administration. */
#include <infiniband/umad_sa.h>

#include "mad/layouts/layouts.h"

const struct mad_field sa_header[] = {
	RESERVED(288), KEY("sm_key", 64),	  DEC("attribute_offset", 16),
	RESERVED(16),  HEX("component_mask", 64), END,
};

static const struct name selectors[] = {
	{ 0, "greater" }, { 1, "less" }, { 2, "exactly" }, { 3, "best" }, { 0 },
};

static const struct mad_field path_record[] = {
	FIELD(MAD_SERVICE_ID, "service_id", 64, .more_components = 1),
	GID("dgid", BRIEF),
	GID("sgid"),
	DEC("dlid", 16, BRIEF),
	DEC("slid", 16, BRIEF),
	DEC("raw_traffic", 1),
	RESERVED(3),
	DEC("flow_label", 20),
	DEC("hop_limit", 8),
	DEC("tclass", 8),
	DEC("reversible", 1),
	DEC("numb_path", 7),
	HEX("pkey", 16, BRIEF),
	DEC("qos_class", 12),
	DEC("sl", 4, BRIEF),
	ENUM("mtu_selector", 2, selectors),
	ENUM("mtu", 6, mad_mtus, BRIEF),
	ENUM("rate_selector", 2, selectors),
	ENUM("rate", 6, mad_rates, BRIEF),
	ENUM("packet_life_time_selector", 2, selectors),
	DEC("packet_life_time", 6),
	DEC("preference", 8),
	RESERVED(48),
	END,
};

static const struct mad_field mc_member_record[] = {
	GID("mgid", BRIEF),
	GID("port_gid"),
	HEX("qkey", 32),
	HEX("mlid", 16, BRIEF),
	ENUM("mtu_selector", 2, selectors),
	ENUM("mtu", 6, mad_mtus, BRIEF),
	DEC("tclass", 8),
	HEX("pkey", 16, BRIEF),
	ENUM("rate_selector", 2, selectors),
	ENUM("rate", 6, mad_rates, BRIEF),
	ENUM("packet_life_time_selector", 2, selectors),
	DEC("packet_life_time", 6),
	DEC("sl", 4),
	DEC("flow_label", 20),
	DEC("hop_limit", 8),
	DEC("scope", 4),
	HEX("join_state", 4, BRIEF),
	DEC("proxy_join", 1),
	RESERVED(23),
	END,
};

static const struct mad_field node_record[] = {
	DEC("lid", 16, BRIEF),
	RESERVED(16),
	NESTED(40, .inner = node_info),
	NESTED(64, .inner = node_description),
	END,
};

static const struct mad_field port_info_record[] = {
	DEC("endport_lid", 16, BRIEF),
	DEC("port_num", 8, BRIEF),
	HEX("options", 8),
	NESTED(64, .inner = port_info),
	END,
};

static const struct mad_field switch_info_record[] = {
	DEC("lid", 16, BRIEF),
	RESERVED(16),
	NESTED(20, .inner = switch_info),
	END,
};

static const struct mad_field sm_info_record[] = {
	DEC("lid", 16, BRIEF),
	RESERVED(16),
	NESTED(21, .inner = sm_info),
	END,
};

static const struct mad_field pkey_table_record[] = {
	DEC("lid", 16, BRIEF),		 DEC("block_num", 16),
	DEC("port_num", 8, BRIEF),	 RESERVED(24),
	NESTED(64, .inner = pkey_table), END,
};

static const struct mad_field link_record[] = {
	DEC("from_lid", 16, BRIEF),
	DEC("from_port", 8, BRIEF),
	DEC("to_port", 8, BRIEF),
	DEC("to_lid", 16, BRIEF),
	RESERVED(16),
	END,
};

static const struct mad_field service_record[] = {
	FIELD(MAD_SERVICE_ID, "service_id", 64, BRIEF),
	GID("service_gid", BRIEF),
	HEX("service_pkey", 16),
	RESERVED(16),
	DEC("service_lease", 32),
	KEY("service_key", 128),
	FIELD(MAD_TEXT, "service_name", 512, BRIEF),
	BYTES("service_data", 64, .more_components = 29),
	END,
};

static const struct mad_field inform_info_record[] = {
	GID("subscriber_gid", BRIEF),
	DEC("enum", 16),
	RESERVED(48),
	NESTED(36, .inner = inform_info),
	END,
};

static const struct mad_field guid_info_record[] = {
	DEC("lid", 16, BRIEF), DEC("block_num", 8, BRIEF),     RESERVED(8),
	RESERVED(32),	       NESTED(64, .inner = guid_info), END,
};

static const struct mad_field sl_to_vl_record[] = {
	DEC("lid", 16, BRIEF), DEC("input_port_num", 8, BRIEF),	   DEC("output_port_num", 8, BRIEF),
	RESERVED(32),	       NESTED(8, .inner = sl_to_vl_table), END,
};

static const struct mad_field vl_arbitration_record[] = {
	DEC("lid", 16, BRIEF),
	DEC("output_port_num", 8, BRIEF),
	DEC("block_num", 8, BRIEF),
	RESERVED(32),
	NESTED(64, .inner = vl_arbitration_table),
	END,
};

static const struct mad_field linear_forwarding_record[] = {
	DEC("lid", 16, BRIEF),
	DEC("block_num", 16, BRIEF),
	RESERVED(32),
	NESTED(64, .inner = linear_forwarding_table),
	END,
};

static const struct mad_field random_forwarding_record[] = {
	DEC("lid", 16, BRIEF),
	DEC("block_num", 16, BRIEF),
	RESERVED(32),
	NESTED(64, .inner = random_forwarding_table),
	END,
};

static const struct mad_field multicast_forwarding_record[] = {
	DEC("lid", 16, BRIEF),
	DEC("position", 4, BRIEF),
	RESERVED(3),
	DEC("block_num", 9, BRIEF),
	RESERVED(32),
	NESTED(64, .inner = multicast_forwarding_table),
	END,
};

static const struct mad_field multi_path_record[] = {
	DEC("raw_traffic", 1),
	RESERVED(3),
	DEC("flow_label", 20),
	DEC("hop_limit", 8),
	DEC("tclass", 8),
	DEC("reversible", 1),
	DEC("numb_path", 7),
	HEX("pkey", 16),
	DEC("qos_class", 12),
	DEC("sl", 4),
	ENUM("mtu_selector", 2, selectors),
	ENUM("mtu", 6, mad_mtus),
	ENUM("rate_selector", 2, selectors),
	ENUM("rate", 6, mad_rates),
	ENUM("packet_life_time_selector", 2, selectors),
	DEC("packet_life_time", 6),
	HEX("service_id_high", 8),
	DEC("independence_selector", 2),
	RESERVED(6),
	DEC("sgid_count", 8),
	DEC("dgid_count", 8),
	HEX("service_id_low", 56),
	TABLE(11, 128, GID("gids", BRIEF)),
	END,
};

static const struct mad_field trace_record[] = {
	HEX("gid_prefix", 64),
	DEC("id_generation", 16),
	RESERVED(8),
	ENUM("node_type", 8, mad_node_types, BRIEF),
	HEX("node_id", 64, BRIEF),
	HEX("chassis_id", 64),
	HEX("entry_port_id", 64),
	HEX("exit_port_id", 64),
	DEC("entry_port", 8, BRIEF),
	DEC("exit_port", 8, BRIEF),
	END,
};

static const struct mad_field service_association_record[] = {
	KEY("service_key", 128),
	FIELD(MAD_TEXT, "service_name", 512, BRIEF),
	END,
};

const struct mad_attribute sa_attributes[] = {
	{ UMAD_SA_ATTR_NODE_REC, "NodeRecord", node_record },
	{ UMAD_SA_ATTR_PORT_INFO_REC, "PortInfoRecord", port_info_record },
	{ UMAD_SA_ATTR_SLVL_REC, "SLtoVLMappingTableRecord", sl_to_vl_record },
	{ UMAD_SA_ATTR_SWITCH_INFO_REC, "SwitchInfoRecord", switch_info_record },
	{ UMAD_SA_ATTR_LINEAR_FT_REC, "LinearForwardingTableRecord", linear_forwarding_record },
	{ UMAD_SA_ATTR_RANDOM_FT_REC, "RandomForwardingTableRecord", random_forwarding_record },
	{ UMAD_SA_ATTR_MCAST_FT_REC, "MulticastForwardingTableRecord",
	  multicast_forwarding_record },
	{ UMAD_SA_ATTR_SM_INFO_REC, "SMInfoRecord", sm_info_record },
	{ UMAD_SA_ATTR_LINK_REC, "LinkRecord", link_record },
	{ UMAD_SA_ATTR_GUID_INFO_REC, "GUIDInfoRecord", guid_info_record },
	{ UMAD_SA_ATTR_SERVICE_REC, "ServiceRecord", service_record },
	{ UMAD_SA_ATTR_PKEY_TABLE_REC, "P_KeyTableRecord", pkey_table_record },
	{ UMAD_SA_ATTR_PATH_REC, "PathRecord", path_record },
	{ UMAD_SA_ATTR_VL_ARB_REC, "VLArbitrationTableRecord", vl_arbitration_record },
	{ UMAD_SA_ATTR_MCMEMBER_REC, "MCMemberRecord", mc_member_record },
	{ UMAD_SA_ATTR_TRACE_REC, "TraceRecord", trace_record },
	{ UMAD_SA_ATTR_MULTI_PATH_REC, "MultiPathRecord", multi_path_record },
	{ UMAD_SA_ATTR_SERVICE_ASSOC_REC, "ServiceAssociationRecord", service_association_record },
	{ UMAD_SA_ATTR_INFORM_INFO_REC, "InformInfoRecord", inform_info_record },
	{ 0 },
};
