// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "netlink/attrs.h"

static bool is_whole_run(const void *run, size_t length)
{
	size_t end = 0;

	attr_for_each(attr, run, length)
		end += NLA_ALIGN(attr->nla_len);
	return end >= length;
}

bool attr_is_valid(const struct nlattr *attr, enum attr_kind kind)
{
	size_t length = attr_length(attr);

	switch (kind) {
	case ATTR_UNKNOWN:
	case ATTR_BYTES:
		return true;
	case ATTR_STRING:
		return length && ((const char *)attr_data(attr))[length - 1] == '\0';
	case ATTR_NEST:
		return is_whole_run(attr_data(attr), length);
	default:
		return length == kind;
	}
}

static int add_run(struct attrs *attrs, const void *run, size_t length)
{
	size_t end = 0;

	attr_for_each(attr, run, length) {
		unsigned int type = attr_type(attr);
		enum attr_kind kind = attr_kind(attrs->schema, type);

		end += NLA_ALIGN(attr->nla_len);
		if (kind == ATTR_UNKNOWN)
			continue;
		if (kind <= ATTR_U64 ? attr_length(attr) != kind : !attr_is_valid(attr, kind))
			return -EBADMSG;
		attrs->by_type[type] = attr;
		attrs->present[type / 64] |= 1ULL << type % 64;
	}
	return end >= length ? 0 : -EBADMSG;
}

int attrs_parse(struct attrs *attrs, const struct attr_schema *schema, const void *run,
		size_t length)
{
	attrs->schema = schema;
	memset(attrs->present, 0, sizeof(attrs->present));
	return add_run(attrs, run, length);
}

int attrs_parse_nest(struct attrs *attrs, const struct attr_schema *schema,
		     const struct nlattr *nest)
{
	return attrs_parse(attrs, schema, attr_data(nest), attr_length(nest));
}

int attrs_merge_nest(struct attrs *attrs, const struct nlattr *nest)
{
	return add_run(attrs, attr_data(nest), attr_length(nest));
}

static const struct nlattr *find_in(const void *run, size_t length, unsigned int type)
{
	attr_for_each(attr, run, length)
		if (attr_type(attr) == type)
			return attr;
	return NULL;
}

const struct nlattr *attr_find(const struct nlmsghdr *message, size_t header_size,
			       unsigned int type)
{
	size_t start = NLMSG_SPACE(header_size);

	return message->nlmsg_len < start ?
		       NULL :
		       find_in((const char *)message + start, message->nlmsg_len - start, type);
}

const struct nlattr *attr_find_nested(const struct nlattr *nest, unsigned int type)
{
	return nest ? find_in(attr_data(nest), attr_length(nest), type) : NULL;
}

const char *attr_string(const struct nlattr *attr)
{
	return attr && attr_is_valid(attr, ATTR_STRING) ? attr_data(attr) : "";
}
