// SPDX-License-Identifier: GPL-2.0-only
/* Whether the subnet manager of an InfiniBand port still answers. */
#include <errno.h>
#include <infiniband/umad_sa.h>
#include <stdlib.h>

#include "check/facts.h"
#include "kernel/path_query.h"
#include "kernel/schema.h"
#include "kernel/umad.h"
#include "sys/textfile.h"

#define DEFAULT_PKEY 0x7fff

#define SILENT "The SA at LID %u does not answer."
#define CHECK_THE_WAY "Check that the subnet manager runs, and the way to it."
#define CHECK_THE_PLACE "Check that the subnet manager still runs there."

/* The SA listens in the default partition, which is not always the table's first. */
static uint16_t default_pkey_index(struct checked_port *checked)
{
	uint16_t pkey;

	for (size_t i = 0; !sysfs_pkey(checked->device, checked->number, i, &pkey); i++)
		if ((pkey & DEFAULT_PKEY) == DEFAULT_PKEY)
			return i;
	return 0;
}

static int ask_sa(struct checked_port *checked, uint16_t lid, struct umad_packet *reply,
		  const char **reason)
{
	struct umad_question question = { .class = UMAD_CLASS_SUBN_ADM,
					  .class_version = UMAD_SA_CLASS_VERSION,
					  .attribute = UMAD_ATTR_CLASS_PORT_INFO,
					  .lid = lid,
					  .pkey_index = default_pkey_index(checked) };
	char sl[8];

	textfile_read(sl, sizeof(sl), SYSFS_PORT "sm_sl", checked->device->name, checked->number);
	question.sl = strtoul(sl, NULL, 10);
	return umad_ask(checked->device, checked->number, &question, reply, reason);
}

/* For a job's user, to whom umad is closed, and for a port that takes no packet without a GRH. */
static void check_by_path(struct checked_port *checked, uint16_t lid, const char *reason)
{
	const struct port *port = checked->port;
	/* A port may have no path to itself in a partition of which it is a limited member. */
	uint16_t pkey = first_full_pkey(checked, &(size_t){ 0 }) ?: DEFAULT_PKEY;
	int outcome = 0;
	int err = port->gid_count ? path_query(port->gids[0].gid.raw, pkey, &outcome) :
				    -EADDRNOTAVAIL;

	if (err || (outcome && outcome != -ETIMEDOUT && outcome != -EINVAL))
		found(checked, LEVEL_UNCHECKED,
		      "Cannot ask the SA: %s. Nor through " RDMA_CM_NODE ": %s.", reason,
		      strerror(-(err ?: outcome)));
	else if (outcome == -ETIMEDOUT)
		cure(found(checked, LEVEL_FAIL, SILENT, lid), CHECK_THE_WAY);
	else if (outcome)
		cure(found(checked, pkey & FULL_MEMBER ? LEVEL_FAIL : LEVEL_WARNING,
			   "LID %u refuses a query for the path from the port to itself.", lid),
		     CHECK_THE_PLACE);
	else
		found(checked, LEVEL_OK, "The SA at LID %u answers a path query.", lid);
}

/* A port stays ACTIVE after its subnet manager has died. */
static void check_sa(struct checked_port *checked)
{
	uint16_t lid = attrs_uint(&checked->port->reply.attrs, ATTR(SM_LID)), status;
	struct umad_packet reply = { 0 };
	const char *reason;
	int err;

	if (!speaks(checked, "ib"))
		return;
	err = ask_sa(checked, lid, &reply, &reason);
	status = be16toh(reply.mad_hdr.status);
	if (reason)
		check_by_path(checked, lid, reason);
	else if (err)
		cure(found(checked, LEVEL_FAIL, SILENT, lid), CHECK_THE_WAY);
	else if (status == UMAD_STATUS_BUSY)
		cure(found(checked, LEVEL_WARNING, "The SA at LID %u is busy.", lid),
		     "Look for a client that floods it.");
	else if (status)
		cure(found(checked, LEVEL_FAIL, "LID %u refuses an SA query, with status 0x%04x.",
			   lid, status),
		     CHECK_THE_PLACE);
	else
		found(checked, LEVEL_OK, "The SA at LID %u answers.", lid);
}

const struct check sa_check = { .of_port = check_sa, .needs_link = true };
