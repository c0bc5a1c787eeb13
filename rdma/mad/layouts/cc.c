// SPDX-License-Identifier: GPL-2.0-only
/* Congestion control. */
#include "mad/layouts/layouts.h"

#define SWITCH_LOG 1

static const struct mad_field congestion_info[] = {
	HEX("congestion_info", 16, BRIEF),
	DEC("control_table_cap", 8, BRIEF),
	END,
};

static const struct mad_field key_info[] = {
	KEY("cc_key", 64),
	DEC("cc_key_protect_bit", 1, BRIEF),
	RESERVED(15),
	DEC("cc_key_lease_period", 16),
	DEC("cc_key_violations", 16, BRIEF),
	END,
};

static const struct mad_field switch_log[] = {
	DEC("log_events_counter", 16, BRIEF),
	DEC("current_time_stamp", 32),
	BYTES("port_map", 32),
	TABLE(15, 96, DEC("slids", 16, BRIEF), DEC("dlids", 16, BRIEF), DEC("sls", 4), RESERVED(28),
	      DEC("time_stamps", 32)),
	END,
};

static const struct mad_field adapter_log[] = {
	DEC("threshold_event_counter", 16, BRIEF),
	HEX("threshold_congestion_event_map", 16),
	RESERVED(16),
	DEC("current_time_stamp", 32),
	TABLE(13, 128, DEC("local_qps", 24, BRIEF), DEC("sls", 4), DEC("service_types", 4),
	      DEC("remote_qps", 24), RESERVED(8), DEC("local_lids", 16),
	      DEC("remote_lids", 16, BRIEF), DEC("time_stamps", 32)),
	END,
};

static const struct mad_field *log_kind(const uint8_t *log, size_t length __maybe_unused)
{
	return log[0] == SWITCH_LOG ? switch_log : adapter_log;
}

static const struct name log_types[] = { { SWITCH_LOG, "switch" }, { 2, "CA" }, { 0 } };

static const struct mad_field congestion_log[] = {
	ENUM("log_type", 8, log_types, BRIEF),
	HEX("congestion_flags", 8),
	NESTED(222, .choose = log_kind),
	END,
};

static const struct mad_field switch_setting[] = {
	HEX("control_map", 32, BRIEF),
	BYTES("victim_mask", 32),
	BYTES("credit_mask", 32),
	DEC("threshold", 4, BRIEF),
	RESERVED(4),
	DEC("packet_size", 8),
	DEC("cs_threshold", 4),
	RESERVED(12),
	HEX("cs_return_delay", 16),
	DEC("marking_rate", 16, BRIEF),
	END,
};

static const struct mad_field switch_port_setting[] = {
	TABLE(32, 32, DEC("valid", 1), DEC("control_types", 1), RESERVED(2),
	      DEC("thresholds", 4, BRIEF), DEC("packet_sizes", 8),
	      DEC("congestion_parameters", 16)),
	END,
};

static const struct mad_field adapter_setting[] = {
	HEX("port_control", 16, BRIEF),
	HEX("control_map", 16, BRIEF),
	TABLE(16, 64, DEC("ccti_timers", 16), DEC("ccti_increases", 8),
	      DEC("trigger_thresholds", 8), DEC("ccti_mins", 8)),
	END,
};

static const struct mad_field control_table[] = {
	DEC("ccti_limit", 16, BRIEF),
	RESERVED(16),
	TABLE(64, 16, DEC("cct_shifts", 2), DEC("cct_multipliers", 14)),
	END,
};

const struct mad_attribute cc_attributes[] = {
	{ 0x0011, "CongestionInfo", congestion_info },
	{ CC_ATTR_KEY_INFO, "CongestionKeyInfo", key_info },
	{ CC_ATTR_LOG, "CongestionLog", congestion_log },
	{ 0x0014, "SwitchCongestionSetting", switch_setting },
	{ 0x0015, "SwitchPortCongestionSetting", switch_port_setting },
	{ 0x0016, "CACongestionSetting", adapter_setting },
	{ 0x0017, "CongestionControlTable", control_table },
	{ 0x0018, "TimeStamp", ROW(DEC("time_stamp", 32, BRIEF)) },
	{ 0 },
};
