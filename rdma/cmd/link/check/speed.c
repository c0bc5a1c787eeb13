// SPDX-License-Identifier: GPL-2.0-only
/* Whether the link and the adapter's slot run as fast as the adapter can. */
#include <infiniband/umad_sm.h>

#include "cmd/link/check/check.h"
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

static void check_infiniband(const struct subject *subject)
{
	const struct umad_question question = { .class = UMAD_CLASS_SUBN_DIRECTED_ROUTE,
						.class_version = 1,
						.attribute = UMAD_SM_ATTR_PORT_INFO,
						.modifier = subject->report->port };
	const struct port_rate *rate = &subject->port->rate;
	union {
		struct umad_packet packet;
		struct umad_smp smp;
	} reply = { 0 };
	const char *reason;
	int err = umad_ask(subject->device, subject->report->port, &question, &reply.packet,
			   &reason);
	struct port_rate best = best_rate(reply.smp.data);

	if (err || !best.megabits || !rate->megabits)
		found(subject, LEVEL_UNCHECKED, "Cannot learn what the port can do: %s.",
		      reason ?: "it does not say");
	else if (rate->megabits < best.megabits)
		cure(found(subject, LEVEL_WARNING,
			   "The link runs at %uX %s, and the port can do %uX %s.", rate->lanes,
			   rate->speed, best.lanes, best.speed),
		     CHECK_THE_CABLE);
	else
		found(subject, LEVEL_OK, "The link runs at %uX %s, the best that the port can do.",
		      rate->lanes, rate->speed);
}

static void check_ethernet(const struct subject *subject, const char *netdev)
{
	uint32_t speed, best;
	int err = netdev ? netdev_speeds(netdev, &speed, &best) : 0;
	struct pci_place place;

	if (netdev && !err && speed && speed < best)
		cure(found(subject, LEVEL_WARNING, "%s runs at %g Gb/s, and can do %g Gb/s.",
			   netdev, speed / 1000.0, best / 1000.0),
		     CHECK_THE_CABLE);
	else if (netdev && !err && speed && best)
		found(subject, LEVEL_OK, "%s runs at %g Gb/s, the best that it can do.", netdev,
		      speed / 1000.0);
	/* A software device on a virtual interface has no speed to fall short of. */
	else if (pci_place_read(&place, subject->device) || *place.bus_name)
		found(subject, LEVEL_UNCHECKED, "Cannot learn what the port can do: %s.",
		      !netdev ? "it has no interface here" :
		      err     ? strerror(-err) :
				"its interface does not say");
}

void check_speed(const struct subject *subject)
{
	if (speaks(subject, "ib"))
		check_infiniband(subject);
	else
		check_ethernet(subject, port_netdev(subject->port));
}

void check_pcie(const struct subject *subject)
{
	struct pci_place place;
	int err = pci_place_read(&place, subject->device);
	const struct pcie_link *link = &place.link, *best = &place.best_link;

	if (err)
		found(subject, LEVEL_UNCHECKED, "Cannot read the device's folder in sysfs: %s.",
		      strerror(-err));
	else if (!*place.address)
		return;
	else if (!link->width || !best->width)
		found(subject, LEVEL_UNCHECKED, "sysfs gives no PCIe link for %s.", place.address);
	else if (link->width < best->width || link->gigatransfers < best->gigatransfers)
		cure(found(subject, LEVEL_WARNING,
			   "%s has a PCIe link of %g GT/s x%u, and can do %g GT/s x%u.",
			   place.address, link->gigatransfers, link->width, best->gigatransfers,
			   best->width),
		     "Reseat the adapter, or move it to a faster slot.");
	else
		found(subject, LEVEL_OK, "%s has its full PCIe link, of %g GT/s x%u.",
		      place.address, link->gigatransfers, link->width);
}
