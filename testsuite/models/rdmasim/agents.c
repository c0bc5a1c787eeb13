// SPDX-License-Identifier: GPL-2.0-only
/* Just enough of a subnet management agent and a performance agent for OpenSM and its tools. */
#include <rdma/ib_pma.h>
#include <rdma/ib_smi.h>

#include "rdmasim.h"

#define UNSUPPORTED cpu_to_be16(IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB)
#define INVALID_VALUE cpu_to_be16(IB_MGMT_MAD_STATUS_INVALID_ATTRIB_VALUE)
#define CLIENT_REREGISTER 0x80

/* LRH, BTH, DETH, MAD and ICRC, in the four-byte words that data counters count. */
#define WORDS_PER_MAD ((8 + 12 + 8 + IB_MGMT_MAD_SIZE + 4) / 4)

struct node_info {
	u8 base_version, class_version, node_type, ports;
	__be64 system_guid, node_guid, port_guid;
	__be16 partitions, device_id;
	__be32 revision;
	u8 local_port, vendor_id[3];
} __packed;

static void get_node_info(struct sim_adapter *sim, struct node_info *info)
{
	*info = (struct node_info){
		.base_version = IB_MGMT_BASE_VERSION,
		.class_version = 1,
		.node_type = RDMA_NODE_IB_CA,
		.ports = 1,
		.system_guid = sim->ibdev.node_guid,
		.node_guid = sim->ibdev.node_guid,
		.port_guid = sim_port_guid(sim),
		.partitions = cpu_to_be16(SIM_PKEYS),
		.local_port = SIM_PORT,
	};
}

/* A 4X QDR link with one virtual lane. */
static void get_port_info(struct sim_adapter *sim, struct ib_port_info *info)
{
	*info = (struct ib_port_info){
		.gid_prefix = sim->subnet_prefix,
		.lid = cpu_to_be16(sim->lid),
		.sm_lid = cpu_to_be16(sim->sm_lid),
		.cap_mask = cpu_to_be32(sim->capabilities),
		.local_port_num = SIM_PORT,
		.link_width_enabled = IB_WIDTH_1X | IB_WIDTH_4X,
		.link_width_supported = IB_WIDTH_1X | IB_WIDTH_4X,
		.link_width_active = IB_WIDTH_4X,
		.linkspeed_portstate = 7 << 4 | sim->state,
		.portphysstate_linkdown = IB_PORT_PHYS_STATE_LINK_UP << 4 | 2,
		.linkspeedactive_enabled = IB_SPEED_QDR << 4 | 7,
		.neighbormtu_mastersmsl = IB_MTU_4096 << 4,
		.vlcap_inittype = 1 << 4,
		.inittypereply_mtucap = IB_MTU_4096,
		.operationalvl_pei_peo_fpi_fpo = 1 << 4,
		.guid_cap = 1,
		.clientrereg_resv_subnetto = sim->subnet_timeout,
		.resv_resptimevalue = 16,
	};
}

/* Returns a bit for each ib_event_type that the change causes. */
static unsigned long set_port_info(struct sim_adapter *sim, const struct ib_port_info *info)
{
	u8 state = info->linkspeed_portstate & 0xf;
	unsigned long events = 0;

	if (sim->subnet_prefix != info->gid_prefix)
		events |= BIT(IB_EVENT_GID_CHANGE);
	if (sim->lid != be16_to_cpu(info->lid))
		events |= BIT(IB_EVENT_LID_CHANGE);
	if (sim->sm_lid != be16_to_cpu(info->sm_lid))
		events |= BIT(IB_EVENT_SM_CHANGE);
	if (info->clientrereg_resv_subnetto & CLIENT_REREGISTER)
		events |= BIT(IB_EVENT_CLIENT_REREGISTER);
	if (state && (state == IB_PORT_ACTIVE) != (sim->state == IB_PORT_ACTIVE))
		events |= BIT(state == IB_PORT_ACTIVE ? IB_EVENT_PORT_ACTIVE : IB_EVENT_PORT_ERR);

	sim->subnet_prefix = info->gid_prefix;
	sim->lid = be16_to_cpu(info->lid);
	sim->sm_lid = be16_to_cpu(info->sm_lid);
	sim->subnet_timeout = info->clientrereg_resv_subnetto & 0x1f;
	/* The cable stays in, so a port that is taken down is back at once. */
	if (state)
		sim->state = max_t(u8, state, IB_PORT_INIT);
	return events;
}

