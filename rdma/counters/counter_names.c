// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "counters/counter_names.h"

/*
 * In order: InfiniBand's port counters, whose data counts 4-byte words at any link width;
 * optional counters; bnxt_re and efa; rxe; irdma.
 */
const struct traffic_kind traffic_kinds[TRAFFIC_KINDS] = {
	[TX_BYTES] = { "tx_bytes",
		       { { "port_xmit_data", 4, NULL },
			 { "rdma_tx_bytes", 1, NULL },
			 { "tx_bytes", 1, NULL },
			 { "sent_bytes", 1, NULL },
			 { "ip4OutOctets", 1, "ip6OutOctets" } } },
	[RX_BYTES] = { "rx_bytes",
		       { { "port_rcv_data", 4, NULL },
			 { "rdma_rx_bytes", 1, NULL },
			 { "rx_bytes", 1, NULL },
			 { "rcvd_bytes", 1, NULL },
			 { "ip4InOctets", 1, "ip6InOctets" } } },
	[TX_PACKETS] = { "tx_packets",
			 { { "port_xmit_packets", 1, NULL },
			   { "rdma_tx_packets", 1, NULL },
			   { "tx_pkts", 1, NULL },
			   { "sent_pkts", 1, NULL },
			   { "ip4OutPkts", 1, "ip6OutPkts" } } },
	[RX_PACKETS] = { "rx_packets",
			 { { "port_rcv_packets", 1, NULL },
			   { "rdma_rx_packets", 1, NULL },
			   { "rx_pkts", 1, NULL },
			   { "rcvd_pkts", 1, NULL },
			   { "ip4InPkts", 1, "ip6InPkts" } } },
};

bool counter_gives(const char *name, enum traffic traffic)
{
	for (const struct traffic_source *source = traffic_kinds[traffic].sources; source->name;
	     source++)
		if (!strcmp(name, source->name) || (source->plus && !strcmp(name, source->plus)))
			return true;
	return false;
}

bool counter_is_error(const char *name)
{
	static const char *const signs[] = {
		"_err",	   "error",   "discard",   "drop",    "retry",	     "retries", "retrans",
		"timeout", "out_of_", "duplicate", "invalid", "link_downed", "crc",	"fail",
	};

	/* Not "err" anywhere, which would take in ack_deferred. */
	if (strstr(name, "Err") || !strncmp(name, "err", strlen("err")))
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		if (strcasestr(name, signs[i]))
			return true;
	return false;
}

/* bnxt_re's. */
bool counter_is_level(const char *name)
{
	return !strncmp(name, "active_", strlen("active_")) ||
	       !strncmp(name, "watermark_", strlen("watermark_"));
}

bool sysfs_counter_is_stuck(const char *name, uint64_t value)
{
	static const struct {
		const char *name;
		unsigned int bits;
	} narrow[] = {
		{ "symbol_error", 16 },
		{ "link_error_recovery", 8 },
		{ "link_downed", 8 },
		{ "port_rcv_errors", 16 },
		{ "port_rcv_remote_physical_errors", 16 },
		{ "port_rcv_switch_relay_errors", 16 },
		{ "port_xmit_discards", 16 },
		{ "port_xmit_constraint_errors", 8 },
		{ "port_rcv_constraint_errors", 8 },
		{ "local_link_integrity_errors", 4 },
		{ "excessive_buffer_overrun_errors", 4 },
		{ "VL15_dropped", 16 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(narrow); i++)
		if (!strcmp(name, narrow[i].name))
			return value == (1U << narrow[i].bits) - 1;
	/* The rest have 32 or 64 bits, and a wide one is seldom seen at just this value. */
	return value == UINT32_MAX || value == UINT64_MAX;
}
