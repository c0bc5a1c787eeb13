// SPDX-License-Identifier: GPL-2.0-only
/* The registers behind DCB: flow control, trust, and the priority of each DSCP. They change no packet. */
#include "model.h"

#define TRUST_PCP 1

void qos_init(struct adapter *adapter)
{
	adapter->qos.trust = TRUST_PCP;
	adapter->qos.heeds_pause = adapter->qos.sends_pause = true;
	for (size_t dscp = 0; dscp < sizeof(adapter->qos.priority_of_dscp); dscp++)
		adapter->qos.priority_of_dscp[dscp] = dscp / PRIORITIES;
}

/* The driver writes PFC with global pause off, and global pause with no priority's mask. */
static void access_flow_control(struct adapter *adapter, const u8 *given, u8 *out)
{
	if (given && GET(pfcc_reg, given, prio_mask_tx))
		adapter->qos.pfc = GET(pfcc_reg, given, pfctx);
	if (given && !GET(pfcc_reg, given, pptx_mask_n)) {
		adapter->qos.sends_pause = GET(pfcc_reg, given, pptx);
		adapter->qos.heeds_pause = GET(pfcc_reg, given, pprx);
	}
	SET(pfcc_reg, out, pfctx, adapter->qos.pfc);
	SET(pfcc_reg, out, pfcrx, adapter->qos.pfc);
	SET(pfcc_reg, out, pptx, adapter->qos.sends_pause);
	SET(pfcc_reg, out, pprx, adapter->qos.heeds_pause);
}

static void access_dscp(struct adapter *adapter, const u8 *given, u8 *out)
{
	u8 *priorities = adapter->qos.priority_of_dscp;

	for (size_t dscp = 0; dscp < sizeof(adapter->qos.priority_of_dscp); dscp++) {
		size_t at = offsetof(LAYOUT(qpdpm_reg), dscp) / 8 + dscp * SIZE_OF(qpdpm_dscp_reg);

		if (given && GET(qpdpm_dscp_reg, given + at, e))
			priorities[dscp] = GET(qpdpm_dscp_reg, given + at, prio);
		SET(qpdpm_dscp_reg, out + at, prio, priorities[dscp]);
	}
}

void access_qos_register(struct adapter *adapter, u16 register_id, const u8 *given, u8 *out)
{
	switch (register_id) {
	case REGISTER_FLOW_CONTROL:
		access_flow_control(adapter, given, out);
		break;
	case REGISTER_DSCP:
		access_dscp(adapter, given, out);
		break;
	case REGISTER_TRUST:
		adapter->qos.trust = given ? GET(qpts_reg, given, trust_state) : adapter->qos.trust;
		SET(qpts_reg, out, trust_state, adapter->qos.trust);
		break;
	default:
		SET(qcam_reg, out, qos_access_reg_cap_mask.reg_cap.qpts, 1);
		SET(qcam_reg, out, qos_access_reg_cap_mask.reg_cap.qpdpm, 1);
	}
}
