// SPDX-License-Identifier: GPL-2.0-only
/* The priority that a RoCE port gives to traffic, and whether that priority is lossless. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "check/qos/jobs.h"
#include "kernel/ethtool.h"
#include "kernel/netdev.h"
#include "sys/textfile.h"

/* OFED can give all connected QPs one. Returns -1 if it does not. */
static int forced_class(const struct checked_port *checked)
{
	const char *global;
	char rules[4096];

	textfile_read(rules, sizeof(rules), SYSFS_DEVICE "tc/%u/traffic_class",
		      checked->device_name, checked->number);
	global = strstr(rules, "Global tclass=");
	return global ? (uint8_t)strtoul(strchr(global, '=') + 1, NULL, 10) : -1;
}

static const char *pause_text(const char *netdev)
{
	bool receives, sends;

	if (ethtool_pause(netdev, &receives, &sends))
		return "not known";
	return receives && sends ? "on" : receives ? "only heeded" : sends ? "only sent" : "off";
}

static void add_class(struct word_list *list, const struct checked_port *checked, const char *whose,
		      uint8_t tclass)
{
	unsigned int priority = dcb_priority(&checked->dcb, tclass, 0);
	uint64_t has_ecn;
	char text[128];
	/* Only OFED has this switch. */
	int err = textfile_number(&has_ecn, SYSFS_NETDEV "ecn/roce_rp/enable/%u",
				  port_netdev(checked->port), priority);

	snprintf(text, sizeof(text), "%s class %u gets priority %u (%s PFC%s)", whose, tclass,
		 priority, checked->dcb.pfc >> priority & 1 ? "with" : "no",
		 err	 ? "" :
		 has_ecn ? ", with ECN" :
			   ", no ECN");
	word_list_add(list, text);
}

static void show_policy(struct checked_port *checked, const char *netdev, int forced)
{
	struct word_list classes = { 0 };
	uint64_t tos;

	found(checked, LEVEL_OK, "%s trusts %s. Its priorities with PFC: %s. Global pause is %s.",
	      netdev, checked->dcb.trusts_dscp ? "DSCP" : "PCP",
	      dcb_pfc_text(&(struct word_list){ 0 }, &checked->dcb), pause_text(netdev));
	if (!checked->dcb.trusts_dscp) {
		found(checked, LEVEL_OK,
		      "A QP's priority is its SL, which is 0 unless NCCL_IB_SL or UCX_IB_SL is set, and reaches the switch only on a VLAN.");
		return;
	}
	if (forced >= 0) {
		add_class(&classes, checked, "the forced", forced);
	} else {
		add_class(&classes, checked, "NCCL's", 0);
		add_class(&classes, checked, "UCX's", UCX_CLASS);
	}
	/* The setting outlasts its folder, so without that it is not known. */
	if (forced < 0 &&
	    !textfile_number(&tos, "/sys/kernel/config/rdma_cm/%s/ports/%u/default_roce_tos",
			     checked->device_name, checked->number))
		add_class(&classes, checked, "rdma_cm's", tos);
	found(checked, LEVEL_OK, "By default, %.340s.", classes.text);
}

static void check_qos(struct checked_port *checked)
{
	const char *netdev = speaks(checked, "roce") ? port_netdev(checked->port) : NULL;
	const struct dcb *dcb = &checked->dcb;
	int err = netdev ? dcb_read(&checked->dcb, netdev) : -EOPNOTSUPP, forced;
	unsigned int priority;

	checked->has_dcb = !err;
	if (err == -EOPNOTSUPP) {
		if (speaks(checked, "roce") && *checked->place.address)
			found(checked, LEVEL_OK,
			      "The port's QoS is set elsewhere, and not shown here.");
		return;
	}
	if (err) {
		found(checked, LEVEL_UNCHECKED, "Cannot read the DCB settings of %s: %s.", netdev,
		      strerror(-err));
		return;
	}
	forced = forced_class(checked);
	priority = dcb_priority(dcb, forced, 0);
	if (checked->node->expected->shows_policy)
		show_policy(checked, netdev, forced);
	if (forced >= 0 && dcb->trusts_dscp && dcb->pfc && !(dcb->pfc >> priority & 1))
		cure(found(checked, LEVEL_WARNING,
			   "All connected QPs are forced to class %d, whose priority %u has no PFC; the priorities with PFC are %s.",
			   forced, priority, dcb_pfc_text(&(struct word_list){ 0 }, dcb)),
		     "Force a class that maps to one of those.");
}

const struct check qos_check = { .of_port = check_qos,
				 .at_end = qos_check_jobs,
				 .needs_link = true };
