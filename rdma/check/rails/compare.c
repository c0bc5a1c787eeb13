// SPDX-License-Identifier: GPL-2.0-only
/* Ports of one kind should be alike. A site may mean them to differ, so that is mostly a warning. */
#include <stdio.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "check/facts.h"
#include "check/rails/rails.h"
#include "kernel/gids.h"
#include "kernel/route.h"
#include "kernel/schema.h"

#define VALUE_SIZE 64

enum trait {
	RATE,
	MTU,
	FIRMWARE,
	GID_INDEX,
	PFC,
	TRUST,
	TRAITS
};

static const struct {
	const char *name, *cure;
	int better; /* the sign of the value that wins a tie */
} traits[TRAITS] = {
	[RATE] = { "rate", CHECK_THE_CABLE, 1 },
	[MTU] = { "MTU", "Give the rails one MTU.", 1 },
	[FIRMWARE] = { "firmware", "Give the adapters one firmware.", 1 },
	[GID_INDEX] = { "GID index",
			"Give each rail the same kinds of address, in the same order: NCCL_IB_GID_INDEX names one index for all.",
			-1 },
	[PFC] = { "list of priorities with PFC", "Give the rails the same QoS settings.", -1 },
	[TRUST] = { "trust", "Give the rails the same QoS settings.", -1 },
};

/* A value that is not known is "". */
struct rail {
	struct checked_port *checked;
	char kind[KIND_SIZE];
	char values[TRAITS][VALUE_SIZE];
};

#define SET(trait, ...) snprintf(rail->values[trait], VALUE_SIZE, __VA_ARGS__)

static void read_values(struct rail *rail)
{
	const struct checked_port *checked = rail->checked;
	const struct ibv_gid_entry *gid = port_best_gid(checked->port, WORTH_IPV4);
	uint64_t megabits = megabits_of(checked);
	struct attrs device;

	nldev_parse(&device, checked->device->message);
	if (megabits)
		SET(RATE, "%g Gb/s", (double)megabits / 1000);
	SET(MTU, "%.0u", mtu_of(checked));
	SET(FIRMWARE, "%s", attrs_string(&device, ATTR(FW_VERSION)) ?: "");
	if (speaks(checked, "roce") && gid_worth(gid) == WORTH_LINK_LOCAL)
		SET(GID_INDEX, "that of a link-local address");
	else if (speaks(checked, "roce") && gid)
		SET(GID_INDEX, "%u", gid->gid_index);
	if (checked->has_dcb) {
		SET(PFC, "%.32s", dcb_pfc_text(&(struct word_list){ 0 }, &checked->dcb));
		SET(TRUST, checked->dcb.trusts_dscp ? "DSCP" : "PCP");
	}
}

/* The port by which the node reaches the rest of the world is no rail. */
static bool has_default_route(const struct checked_port *checked)
{
	static const struct route_query abroad = { .destination = {
							   [10] = 0xff, 0xff, 192, 0, 2, 1 } };
	const struct ip_addresses *addresses = &checked->node->addresses;
	struct route route;

	if (route_find(&route, &abroad) || route.prefix_length)
		return false;
	for_each_in(address, addresses->all, addresses->count)
		if (address->netdev_index == route.netdev_index &&
		    port_has_ip_address(checked->port, address))
			return true;
	return false;
}

static bool share_subnet(const struct checked_port *one, const struct checked_port *other)
{
	const struct ip_addresses *addresses = &one->node->addresses;

	for_each_in(own, addresses->all, addresses->count) {
		if (gid_is_link_local(own->ip) || !port_has_ip_address(one->port, own))
			continue;
		for_each_in(each, addresses->all, addresses->count)
			if (common_bits(own->ip, each->ip) >= own->prefix_length &&
			    port_has_ip_address(other->port, each))
				return true;
	}
	return false;
}

static bool is_comparable(const struct rail *one, const struct rail *other, enum trait trait)
{
	return !strcmp(one->kind, other->kind) && *one->values[trait] && *other->values[trait];
}

/* One of @rail's kind that has the commonest value. */
static const struct rail *find_norm(const struct rail *rails, size_t count, const struct rail *rail,
				    enum trait trait)
{
	const struct rail *norm = rail;
	size_t most = 0;

	for_each_in(one, rails, count) {
		int order = strverscmp(one->values[trait], norm->values[trait]);
		size_t alike = 0;

		for_each_in(other, rails, is_comparable(rail, one, trait) ? count : 0)
			alike += is_comparable(rail, other, trait) &&
				 !strcmp(one->values[trait], other->values[trait]);
		if (alike > most || (alike && alike == most && order * traits[trait].better > 0)) {
			most = alike;
			norm = one;
		}
	}
	return norm;
}

/* One whose larger packets @rail, in the same subnet, would drop; or NULL. */
static const struct rail *find_larger(const struct rail *rails, size_t count,
				      const struct rail *rail)
{
	for_each_in(other, rails, count)
		if (is_comparable(rail, other, MTU) && speaks(rail->checked, "roce") &&
		    strverscmp(other->values[MTU], rail->values[MTU]) > 0 &&
		    share_subnet(rail->checked, other->checked))
			return other;
	return NULL;
}

static void judge(const struct rail *rails, size_t count, const struct rail *rail)
{
	struct checked_port *checked = rail->checked;
	size_t before = checked->count, others = 0;

	for (enum trait trait = 0; trait < TRAITS; trait++) {
		const struct rail *must_agree = trait == MTU ? find_larger(rails, count, rail) :
							       NULL;
		const struct rail *norm = must_agree ?: find_norm(rails, count, rail, trait);

		if (!strcmp(norm->values[trait], rail->values[trait]))
			continue;
		cure(found(checked, must_agree ? LEVEL_FAIL : LEVEL_WARNING,
			   "Its %s is %s, while that of %s/%u%s is %s.", traits[trait].name,
			   rail->values[trait], norm->checked->device_name, norm->checked->number,
			   must_agree ? ", in the same subnet," : "", norm->values[trait]),
		     "%s", traits[trait].cure);
	}
	for_each_in(other, rails, count)
		others += other != rail && !strcmp(other->kind, rail->kind);
	if (others && checked->count == before)
		found(checked, LEVEL_OK,
		      "Its rate, MTU, firmware, GID index and QoS are the usual ones among the %zu ports of its kind.",
		      others + 1);
}

void rails_compare(struct checked_node *node)
{
	struct rail *rails = NULL;
	size_t count = 0;

	for_each_working_port(checked, node)
	{
		struct rail rail = { .checked = checked };

		if (!node->expected->link_count && has_default_route(checked))
			continue;
		kind_of(rail.kind, checked);
		read_values(&rail);
		*append(rails, count) = rail;
	}
	for_each_in(rail, rails, count)
		judge(rails, count, rail);
	free(rails);
}
