// SPDX-License-Identifier: GPL-2.0-only
/* Subnet management. */
#include <infiniband/umad_sm.h>

#include "mad/layouts/layouts.h"

const struct mad_field smp_lid_header[] = {
	RESERVED(192),
	KEY("m_key", 64),
	END,
};

const struct mad_field smp_directed_header[] = {
	RESERVED(32),
	DEC("returning", 1),
	RESERVED(15),
	DEC("hop_pointer", 8),
	DEC("hop_count", 8),
	RESERVED(128),
	KEY("m_key", 64),
	DEC("dr_slid", 16),
	DEC("dr_dlid", 16),
	RESERVED(736),
	FIELD(MAD_PATH, "path", 512, BRIEF),
	FIELD(MAD_PATH, "return_path", 512),
	END,
};

const struct mad_field node_description[] = {
	FIELD(MAD_TEXT, "description", 512, BRIEF),
	END,
};

const struct mad_field node_info[] = {
	DEC("base_version", 8),
	DEC("class_version", 8),
	ENUM("node_type", 8, mad_node_types, BRIEF),
	DEC("num_ports", 8),
	HEX("system_image_guid", 64),
	HEX("node_guid", 64, BRIEF),
	HEX("port_guid", 64),
	DEC("partition_cap", 16),
	HEX("device_id", 16),
	HEX("revision", 32),
	DEC("local_port_num", 8, BRIEF),
	HEX("vendor_id", 24),
	END,
};

static const struct name port_states[] = {
	{ 0, "no-change" }, { 1, "Down" },   { 2, "Initialize" },
	{ 3, "Armed" },	    { 4, "Active" }, { 0 },
};

static const struct name physical_states[] = {
	{ 0, "no-change" },
	{ 1, "Sleep" },
	{ 2, "Polling" },
	{ 3, "Disabled" },
	{ 4, "PortConfigurationTraining" },
	{ 5, "LinkUp" },
	{ 6, "LinkErrorRecovery" },
	{ 7, "PhyTest" },
	{ 0 },
};

static const struct name widths[] = {
	{ 1, "1X" }, { 2, "4X" }, { 4, "8X" }, { 8, "12X" }, { 16, "2X" }, { 0 },
};

static const struct name speeds[] = {
	{ 1, "SDR" },
	{ 2, "DDR" },
	{ 4, "QDR" },
	{ 0 },
};

static const struct name extended_speeds[] = {
	{ 0, "none" }, { 1, "FDR" }, { 2, "EDR" }, { 4, "HDR" }, { 8, "NDR" }, { 0 },
};

static const struct name extended_speeds2[] = { { 0, "none" }, { 1, "XDR" }, { 0 } };

