/* SPDX-License-Identifier: GPL-2.0-only */
/* Netlink attributes, checked against a schema and indexed by type. */
#ifndef NETLINK_ATTRS_H
#define NETLINK_ATTRS_H

#include <linux/netlink.h>
#include <string.h>

#include "base/util.h"

#define ATTR_TYPE_LIMIT 128

/* A number's kind is its size. */
enum attr_kind {
	ATTR_UNKNOWN = 0,
	ATTR_U8 = 1,
	ATTR_U16 = 2,
	ATTR_U32 = 4,
	ATTR_U64 = 8,
	ATTR_STRING,
	ATTR_BYTES,
	ATTR_NEST,
};

struct attr_schema {
	uint8_t kind[ATTR_TYPE_LIMIT];
};

struct attrs {
	const struct attr_schema *schema;
	/* Clearing these is much cheaper than clearing a pointer for every type. */
	uint64_t present[ATTR_TYPE_LIMIT / 64];
	const struct nlattr *by_type[ATTR_TYPE_LIMIT];
};

/* These are inline, unlike libmnl's, because a listing makes millions of such calls. */

static inline unsigned int attr_type(const struct nlattr *attr)
{
	return attr->nla_type & NLA_TYPE_MASK;
}

static inline const void *attr_data(const struct nlattr *attr)
{
	return attr + 1;
}

static inline size_t attr_length(const struct nlattr *attr)
{
	return attr->nla_len - sizeof(*attr);
}

/* The attribute at @offset in a run of them, or NULL if no whole one is there. */
static inline const struct nlattr *attr_at(const void *run, size_t length, size_t offset)
{
	const struct nlattr *attr;

	if (offset + sizeof(*attr) > length)
		return NULL;
	attr = (const void *)((const char *)run + offset);
	return attr->nla_len >= sizeof(*attr) && attr->nla_len <= length - offset ? attr : NULL;
}

static inline const struct nlattr *attr_after(const void *run, size_t length,
					      const struct nlattr *attr)
{
	return attr_at(run, length,
		       (const char *)attr - (const char *)run + NLA_ALIGN(attr->nla_len));
}

#define attr_for_each(attr, run, length)                                    \
	for (const struct nlattr *(attr) = attr_at(run, length, 0); (attr); \
	     (attr) = attr_after(run, length, attr))

#define attr_for_each_nested(attr, nest) attr_for_each(attr, attr_data(nest), attr_length(nest))

/* A number of any size, from an attribute that has passed attr_is_valid(). */
static inline uint64_t attr_uint(const struct nlattr *attr)
{
	uint64_t wide;

	switch (attr_length(attr)) {
	case sizeof(uint8_t):
		return *(const uint8_t *)attr_data(attr);
	case sizeof(uint16_t):
		return *(const uint16_t *)attr_data(attr);
	case sizeof(uint32_t):
		return *(const uint32_t *)attr_data(attr);
	case sizeof(uint64_t):
		/* Netlink aligns to four bytes only. */
		memcpy(&wide, attr_data(attr), sizeof(wide));
		return wide;
	default:
		return 0;
	}
}

static inline enum attr_kind attr_kind(const struct attr_schema *schema, unsigned int type)
{
	return type < ATTR_TYPE_LIMIT ? schema->kind[type] : ATTR_UNKNOWN;
}

bool attr_is_valid(const struct nlattr *attr, enum attr_kind kind);

/* For families without a schema. These take and give NULL, or "", for what is absent. */
const struct nlattr *attr_find(const struct nlmsghdr *message, size_t header_size,
			       unsigned int type);
const struct nlattr *attr_find_nested(const struct nlattr *nest, unsigned int type);
const char *attr_string(const struct nlattr *attr);

/*
 * These skip unknown attributes, which newer kernels send, and return 0, or
 * -EBADMSG if a known one is malformed or the run is cut short.
 */
int attrs_parse(struct attrs *attrs, const struct attr_schema *schema, const void *run,
		size_t length);
int attrs_parse_nest(struct attrs *attrs, const struct attr_schema *schema,
		     const struct nlattr *nest);
int attrs_merge_nest(struct attrs *attrs, const struct nlattr *nest);

static inline const struct nlattr *attrs_get(const struct attrs *attrs, unsigned int type)
{
	return attrs->present[type / 64] >> type % 64 & 1 ? attrs->by_type[type] : NULL;
}

/* 0 if absent. */
static inline uint64_t attrs_uint(const struct attrs *attrs, unsigned int type)
{
	const struct nlattr *attr = attrs_get(attrs, type);

	return attr ? attr_uint(attr) : 0;
}

/* NULL if absent. */
static inline const char *attrs_string(const struct attrs *attrs, unsigned int type)
{
	const struct nlattr *attr = attrs_get(attrs, type);

	return attr ? attr_data(attr) : NULL;
}

#endif
