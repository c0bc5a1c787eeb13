// SPDX-License-Identifier: GPL-2.0-only
/* What soft-RoCE cannot send: SMPs, and statuses of every shape. */
#include <stdio.h>

#include "check.h"
#include "mad/classes.h"
#include "cmd/snoop/query.h"

static bool keeps(const char *words, uint8_t class, uint16_t attr, uint16_t status)
{
	const struct mad_origin origin = { .qp = (class & 0x7f) != 1 };
	uint8_t head[MAD_HEAD_SIZE] = { 1, class, 1, 1, status >> 8, status & 0xff };
	char text[64], *list[8], *rest = text;
	struct args args = { .words = list };
	struct query query;
	bool is_kept;

	snprintf(text, sizeof(text), "%s", words);
	head[16] = attr >> 8;
	head[17] = attr & 0xff;
	while (rest)
		list[args.count++] = strsep(&rest, " ");
	CHECK(!query_parse_mad(&query, &args));
	is_kept = mad_filter_keeps(&query.mads.filter, &origin, head);
	query_free(&query);
	return is_kept;
}

static const char *status_text(uint8_t class, uint16_t status)
{
	static char text[MAD_STATUS_TEXT_SIZE];

	mad_status_text(class, status, text);
	return text;
}

int main(void)
{
	CHECK(!keeps("errors", 0x81, 0x15, 0x8000));
	CHECK(keeps("errors", 0x81, 0x15, 0x801c));
	CHECK(keeps("errors", 0x03, 0x35, 0x8000));
	CHECK(keeps("errors", 0x07, 0x12, 0));
	CHECK(!keeps("errors", 0x04, 0x12, 0));

	CHECK(keeps("class smp", 0x01, 0, 0) && keeps("class SMP", 0x81, 0, 0));
	CHECK(keeps("class 1", 0x01, 0, 0) && !keeps("class 1", 0x81, 0, 0));
	CHECK(keeps("qp smi", 0x81, 0, 0) && !keeps("qp gsi", 0x81, 0, 0));

	/* 0x11 is NodeInfo, NodeRecord or MRA, depending on the class. */
	CHECK(keeps("attr nodeinfo", 0x01, 0x11, 0) && keeps("attr nodeinfo", 0x81, 0x11, 0));
	CHECK(!keeps("attr nodeinfo", 0x03, 0x11, 0) && keeps("attr 0x11", 0x03, 0x11, 0));
	CHECK(!keeps("attr nodeinfo class smp-dr", 0x01, 0x11, 0));
	CHECK(keeps("attr ClassPortInfo", 0x04, 1, 0) && keeps("attr ClassPortInfo", 0x03, 1, 0));
	CHECK(keeps("oui 0", 0x4f, 0, 0) && !keeps("oui 0", 0x50, 0, 0) &&
	      !keeps("oui 0", 9, 0, 0));

	for (uint32_t status = 1; status <= UINT16_MAX; status++) {
		CHECK(status_text(0x03, status)[0] &&
		      !strstr(status_text(0x03, status), "Success"));
		CHECK(status_text(0x04, status)[0] &&
		      !strstr(status_text(0x04, status), "Success"));
	}
	CHECK_TEXT(status_text(0x03, 0x0301), "Busy, No Records");
	CHECK_TEXT(mad_attr_name(0x04, 0x12), "PortCounters");
	CHECK_TEXT(mad_method_name(0x03, 0x92), "GetTableResp");
	CHECK(!mad_method_name(0x04, 0x12) && !mad_attr_name(0x30, 0x12) && !mad_class_name(0x50));
	return 0;
}