const struct mad_field port_info[] = {
	KEY("m_key", 64),
	HEX("gid_prefix", 64),
	DEC("lid", 16, BRIEF),
	DEC("master_sm_lid", 16, BRIEF),
	HEX("capability_mask", 32),
	HEX("diag_code", 16),
	DEC("m_key_lease_period", 16),
	DEC("local_port_num", 8),
	HEX("link_width_enabled", 8),
	HEX("link_width_supported", 8),
	ENUM("link_width_active", 8, widths),
	HEX("link_speed_supported", 4),
	ENUM("port_state", 4, port_states, BRIEF),
	ENUM("port_physical_state", 4, physical_states, BRIEF),
	ENUM("link_down_default_state", 4, physical_states),
	DEC("m_key_protect_bits", 2),
	RESERVED(3),
	DEC("lmc", 3),
	ENUM("link_speed_active", 4, speeds),
	HEX("link_speed_enabled", 4),
	ENUM("neighbor_mtu", 4, mad_mtus),
	DEC("master_sm_sl", 4),
	DEC("vl_cap", 4),
	HEX("init_type", 4),
	DEC("vl_high_limit", 8),
	DEC("vl_arbitration_high_cap", 8),
	DEC("vl_arbitration_low_cap", 8),
	HEX("init_type_reply", 4),
	ENUM("mtu_cap", 4, mad_mtus),
	DEC("vl_stall_count", 3),
	DEC("hoq_life", 5),
	DEC("operational_vls", 4),
	DEC("partition_enforcement_inbound", 1),
	DEC("partition_enforcement_outbound", 1),
	DEC("filter_raw_inbound", 1),
	DEC("filter_raw_outbound", 1),
	DEC("m_key_violations", 16),
	DEC("p_key_violations", 16),
	DEC("q_key_violations", 16),
	DEC("guid_cap", 8),
	DEC("client_reregister", 1),
	DEC("multicast_pkey_trap_suppression", 2),
	DEC("subnet_timeout", 5),
	RESERVED(3),
	DEC("resp_time_value", 5),
	DEC("local_phy_errors", 4),
	DEC("overrun_errors", 4),
	DEC("max_credit_hint", 16),
	/* Components are numbered as they were before these took a reserved byte. */
	FIELD(MAD_RESERVED, "", 1, .more_components = -1),
	ENUM("link_speed_ext_active2", 2, extended_speeds2, .more_components = -1),
	HEX("link_speed_ext_supported2", 2, .more_components = -1),
	HEX("link_speed_ext_enabled2", 3),
	DEC("link_round_trip_latency", 24),
	HEX("capability_mask2", 16),
	ENUM("link_speed_ext_active", 4, extended_speeds),
	HEX("link_speed_ext_supported", 4),
	RESERVED(3),
	HEX("link_speed_ext_enabled", 5),
	END,
};

const struct mad_field switch_info[] = {
	DEC("linear_fdb_cap", 16, BRIEF),
	DEC("random_fdb_cap", 16),
	DEC("multicast_fdb_cap", 16),
	DEC("linear_fdb_top", 16, BRIEF),
	DEC("default_port", 8),
	DEC("default_multicast_primary_port", 8),
	DEC("default_multicast_not_primary_port", 8),
	DEC("life_time_value", 5),
	DEC("port_state_change", 1, BRIEF),
	DEC("optimized_sl_to_vl_mapping_programming", 2),
	DEC("lids_per_port", 16),
	DEC("partition_enforcement_cap", 16),
	DEC("inbound_enforcement_cap", 1),
	DEC("outbound_enforcement_cap", 1),
	DEC("filter_raw_inbound_cap", 1),
	DEC("filter_raw_outbound_cap", 1),
	DEC("enhanced_port_zero", 1),
	RESERVED(11),
	DEC("multicast_fdb_top", 16),
	END,
};

static const struct name sm_states[] = {
	{ 0, "not-active" }, { 1, "discovering" }, { 2, "standby" }, { 3, "master" }, { 0 },
};

const struct mad_field sm_info[] = {
	HEX("guid", 64, BRIEF),
	KEY("sm_key", 64),
	DEC("act_count", 32),
	DEC("priority", 4, BRIEF),
	ENUM("sm_state", 4, sm_states, BRIEF),
	END,
};

const struct mad_field pkey_table[] = {
	TABLE(32, 16, HEX("pkeys", 16, BRIEF)),
	END,
};

/* A query can select each. */
const struct mad_field guid_info[] = {
	NESTED(64, .rows = 8, .inner = ROW(HEX("guids", 64, BRIEF)), .more_components = 7),
	END,
};

const struct mad_field sl_to_vl_table[] = {
	ARRAY("vl_by_sl", 16, 4, BRIEF),
	END,
};

const struct mad_field vl_arbitration_table[] = {
	TABLE(32, 16, RESERVED(4), DEC("vls", 4, BRIEF), DEC("weights", 8, BRIEF)),
	END,
};

const struct mad_field linear_forwarding_table[] = {
	ARRAY("ports", 64, 8, BRIEF),
	END,
};

const struct mad_field random_forwarding_table[] = {
	TABLE(16, 32, DEC("lids", 16, BRIEF), DEC("valid", 1), DEC("lmcs", 3), RESERVED(4),
	      DEC("ports", 8, BRIEF)),
	END,
};

