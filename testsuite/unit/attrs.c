// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <libmnl/libmnl.h>
#include <stdlib.h>

#include "check.h"
#include "kernel/schema.h"

/* From a heap block of just that size, so that the sanitizer sees any overrun. */
static int parse_copy(const void *run, size_t length)
{
	void *copy = memcpy(malloc(length ?: 1), run, length);
	struct attrs attrs;
	int err = attrs_parse(&attrs, &nldev_schema, copy, length);

	if (!err && attrs_string(&attrs, ATTR(DEV_NAME)))
		CHECK(strlen(attrs_string(&attrs, ATTR(DEV_NAME))) < length);
	free(copy);
	return err;
}

int main(void)
{
	_Alignas(struct nlmsghdr) char buffer[256] = { 0 };
	struct nlmsghdr *message = mnl_nlmsg_put_header(buffer);
	unsigned char *run = mnl_nlmsg_get_payload(message);
	struct attrs attrs;
	size_t length;

	mnl_attr_put_u64(message, ATTR(NODE_GUID), 0x0102030405060708);
	mnl_attr_put_u32(message, 4000, 1);
	mnl_attr_put_strz(message, ATTR(DEV_NAME), "abc");
	length = mnl_nlmsg_get_payload_len(message);

	CHECK(!attrs_parse(&attrs, &nldev_schema, run, length));
	CHECK(attrs_uint(&attrs, ATTR(NODE_GUID)) == 0x0102030405060708);
	CHECK_TEXT(attrs_string(&attrs, ATTR(DEV_NAME)), "abc");
	CHECK(!attrs_get(&attrs, ATTR(DEV_INDEX)));

	for (size_t cut = 0; cut < length; cut++)
		CHECK(parse_copy(run, cut) == (cut == 0 || cut == 12 || cut == 20 ? 0 : -EBADMSG));

	for (size_t i = 0; i < length; i++) {
		unsigned char good = run[i];

		for (int bad = 0; bad < 256; bad++) {
			run[i] = bad;
			parse_copy(run, length);
		}
		run[i] = good;
	}
	return 0;
}