static unsigned long answer_smp(struct sim_adapter *sim, struct ib_smp *smp)
{
	bool is_set = smp->method == IB_MGMT_METHOD_SET;
	unsigned long events = 0;

	if (smp->attr_id == IB_SMP_ATTR_PORT_INFO && be32_to_cpu(smp->attr_mod) > SIM_PORT) {
		smp->status = INVALID_VALUE;
	} else if (smp->attr_id == IB_SMP_ATTR_PORT_INFO) {
		if (is_set)
			events = set_port_info(sim, (void *)smp->data);
		get_port_info(sim, (void *)smp->data);
	} else if (smp->attr_id == IB_SMP_ATTR_PKEY_TABLE) {
		if (is_set) {
			memcpy(sim->pkeys, smp->data, sizeof(sim->pkeys));
			events = BIT(IB_EVENT_PKEY_CHANGE);
		}
		memcpy(smp->data, sim->pkeys, sizeof(sim->pkeys));
	} else if (smp->attr_id == IB_SMP_ATTR_NODE_INFO && !is_set) {
		get_node_info(sim, (void *)smp->data);
	} else if (smp->attr_id == IB_SMP_ATTR_NODE_DESC && !is_set) {
		memcpy(smp->data, sim->ibdev.node_desc, sizeof(smp->data));
	} else {
		smp->status = UNSUPPORTED;
	}

	if (smp->mgmt_class == IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE)
		smp->status |= IB_SMP_DIRECTION;
	return events;
}

static void answer_pma(struct sim_adapter *sim, struct ib_pma_mad *pma)
{
	u64 sent = sim->counters[SIM_MADS_SENT], received = sim->counters[SIM_MADS_RECEIVED];
	__be16 attr = pma->mad_hdr.method == IB_MGMT_METHOD_GET ? pma->mad_hdr.attr_id : 0;

	if (attr == IB_PMA_CLASS_PORT_INFO)
		*(struct ib_class_port_info *)pma->data = (struct ib_class_port_info){
			.base_version = IB_MGMT_BASE_VERSION,
			.class_version = 1,
			.capability_mask = IB_PMA_CLASS_CAP_EXT_WIDTH_NOIETF,
		};
	else if (attr == IB_PMA_PORT_COUNTERS)
		*(struct ib_pma_portcounters *)pma->data = (struct ib_pma_portcounters){
			.port_select = SIM_PORT,
			.port_xmit_data = cpu_to_be32(sent * WORDS_PER_MAD),
			.port_rcv_data = cpu_to_be32(received * WORDS_PER_MAD),
			.port_xmit_packets = cpu_to_be32(sent),
			.port_rcv_packets = cpu_to_be32(received),
		};
	else if (attr == IB_PMA_PORT_COUNTERS_EXT)
		*(struct ib_pma_portcounters_ext *)pma->data = (struct ib_pma_portcounters_ext){
			.port_select = SIM_PORT,
			.port_xmit_data = cpu_to_be64(sent * WORDS_PER_MAD),
			.port_rcv_data = cpu_to_be64(received * WORDS_PER_MAD),
			.port_xmit_packets = cpu_to_be64(sent),
			.port_rcv_packets = cpu_to_be64(received),
		};
	else
		pma->mad_hdr.status = UNSUPPORTED;
}

static int process_mad(struct ib_device *ibdev, int mad_flags, u32 port, const struct ib_wc *wc,
		       const struct ib_grh *grh, const struct ib_mad *in, struct ib_mad *out,
		       size_t *out_size, u16 *out_pkey_index)
{
	const struct ib_mad_hdr *request = &in->mad_hdr;
	bool is_smp = request->mgmt_class == IB_MGMT_CLASS_SUBN_LID_ROUTED ||
		      request->mgmt_class == IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE;
	unsigned long events = 0, flags, type;

	/* The rest, SMInfo included, is for whoever has registered for it. */
	if ((request->method != IB_MGMT_METHOD_GET && request->method != IB_MGMT_METHOD_SET) ||
	    (is_smp ? request->attr_id == IB_SMP_ATTR_SM_INFO :
		      request->mgmt_class != IB_MGMT_CLASS_PERF_MGMT))
		return IB_MAD_RESULT_SUCCESS;

	*out = *in;
	spin_lock_irqsave(&sim_lock, flags);
	if (is_smp)
		events = answer_smp(to_sim(ibdev), (void *)out);
	else
		answer_pma(to_sim(ibdev), (void *)out);
	spin_unlock_irqrestore(&sim_lock, flags);
	out->mad_hdr.method = IB_MGMT_METHOD_GET_RESP;

	for_each_set_bit(type, &events, BITS_PER_LONG)
		ib_dispatch_event(&(struct ib_event){
			.device = ibdev, .element.port_num = SIM_PORT, .event = type });
	return IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY;
}

const struct ib_device_ops sim_agent_ops = { .process_mad = process_mad };