const struct mad_field multicast_forwarding_table[] = {
	TABLE(32, 16, HEX("port_masks", 16, BRIEF)),
	END,
};

static const struct mad_field speed_width_pairs[] = {
	DEC("num_tables", 8, BRIEF), BYTES("port_mask", 32), HEX("speed_two_five", 8),
	HEX("speed_five", 8),	     HEX("speed_ten", 8),    END,
};

static const struct mad_field vendor_diag[] = {
	DEC("next_index", 16, BRIEF),
	BYTES("diag_data", 62, BRIEF),
	END,
};

static const struct mad_field led_info[] = {
	DEC("led_mask", 1, BRIEF),
	END,
};

static const struct mad_field port_info_extended[] = {
	HEX("capability_mask", 32, BRIEF),
	DEC("fec_mode_active", 16, BRIEF),
	HEX("fdr_fec_mode_supported", 16),
	HEX("fdr_fec_mode_enabled", 16),
	HEX("edr_fec_mode_supported", 16),
	HEX("edr_fec_mode_enabled", 16),
	HEX("hdr_fec_mode_supported", 16),
	HEX("hdr_fec_mode_enabled", 16),
	HEX("ndr_fec_mode_supported", 16),
	HEX("ndr_fec_mode_enabled", 16),
	END,
};

static const struct mad_field mlnx_port_info[] = {
	RESERVED(24), HEX("state_change_enable", 8),
	RESERVED(24), HEX("link_speed_supported", 8),
	RESERVED(24), HEX("link_speed_enabled", 8),
	RESERVED(24), HEX("link_speed_active", 8, BRIEF),
	END,
};

const struct mad_attribute smp_attributes[] = {
	{ UMAD_SM_ATTR_NODE_DESC, "NodeDescription", node_description },
	{ UMAD_SM_ATTR_NODE_INFO, "NodeInfo", node_info },
	{ UMAD_SM_ATTR_SWITCH_INFO, "SwitchInfo", switch_info },
	{ UMAD_SM_ATTR_GUID_INFO, "GUIDInfo", guid_info },
	{ UMAD_SM_ATTR_PORT_INFO, "PortInfo", port_info },
	{ UMAD_SM_ATTR_PKEY_TABLE, "P_KeyTable", pkey_table },
	{ UMAD_SM_ATTR_SLVL_TABLE, "SLtoVLMappingTable", sl_to_vl_table },
	{ UMAD_SM_ATTR_VL_ARB_TABLE, "VLArbitrationTable", vl_arbitration_table },
	{ UMAD_SM_ATTR_LINEAR_FT, "LinearForwardingTable", linear_forwarding_table },
	{ UMAD_SM_ATTR_RANDOM_FT, "RandomForwardingTable", random_forwarding_table },
	{ UMAD_SM_ATTR_MCAST_FT, "MulticastForwardingTable", multicast_forwarding_table },
	{ UMAD_SM_ATTR_LINK_SPD_WIDTH_TABLE, "LinkSpeedWidthPairsTable", speed_width_pairs },
	{ UMAD_SM_ATTR_VENDOR_MADS_TABLE, "VendorSpecificMadsTable", NULL },
	{ UMAD_SM_ATTR_HIERARCHY_INFO, "HierarchyInfo", NULL },
	{ UMAD_SM_ATTR_SM_INFO, "SMInfo", sm_info },
	{ UMAD_SM_ATTR_VENDOR_DIAG, "VendorDiag", vendor_diag },
	{ UMAD_SM_ATTR_LED_INFO, "LedInfo", led_info },
	{ UMAD_SM_ATTR_CABLE_INFO, "CableInfo", NULL },
	{ UMAD_SM_ATTR_PORT_INFO_EXT, "PortInfoExtended", port_info_extended },
	{ UMAD_SM_ATTR_MLNX_EXT_PORT_INFO, "MlnxExtPortInfo", mlnx_port_info },
	{ 0 },
};
