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

const struct mad_attribute sa_attributes[] = {
	{ UMAD_SA_ATTR_NODE_REC, "NodeRecord", node_record },
	{ UMAD_SA_ATTR_PORT_INFO_REC, "PortInfoRecord", port_info_record },
	{ UMAD_SA_ATTR_SLVL_REC, "SLtoVLMappingTableRecord", NULL },
	{ UMAD_SA_ATTR_SWITCH_INFO_REC, "SwitchInfoRecord", switch_info_record },
	{ UMAD_SA_ATTR_LINEAR_FT_REC, "LinearForwardingTableRecord", NULL },
	{ UMAD_SA_ATTR_RANDOM_FT_REC, "RandomForwardingTableRecord", NULL },
	{ UMAD_SA_ATTR_MCAST_FT_REC, "MulticastForwardingTableRecord", NULL },
	{ UMAD_SA_ATTR_SM_INFO_REC, "SMInfoRecord", sm_info_record },
	{ UMAD_SA_ATTR_LINK_REC, "LinkRecord", link_record },
	{ UMAD_SA_ATTR_GUID_INFO_REC, "GUIDInfoRecord", NULL },
	{ UMAD_SA_ATTR_SERVICE_REC, "ServiceRecord", service_record },
	{ UMAD_SA_ATTR_PKEY_TABLE_REC, "P_KeyTableRecord", pkey_table_record },
	{ UMAD_SA_ATTR_PATH_REC, "PathRecord", path_record },
	{ UMAD_SA_ATTR_VL_ARB_REC, "VLArbitrationTableRecord", NULL },
	{ UMAD_SA_ATTR_MCMEMBER_REC, "MCMemberRecord", mc_member_record },
	{ UMAD_SA_ATTR_TRACE_REC, "TraceRecord", NULL },
	{ UMAD_SA_ATTR_MULTI_PATH_REC, "MultiPathRecord", NULL },
	{ UMAD_SA_ATTR_SERVICE_ASSOC_REC, "ServiceAssociationRecord", NULL },
	{ UMAD_SA_ATTR_INFORM_INFO_REC, "InformInfoRecord", inform_info_record },
	{ 0 },
};
