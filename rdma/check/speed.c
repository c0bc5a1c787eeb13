// SPDX-License-Identifier: GPL-2.0-only
/* Whether the link runs as fast as the adapter can. */
#include <infiniband/umad_sm.h>

#include "base/bytes.h"
#include "check/facts.h"
#include "kernel/bond.h"
#include "kernel/ethtool.h"
#include "kernel/umad.h"

#define CHECK_BOTH_ENDS "Check the cable, and what the port at its other end can do."

#define SPEED_XDR 256
#define HDR_LANE_MEGABITS 50000

/* Bytes of PortInfo, and bits of them. */
enum {
	CAPABILITIES = 20,
	HAS_CAPABILITIES_2 = 1 << 15,
	WIDTH_SUPPORTED = 30,
	SPEED_SUPPORTED = 32, /* the high four bits: SDR, DDR, QDR */
	EXTENDED_SPEED_2 = 56,
	XDR_SUPPORTED = 0x08,
	CAPABILITIES_2 = 60,
	HAS_XDR = 3 << 11,
	EXTENDED_SPEED_SUPPORTED = 62, /* the low four: FDR to NDR */
};

static struct port_rate best_rate(const uint8_t *port_info)
{
	unsigned int speeds = port_info[SPEED_SUPPORTED] >> 4 |
			      (port_info[EXTENDED_SPEED_SUPPORTED] & 0xf) << 4;
	struct port_rate best = { 0 };

	if (get_be(port_info + CAPABILITIES, 4) & HAS_CAPABILITIES_2 &&
	    (get_be(port_info + CAPABILITIES_2, 2) & HAS_XDR) == HAS_XDR &&
	    port_info[EXTENDED_SPEED_2] & XDR_SUPPORTED)
		speeds |= SPEED_XDR;
	for (unsigned int width = 1; width <= UINT8_MAX; width <<= 1) {
		for (unsigned int speed = 1; speed <= SPEED_XDR; speed <<= 1) {
			struct port_rate rate = port_rate_of(port_info[WIDTH_SUPPORTED] & width,
							     speeds & speed);

			if (rate.megabits > best.megabits)
				best = rate;
		}
	}
	return best;
}

/* PortInfo offers widths apart from speeds, so HDR100 and NDR200 look like half of a link. */
static bool is_split(const struct port_rate *rate, const struct port_rate *best)
{
	return rate->lanes == 2 && rate->megabits >= 2 * HDR_LANE_MEGABITS &&
	       !strcmp(rate->speed, best->speed);
}

static void check_infiniband(struct checked_port *checked)
{
	const struct umad_question question = { .class = UMAD_CLASS_SUBN_DIRECTED_ROUTE,
						.class_version = 1,
						.attribute = UMAD_SM_ATTR_PORT_INFO,
						.modifier = checked->number };
	const struct port_rate *rate = &checked->port->rate;
	union {
		struct umad_packet packet;
		struct umad_smp smp;
	} reply = { 0 };
	const char *reason;
	int err = umad_ask(checked->device, checked->number, &question, &reply.packet, &reason);
	struct port_rate best = best_rate(reply.smp.data);

	if (err || !best.megabits || !rate->megabits)
		found(checked, LEVEL_UNCHECKED, "Cannot learn what the port can do: %s.",
		      reason ?: "it does not say");
	else if (rate->megabits < best.megabits && is_split(rate, &best))
		found(checked, LEVEL_OK,
		      "The link runs at 2X %s, as adapters and cables of two lanes do.",
		      rate->speed);
	else if (rate->megabits < best.megabits)
		cure(found(checked, LEVEL_WARNING,
			   "The link runs at %uX %s, and the port can do %uX %s.", rate->lanes,
			   rate->speed, best.lanes, best.speed),
		     CHECK_BOTH_ENDS);
	else
		found(checked, LEVEL_OK, "The link runs at %uX %s, the best that the port can do.",
		      rate->lanes, rate->speed);
}

static void check_ethernet(struct checked_port *checked, const char *netdev)
{
	uint32_t speed, best;
	int err = netdev ? ethtool_speeds(netdev, &speed, &best) : 0;

	if (netdev && !err && speed && speed < best)
		cure(found(checked, LEVEL_WARNING, "%s runs at %g Gb/s, and can do %g Gb/s.",
			   netdev, speed / 1000.0, best / 1000.0),
		     CHECK_BOTH_ENDS);
	else if (netdev && !err && speed && best)
		found(checked, LEVEL_OK, "%s runs at %g Gb/s, the best that it can do.", netdev,
		      speed / 1000.0);
	/* A software device on a virtual interface has no speed to fall short of. */
	else if (checked->place_error || *checked->place.bus_name)
		found(checked, LEVEL_UNCHECKED, "Cannot learn what the port can do: %s.",
		      !netdev ? "it has no interface here" :
		      err     ? strerror(-err) :
				"its interface does not say");
}

static void check_speed(struct checked_port *checked)
{
	uint64_t wanted = checked->node->expected->megabits;
	struct bond bond;

	if (wanted && megabits_of(checked) >= wanted) {
		found(checked, LEVEL_OK, "The link runs at the rate that is expected.");
	} else if (speaks(checked, "ib")) {
		check_infiniband(checked);
	} else if (!port_netdev(checked->port)) {
		check_ethernet(checked, NULL);
	} else {
		bond_or_alone(&bond, port_netdev(checked->port));
		for_each_in(member, bond.members, bond.count)
			if (member->is_up)
				check_ethernet(checked, member->name);
	}
}

const struct check speed_check = { .of_port = check_speed, .needs_link = true };
