// SPDX-License-Identifier: GPL-2.0-only
/* Whether the link runs as fast as the adapter can. */
#include <infiniband/umad_sm.h>

#include "check/check.h"
#include "kernel/netdev.h"
#include "kernel/pci.h"
#include "kernel/umad.h"

#define CHECK_THE_CABLE "Check the cable, and what the port at its other end can do."

/* Bytes of PortInfo. */
enum {
	WIDTH_SUPPORTED = 30,
	SPEED_SUPPORTED = 32,	       /* the high four bits: SDR, DDR, QDR */
	EXTENDED_SPEED_SUPPORTED = 62, /* the low four: FDR to NDR */
};

static struct port_rate best_rate(const uint8_t *port_info)
{
	uint8_t speeds = port_info[SPEED_SUPPORTED] >> 4 | port_info[EXTENDED_SPEED_SUPPORTED] << 4;
	struct port_rate best = { 0 };

	for (unsigned int width = 1; width <= UINT8_MAX; width <<= 1) {
		for (unsigned int speed = 1; speed <= UINT8_MAX; speed <<= 1) {
			struct port_rate rate = port_rate_of(port_info[WIDTH_SUPPORTED] & width,
							     speeds & speed);

			if (rate.megabits > best.megabits)
				best = rate;
		}
	}
	return best;
}

static void check_infiniband(const struct checked_port *checked)
{
	const struct umad_question question = { .class = UMAD_CLASS_SUBN_DIRECTED_ROUTE,
						.class_version = 1,
						.attribute = UMAD_SM_ATTR_PORT_INFO,
						.modifier = checked->report->port };
	const struct port_rate *rate = &checked->port->rate;
	union {
		struct umad_packet packet;
		struct umad_smp smp;
	} reply = { 0 };
	const char *reason;
	int err = umad_ask(checked->device, checked->report->port, &question, &reply.packet,
			   &reason);
	struct port_rate best = best_rate(reply.smp.data);

	if (err || !best.megabits || !rate->megabits)
		found(checked, LEVEL_UNCHECKED, "Cannot learn what the port can do: %s.",
		      reason ?: "it does not say");
	else if (rate->megabits < best.megabits)
		cure(found(checked, LEVEL_WARNING,
			   "The link runs at %uX %s, and the port can do %uX %s.", rate->lanes,
			   rate->speed, best.lanes, best.speed),
		     CHECK_THE_CABLE);
	else
		found(checked, LEVEL_OK, "The link runs at %uX %s, the best that the port can do.",
		      rate->lanes, rate->speed);
}

static void check_ethernet(const struct checked_port *checked, const char *netdev)
{
	uint32_t speed, best;
	int err = netdev ? netdev_speeds(netdev, &speed, &best) : 0;
	struct pci_place place;

	if (netdev && !err && speed && speed < best)
		cure(found(checked, LEVEL_WARNING, "%s runs at %g Gb/s, and can do %g Gb/s.",
			   netdev, speed / 1000.0, best / 1000.0),
		     CHECK_THE_CABLE);
	else if (netdev && !err && speed && best)
		found(checked, LEVEL_OK, "%s runs at %g Gb/s, the best that it can do.", netdev,
		      speed / 1000.0);
	/* A software device on a virtual interface has no speed to fall short of. */
	else if (pci_place_read(&place, checked->device) || *place.bus_name)
		found(checked, LEVEL_UNCHECKED, "Cannot learn what the port can do: %s.",
		      !netdev ? "it has no interface here" :
		      err     ? strerror(-err) :
				"its interface does not say");
}

static void check_speed(const struct checked_port *checked)
{
	if (speaks(checked, "ib"))
		check_infiniband(checked);
	else
		check_ethernet(checked, port_netdev(checked->port));
}

const struct check speed_check = { .of_port = check_speed, .needs_link = true };
