// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "check.h"
#include "counters/counter_set.h"

#define ABSENT (UINT64_MAX - 1)
#define RATES(name, shown, ...) \
	rates(name, shown, (uint64_t[]){ __VA_ARGS__ }, ARRAY_SIZE(((uint64_t[]){ __VA_ARGS__ })))

/* The rates of @shown while the sysfs counter @name takes these values, two seconds apart. */
static const char *rates(const char *name, const char *shown, const uint64_t *values, size_t count)
{
	static char text[256];
	struct counter_set *set = counter_set_new();
	char *end = text;

	counter_set_add(set, name)->origin = FROM_PORT_COUNTERS;
	for (size_t i = 0; i < count; i++) {
		const struct counter *counter = counter_set_find_any(set, shown);

		counter_set_begin(set, (2 * i + 1) * NS_PER_SECOND);
		if (values[i] != ABSENT)
			counter_set_take(set, set->counters, values[i]);
		counter_set_end(set);
		end += counter->has_rate ? sprintf(end, "%g ", counter->rate) : sprintf(end, "? ");
	}
	counter_set_free(set);
	return text;
}

/* A sample that fails has no rate, but must hide no rise. */
static void test_growth(void)
{
	static const uint64_t values[] = { ABSENT, 10, 11, ABSENT, 15, ABSENT, 2, 3 };
	struct counter_set *set = counter_set_new();

	counter_set_add(set, "x");
	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		counter_set_begin(set, (i + 1) * NS_PER_SECOND);
		if (values[i] != ABSENT)
			counter_set_take(set, set->counters, values[i]);
		counter_set_end(set);
	}
	CHECK(set->counters->growth == 1 + 4 + 1);
	counter_set_free(set);
}

int main(void)
{
	test_growth();
	CHECK_TEXT(RATES("x", "x", 10, 10, 30), "? 0 10 ");
	/* A wrap, a reset, a gap, and zeros from a device that is restarting. */
	CHECK_TEXT(RATES("x", "x", 0xfffffff0, 6, 8), "? ? 1 ");
	CHECK_TEXT(RATES("x", "x", 1000, 0, 4, 4000), "? ? 2 1998 ");
	CHECK_TEXT(RATES("x", "x", 10, ABSENT, 5000, 5002), "? ? ? 1 ");
	CHECK_TEXT(RATES("x", "x", 1000, 0, 0, 1010, 1012), "? ? 0 5 1 ");
	CHECK_TEXT(RATES("symbol_error", "errors", 3, 0, 0, 0, 0, 500), "? ? 0 0 0 250 ");

	CHECK_TEXT(RATES("symbol_error", "errors", 65530, 65534, 65535, 65535), "? 2 ? ? ");
	CHECK_TEXT(RATES("port_xmit_data", "tx_bytes", 0, 100, UINT32_MAX), "? 200 ? ");
	CHECK_TEXT(RATES("sent_bytes", "tx_bytes", 0, 100), "? 50 ");
	CHECK_TEXT(RATES("sent_pkts", "tx_bytes", 0, 100), "? ? ");
	CHECK_TEXT(RATES("sent_pkts", "errors", 0, 100), "? ? ");
	/* Half of a sum is no answer. */
	CHECK_TEXT(RATES("ip4InOctets", "rx_bytes", 0, 100), "? ? ");
	CHECK_TEXT(RATES("active_qps", "active_qps", 0, 100), "? ? ");
	return 0;
}
