// SPDX-License-Identifier: GPL-2.0-only
/* Calls that are wrong in themselves, and what firmware says of a command. */
#include <errno.h>

#include "collect/verbs/causes/causes.h"
#include "kernel/devx.h"

/* Any state may also go to RESET and, but for RESET itself on older kernels, to ERR. */
static const char *illegal_transition(const struct call *call, struct cause *cause)
{
	static const unsigned int legal[QP_STATES] = {
		[QP_RESET] = 1 << QP_INIT,
		[QP_INIT] = 1 << QP_INIT | 1 << QP_RTR,
		[QP_RTR] = 1 << QP_RTS,
		[QP_RTS] = 1 << QP_RTS | 1 << QP_SQD,
		[QP_SQD] = 1 << QP_RTS | 1 << QP_SQD,
		[QP_SQE] = 1 << QP_RTS,
	};
	const struct ib_uverbs_modify_qp modify = modification_of(call->raw);
	unsigned int from = call->raw->qp.state, to = modify.qp_state;

	if (!call->raw->qp.is_known || !(modify.attr_mask & IBV_QP_STATE) || from >= QP_STATES ||
	    to >= QP_ERR || to == QP_RESET || legal[from] >> to & 1)
		return NULL;
	return CAUSE("A QP cannot go from %s to %s; the order is RESET, INIT, RTR, RTS.",
		     name_of(qp_states, from), name_of(qp_states, to));
}

static const char *lacking_attributes(const struct call *call, struct cause *cause)
{
#define NEEDS(types, state, name)                                 \
	{                                                         \
		types, QP_##state, IBV_QP_##name, "IBV_QP_" #name \
	}
	enum {
		RC = 1 << QP_TYPE_RC,
		UC = 1 << QP_TYPE_UC,
		UD = 1 << QP_TYPE_UD
	};
	static const struct {
		unsigned int types, state, mask;
		const char *name;
	} needs[] = {
		NEEDS(RC | UC | UD, INIT, PKEY_INDEX),
		NEEDS(RC | UC | UD, INIT, PORT),
		NEEDS(RC | UC, INIT, ACCESS_FLAGS),
		NEEDS(UD, INIT, QKEY),
		NEEDS(RC | UC, RTR, AV),
		NEEDS(RC | UC, RTR, PATH_MTU),
		NEEDS(RC | UC, RTR, DEST_QPN),
		NEEDS(RC | UC, RTR, RQ_PSN),
		NEEDS(RC, RTR, MAX_DEST_RD_ATOMIC),
		NEEDS(RC, RTR, MIN_RNR_TIMER),
		NEEDS(RC | UC | UD, RTS, SQ_PSN),
		NEEDS(RC, RTS, TIMEOUT),
		NEEDS(RC, RTS, RETRY_CNT),
		NEEDS(RC, RTS, RNR_RETRY),
		NEEDS(RC, RTS, MAX_QP_RD_ATOMIC),
	};
	const struct ib_uverbs_modify_qp modify = modification_of(call->raw);
	const struct known_qp *qp = &call->raw->qp;
	struct word_list lacking = { 0 };

	if (call->raw->is_devx || !qp->is_known || qp->type > QP_TYPE_UD ||
	    !(modify.attr_mask & IBV_QP_STATE) || modify.qp_state != qp->state + 1)
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(needs); i++)
		if (needs[i].types >> qp->type & 1 && needs[i].state == modify.qp_state &&
		    !(modify.attr_mask & needs[i].mask))
			word_list_add(&lacking, needs[i].name);
	return lacking.length ? CAUSE("The way to %s needs %.400s in the mask.",
				      name_of(qp_states, modify.qp_state), lacking.text) :
				NULL;
}

static const char *firmware_status(const struct call *call, struct cause *cause)
{
	const char *status = call->raw->is_devx ?
				     name_of(devx_statuses, call->raw->devx.reply[DEVX_STATUS]) :
				     NULL;

	return status ? CAUSE("Firmware refused the command because of %s.", status) : NULL;
}

const struct verb_cause argument_causes[] = {
	{ VERB(MODIFY_QP), { EINVAL, EREMOTEIO }, illegal_transition },
	{ VERB(MODIFY_QP), { EINVAL }, lacking_attributes },
	{ ANY_VERB, { EREMOTEIO }, firmware_status },
	{ 0 },
};
