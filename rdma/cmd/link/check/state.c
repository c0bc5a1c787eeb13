// SPDX-License-Identifier: GPL-2.0-only
/* Whether the port is up, and on InfiniBand whether its subnet is managed. */
#include <errno.h>
#include <infiniband/umad_sa.h>
#include <net/if.h>
#include <stdlib.h>

#include "cmd/link/check/check.h"
#include "kernel/netdev.h"
#include "kernel/schema.h"
#include "kernel/umad.h"
#include "sys/textfile.h"

#define DEFAULT_PKEY 0x7fff

enum {
	PHYSICAL_POLLING = 2,
	PHYSICAL_DISABLED = 3,
};

static bool has_netdev_fault(const struct subject *subject, const char *netdev)
{
	int flags = netdev_flags(netdev);

	if (flags < 0)
		found(subject, LEVEL_UNCHECKED, "Cannot read the state of %s: %s.", netdev,
		      strerror(-flags));
	else if (!(flags & IFF_UP))
		cure(found(subject, LEVEL_FAIL, "Its interface %s is down.", netdev),
		     "Run 'ip link set %s up'.", netdev);
	else if (!(flags & IFF_RUNNING))
		cure(found(subject, LEVEL_FAIL, "Its interface %s has no carrier.", netdev),
		     "Check the cable and the port at its other end.");
	else
		return false;
	return flags >= 0;
}

void check_state(const struct subject *subject)
{
	const struct attrs *attrs = &subject->port->reply.attrs;
	uint64_t state = attrs_uint(attrs, ATTR(PORT_STATE));
	uint64_t physical = attrs_uint(attrs, ATTR(PORT_PHYS_STATE));
	const char *name = name_of(port_states, state) ?: "in an unknown state";
	bool is_managed = speaks(subject, "ib") || speaks(subject, "opa");
	const char *netdev = is_managed ? NULL : port_netdev(subject->port);

	if (netdev && has_netdev_fault(subject, netdev))
		return;
	if (port_is_up(subject->port))
		found(subject, LEVEL_OK, "The port is %s.", name)->is_news = true;
	else if (is_managed && (state == IBV_PORT_INIT || state == IBV_PORT_ARMED))
		cure(found(subject, LEVEL_FAIL,
			   "The link is up, but no subnet manager has activated the port, which is %s.",
			   name),
		     "Start a subnet manager, or check the way to it.");
	else if (is_managed && physical == PHYSICAL_POLLING)
		cure(found(subject, LEVEL_FAIL, "The port is polling, and nothing answers it."),
		     "Check the cable and the port at its other end.");
	else if (is_managed && physical == PHYSICAL_DISABLED)
		cure(found(subject, LEVEL_FAIL, "The port is disabled."),
		     "Check that it has a cable, and enable it with ibportstate.");
	else
		cure(found(subject, LEVEL_FAIL, "The port is %s, and its physical state %s.", name,
			   name_of(port_physical_states, physical) ?: "unknown"),
		     "Check the cable, and the driver's messages in the kernel's log.");
}

/* The SA listens in the default partition, which is not always the table's first. */
static uint16_t default_pkey_index(const struct subject *subject)
{
	uint16_t pkey;

	for (size_t i = 0; !sysfs_pkey(subject->device, subject->report->port, i, &pkey); i++)
		if ((pkey & DEFAULT_PKEY) == DEFAULT_PKEY)
			return i;
	return 0;
}

static int ask_sa(const struct subject *subject, uint16_t lid, struct umad_packet *reply,
		  const char **reason)
{
	struct umad_question question = { .class = UMAD_CLASS_SUBN_ADM,
					  .class_version = UMAD_SA_CLASS_VERSION,
					  .attribute = UMAD_ATTR_CLASS_PORT_INFO,
					  .lid = lid,
					  .pkey_index = default_pkey_index(subject) };
	char sl[8];

	textfile_read(sl, sizeof(sl), SYSFS_PORT "sm_sl", subject->device->name,
		      subject->report->port);
	question.sl = strtoul(sl, NULL, 10);
	return umad_ask(subject->device, subject->report->port, &question, reply, reason);
}

/* A port stays ACTIVE after its subnet manager has died. */
void check_sa(const struct subject *subject)
{
	uint16_t lid = attrs_uint(&subject->port->reply.attrs, ATTR(SM_LID)), status;
	struct umad_packet reply = { 0 };
	const char *reason;
	int err;

	if (!speaks(subject, "ib"))
		return;
	err = ask_sa(subject, lid, &reply, &reason);
	status = be16toh(reply.mad_hdr.status);
	if (reason)
		found(subject, LEVEL_UNCHECKED, "Cannot ask the SA: %s.", reason);
	else if (err)
		cure(found(subject, LEVEL_FAIL, "The SA at LID %u does not answer.", lid),
		     "Check that the subnet manager runs, and the way to it.");
	else if (status == UMAD_STATUS_BUSY)
		cure(found(subject, LEVEL_WARNING, "The SA at LID %u is busy.", lid),
		     "Look for a client that floods it.");
	else if (status)
		cure(found(subject, LEVEL_FAIL, "LID %u refuses an SA query, with status 0x%04x.",
			   lid, status),
		     "Check that the subnet manager still runs there.");
	else
		found(subject, LEVEL_OK, "The SA at LID %u answers.", lid);
}
