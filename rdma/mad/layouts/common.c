// SPDX-License-Identifier: GPL-2.0-only
/* Attributes that every class has. */
#include <infiniband/umad_sm.h>

#include "base/bytes.h"
#include "mad/layouts/layouts.h"

const struct name mad_mtus[] = {
	{ 1, "256" }, { 2, "512" }, { 3, "1024" }, { 4, "2048" }, { 5, "4096" }, { 0 },
};

const struct name mad_rates[] = {
	{ 2, "2.5Gb/s" },
	{ 3, "10Gb/s" },
	{ 4, "30Gb/s" },
	{ 5, "5Gb/s" },
	{ 6, "20Gb/s" },
	{ 7, "40Gb/s" },
	{ 8, "60Gb/s" },
	{ 9, "80Gb/s" },
	{ 10, "120Gb/s" },
	{ 11, "14Gb/s" },
	{ 12, "56Gb/s" },
	{ 13, "112Gb/s" },
	{ 14, "168Gb/s" },
	{ 15, "25Gb/s" },
	{ 16, "100Gb/s" },
	{ 17, "200Gb/s" },
	{ 18, "300Gb/s" },
	{ 19, "28Gb/s" },
	{ 20, "50Gb/s" },
	{ 21, "400Gb/s" },
	{ 22, "600Gb/s" },
	{ 23, "800Gb/s" },
	{ 24, "1200Gb/s" },
	{ 25, "1600Gb/s" },
	{ 0 },
};

const struct name mad_node_types[] = {
	{ 1, "CA" }, { 2, "switch" }, { 3, "router" }, { 4, "class-manager" }, { 0 },
};

static const struct mad_field class_port_info[] = {
	DEC("base_version", 8),
	DEC("class_version", 8),
	HEX("capability_mask", 16, BRIEF),
	HEX("capability_mask2", 27),
	DEC("resp_time_value", 5, BRIEF),
	GID("redirect_gid"),
	DEC("redirect_tc", 8),
	DEC("redirect_sl", 4),
	DEC("redirect_fl", 20),
	DEC("redirect_lid", 16),
	HEX("redirect_pkey", 16),
	RESERVED(8),
	DEC("redirect_qp", 24),
	HEX("redirect_qkey", 32),
	GID("trap_gid"),
	DEC("trap_tc", 8),
	DEC("trap_sl", 4),
	DEC("trap_fl", 20),
	DEC("trap_lid", 16),
	HEX("trap_pkey", 16),
	DEC("trap_hl", 8),
	DEC("trap_qp", 24),
	HEX("trap_qkey", 32),
	END,
};

static const struct name traps[] = {
	{ UMAD_SM_GID_IN_SERVICE_TRAP, "GID-in-service" },
	{ UMAD_SM_GID_OUT_OF_SERVICE_TRAP, "GID-out-of-service" },
	{ UMAD_SM_MGID_CREATED_TRAP, "multicast-group-created" },
	{ UMAD_SM_MGID_DESTROYED_TRAP, "multicast-group-deleted" },
	{ UMAD_SM_UNPATH_TRAP, "path-no-longer-valid" },
	{ UMAD_SM_REPATH_TRAP, "path-recomputed" },
	{ UMAD_SM_LINK_STATE_CHANGED_TRAP, "link-state-changed" },
	{ UMAD_SM_LINK_INTEGRITY_THRESHOLD_TRAP, "link-integrity-threshold" },
	{ UMAD_SM_BUFFER_OVERRUN_THRESHOLD_TRAP, "buffer-overrun-threshold" },
	{ UMAD_SM_WATCHDOG_TIMER_EXPIRED_TRAP, "flow-control-watchdog" },
	{ UMAD_SM_LOCAL_CHANGES_TRAP, "local-changes" },
	{ UMAD_SM_SYS_IMG_GUID_CHANGED_TRAP, "system-image-GUID-changed" },
	{ UMAD_SM_BAD_MKEY_TRAP, "bad-M_Key" },
	{ UMAD_SM_BAD_PKEY_TRAP, "bad-P_Key" },
	{ UMAD_SM_BAD_QKEY_TRAP, "bad-Q_Key" },
	{ UMAD_SM_BAD_SWITCH_PKEY_TRAP, "bad-P_Key-at-switch" },
	{ 0 },
};

static const struct name notice_types[] = {
	{ 0, "fatal" }, { 1, "urgent" },   { 2, "security" }, { 3, "subnet-management" },
	{ 4, "info" },	{ 0x7f, "empty" }, { 0xffff, "all" }, { 0 },
};

static const struct mad_field gid_trap[] = { RESERVED(48), GID("gid", BRIEF), END };
static const struct mad_field lid_trap[] = { DEC("lid", 16, BRIEF), END };
static const struct mad_field other_trap[] = { BYTES("data_details", 54), END };

static const struct mad_field port_trap[] = {
	RESERVED(16),
	DEC("lid", 16, BRIEF),
	DEC("port", 8, BRIEF),
	END,
};

