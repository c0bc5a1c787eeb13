// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <string.h>

#include "base/names.h"
#include "counters/counter_names.h"

const char *const traffic_names[TRAFFIC_KINDS] = { "tx_bytes", "rx_bytes", "tx_packets",
						   "rx_packets" };

bool counter_gives(const char *name, enum traffic traffic)
{
	for (size_t i = 0; i < driver_counter_rows; i++) {
		const struct traffic_source *source = &driver_counters[i].traffic[traffic];

		if ((source->name && !strcmp(name, source->name)) ||
		    (source->plus && !strcmp(name, source->plus)))
			return true;
	}
	return false;
}

static bool is_listed(const char *name, const char *const *patterns)
{
	for (; patterns && *patterns; patterns++)
		if (**patterns == *name && !fnmatch(*patterns, name, 0))
			return true;
	return false;
}

static bool sounds_like_error(const char *name)
{
	static const char *const signs[] = {
		"_err",	   "error",   "discard",   "drop",    "retry",	     "retries", "retrans",
		"timeout", "out_of_", "duplicate", "invalid", "link_downed", "crc",	"fail",
	};

	if (strcasestr(name, "flush") || strcasestr(name, "bytes"))
		return false;
	/* Not "err" anywhere, which would take in ack_deferred. */
	if (strstr(name, "Err") || !strncmp(name, "err", strlen("err")))
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		if (strcasestr(name, signs[i]))
			return true;
	return false;
}

/* ROLES if it is not there. */
static enum counter_role role_in(const struct driver_counters *table, const char *name)
{
	enum counter_role role = 0;

	while (role < ROLES && !is_listed(name, table->by_role[role]))
		role++;
	return role;
}

bool is_ethernet_counter(const char *name)
{
	return role_in(&ethernet_counters, name) < ROLES;
}

enum counter_role counter_role(const char *name)
{
	enum counter_role role = role_in(&ethernet_counters, name);

	if (!strncmp(name, REPRESENTOR_PREFIX, strlen(REPRESENTOR_PREFIX)))
		name += strlen(REPRESENTOR_PREFIX);
	for (size_t i = 0; i < driver_counter_rows && role == ROLES; i++)
		role = role_in(&driver_counters[i], name);
	return role < ROLES ? role : sounds_like_error(name) ? ROLE_ERROR : ROLE_EVENT;
}

/* 0 for the counts of traffic, which have 32 or 64 bits. */
static unsigned int narrow_bits(const char *name)
{
	static const struct name narrow[] = {
		{ 16, "symbol_error" },
		{ 8, "link_error_recovery" },
		{ 8, "link_downed" },
		{ 16, "port_rcv_errors" },
		{ 16, "port_rcv_remote_physical_errors" },
		{ 16, "port_rcv_switch_relay_errors" },
		{ 16, "port_xmit_discards" },
		{ 8, "port_xmit_constraint_errors" },
		{ 8, "port_rcv_constraint_errors" },
		{ 4, "local_link_integrity_errors" },
		{ 4, "excessive_buffer_overrun_errors" },
		{ 16, "VL15_dropped" },
		{ 32, "port_xmit_wait" },
		{ 0 },
	};
	const struct name *found = name_find(narrow, name, strlen(name));

	return found ? found->value : 0;
}

bool sysfs_counter_is_narrow(const char *name)
{
	return narrow_bits(name);
}

bool sysfs_counter_is_stuck(const char *name, uint64_t value)
{
	/* A wide one is seldom seen at just the limit of 32 bits. */
	return value == (1ULL << (narrow_bits(name) ?: 32)) - 1 || value == UINT64_MAX;
}