static const struct mad_field changes_trap[] = {
	RESERVED(16),
	DEC("lid", 16, BRIEF),
	RESERVED(15),
	DEC("other_local_changes", 1),
	HEX("capability_mask", 32, BRIEF),
	HEX("change_flags", 16),
	END,
};

static const struct mad_field guid_trap[] = {
	RESERVED(16), DEC("lid", 16, BRIEF), RESERVED(16), HEX("system_image_guid", 64, BRIEF), END,
};

static const struct mad_field m_key_trap[] = {
	RESERVED(16),
	DEC("lid", 16, BRIEF),
	DEC("dr_slid", 16),
	HEX("method", 8),
	RESERVED(8),
	HEX("attribute_id", 16, BRIEF),
	HEX("attribute_modifier", 32),
	KEY("m_key", 64),
	RESERVED(8),
	DEC("dr_notice", 1),
	DEC("dr_path_truncated", 1),
	DEC("dr_hop_count", 6),
	BYTES("dr_return_path", 30),
	END,
};

static const struct mad_field key_trap[] = {
	RESERVED(16),
	DEC("lid1", 16, BRIEF),
	DEC("lid2", 16, BRIEF),
	HEX("key", 32, BRIEF),
	DEC("sl", 4),
	RESERVED(4),
	DEC("qp1", 24),
	RESERVED(8),
	DEC("qp2", 24),
	GID("gid1"),
	GID("gid2"),
	END,
};

static const struct mad_field cc_key_trap[] = {
	DEC("lid", 16, BRIEF),
	HEX("method", 8),
	RESERVED(8),
	HEX("attribute_id", 16, BRIEF),
	RESERVED(16),
	HEX("attribute_modifier", 32),
	RESERVED(8),
	DEC("qp", 24),
	KEY("cc_key", 64),
	GID("gid"),
	END,
};

static const struct mad_field *trap_details(const uint8_t *notice, size_t length __maybe_unused)
{
	static const struct {
		uint16_t first, last;
		const struct mad_field *layout;
	} details[] = {
		{ 64, 67, gid_trap },	    { 128, 128, lid_trap },  { 129, 131, port_trap },
		{ 144, 144, changes_trap }, { 145, 145, guid_trap }, { 256, 256, m_key_trap },
		{ 257, 258, key_trap },	    { 0, 0, cc_key_trap },
	};
	bool is_generic = notice[0] >> 7;
	uint16_t trap = get_be(notice + 4, 2);

	for (size_t i = 0; is_generic && i < ARRAY_SIZE(details); i++)
		if (trap >= details[i].first && trap <= details[i].last)
			return details[i].layout;
	return other_trap;
}

static const struct mad_field generic_notice[] = {
	DEC("is_generic", 1),
	ENUM("type", 7, notice_types),
	ENUM("producer_type", 24, mad_node_types),
	ENUM("trap_number", 16, traps, BRIEF),
	END,
};

static const struct mad_field vendor_notice[] = {
	DEC("is_generic", 1),
	ENUM("type", 7, notice_types),
	HEX("vendor_id", 24, BRIEF),
	HEX("device_id", 16, BRIEF),
	END,
};

static const struct mad_field *notice_kind(const uint8_t *notice, size_t length __maybe_unused)
{
	return notice[0] >> 7 ? generic_notice : vendor_notice;
}

/* An SMP has no room for the last field. */
static const struct mad_field notice[] = {
	NESTED(6, .choose = notice_kind),
	DEC("issuer_lid", 16, BRIEF),
	DEC("notice_toggle", 1),
	DEC("notice_count", 15),
	NESTED(54, .choose = trap_details),
	GID("issuer_gid"),
	END,
};

const struct mad_field inform_info[] = {
	GID("gid"),
	DEC("lid_range_begin", 16),
	DEC("lid_range_end", 16),
	RESERVED(16),
	DEC("is_generic", 8),
	DEC("subscribe", 8, BRIEF),
	ENUM("type", 16, notice_types),
	ENUM("trap_number", 16, traps, BRIEF),
	DEC("qpn", 24),
	RESERVED(3),
	DEC("resp_time_value", 5),
	RESERVED(8),
	ENUM("producer_type", 24, mad_node_types),
	END,
};

const struct mad_attribute common_attributes[] = {
	{ UMAD_ATTR_CLASS_PORT_INFO, "ClassPortInfo", class_port_info },
	{ UMAD_ATTR_NOTICE, "Notice", notice },
	{ UMAD_ATTR_INFORM_INFO, "InformInfo", inform_info },
	{ 0 },
};

const struct mad_field bm_header[] = { RESERVED(192), KEY("b_key", 64), END };
const struct mad_field cc_header[] = { RESERVED(192), KEY("cc_key", 64), END };

/* The specification leaves these classes to the vendors. This is what Mellanox does. */
const struct mad_field vendor_header[] = { RESERVED(192), KEY("vendor_key", 64), END };
