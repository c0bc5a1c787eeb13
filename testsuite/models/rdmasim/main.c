// SPDX-License-Identifier: GPL-2.0-only
/* The adapters, their ports, and the module. */
#include <linux/module.h>

#include "rdmasim.h"

#define FIRST_NODE_GUID 0x0200000000000010ULL

DEFINE_SPINLOCK(sim_lock);

static struct sim_adapter *adapters[SIM_ADAPTERS];

static int query_device(struct ib_device *ibdev, struct ib_device_attr *attr,
			struct ib_udata *udata)
{
	*attr = (struct ib_device_attr){
		.sys_image_guid = ibdev->node_guid,
		.device_cap_flags = IB_DEVICE_SYS_IMAGE_GUID | IB_DEVICE_PORT_ACTIVE_EVENT,
		.max_qp = 16,
		.max_qp_wr = SIM_QUEUE_SIZE,
		.max_send_sge = 2,
		.max_recv_sge = 1,
		.max_cq = 16,
		.max_cqe = SIM_QUEUE_SIZE,
		.max_pkeys = SIM_PKEYS,
	};
	return 0;
}

static int query_port(struct ib_device *ibdev, u32 port, struct ib_port_attr *attr)
{
	struct sim_adapter *sim = to_sim(ibdev);
	unsigned long flags;

	spin_lock_irqsave(&sim_lock, flags);
	*attr = (struct ib_port_attr){
		.state = sim->state,
		.phys_state = IB_PORT_PHYS_STATE_LINK_UP,
		.lid = sim->lid,
		.sm_lid = sim->sm_lid,
		.subnet_timeout = sim->subnet_timeout,
		.port_cap_flags = sim->capabilities,
		.max_mtu = IB_MTU_4096,
		.active_mtu = IB_MTU_4096,
		.gid_tbl_len = 1,
		.pkey_tbl_len = SIM_PKEYS,
		.max_vl_num = 1,
		.active_width = IB_WIDTH_4X,
		.active_speed = IB_SPEED_QDR,
	};
	spin_unlock_irqrestore(&sim_lock, flags);
	return 0;
}

static int get_port_immutable(struct ib_device *ibdev, u32 port,
			      struct ib_port_immutable *immutable)
{
	immutable->core_cap_flags = RDMA_CORE_PORT_IBA_IB;
	immutable->gid_tbl_len = 1;
	immutable->pkey_tbl_len = SIM_PKEYS;
	immutable->max_mad_size = IB_MGMT_MAD_SIZE;
	return 0;
}

/* OpenSM announces itself with the IsSM capability. */
static int modify_port(struct ib_device *ibdev, u32 port, int mask, struct ib_port_modify *change)
{
	struct sim_adapter *sim = to_sim(ibdev);
	unsigned long flags;

	spin_lock_irqsave(&sim_lock, flags);
	sim->capabilities |= change->set_port_cap_mask;
	sim->capabilities &= ~change->clr_port_cap_mask;
	spin_unlock_irqrestore(&sim_lock, flags);
	return 0;
}

static int query_gid(struct ib_device *ibdev, u32 port, int index, union ib_gid *gid)
{
	gid->global.subnet_prefix = READ_ONCE(to_sim(ibdev)->subnet_prefix);
	gid->global.interface_id = sim_port_guid(to_sim(ibdev));
	return 0;
}

static int query_pkey(struct ib_device *ibdev, u32 port, u16 index, u16 *pkey)
{
	if (index >= SIM_PKEYS)
		return -EINVAL;
	*pkey = be16_to_cpu(READ_ONCE(to_sim(ibdev)->pkeys[index]));
	return 0;
}

/* There are no user contexts, but the core moves only devices that have this. */
static void disassociate_ucontext(struct ib_ucontext *context)
{
}

static const struct ib_device_ops device_ops = {
	.owner = THIS_MODULE,
	.driver_id = RDMA_DRIVER_UNKNOWN,
	.disassociate_ucontext = disassociate_ucontext,
	.get_port_immutable = get_port_immutable,
	.modify_port = modify_port,
	.query_device = query_device,
	.query_gid = query_gid,
	.query_pkey = query_pkey,
	.query_port = query_port,
};

static struct rdma_hw_stats *alloc_hw_port_stats(struct ib_device *ibdev, u32 port)
{
	static const struct rdma_stat_desc names[] = {
		[SIM_MADS_SENT].name = "mads_sent",
		[SIM_MADS_RECEIVED].name = "mads_received",
	};

	return rdma_alloc_hw_stats_struct(names, SIM_COUNTERS, RDMA_HW_STATS_DEFAULT_LIFESPAN);
}

static int get_hw_stats(struct ib_device *ibdev, struct rdma_hw_stats *stats, u32 port, int index)
{
	for (int i = 0; i < SIM_COUNTERS; i++)
		stats->value[i] = READ_ONCE(to_sim(ibdev)->counters[i]);
	return SIM_COUNTERS;
}

/* Only the first adapter has these, so that tests meet a port without counters too. */
static const struct ib_device_ops counter_ops = {
	.alloc_hw_port_stats = alloc_hw_port_stats,
	.get_hw_stats = get_hw_stats,
};

static struct sim_adapter *allocate(unsigned int number)
{
	struct sim_adapter *sim = ib_alloc_device(sim_adapter, ibdev);

	if (!sim)
		return NULL;
	sim->ibdev.node_type = RDMA_NODE_IB_CA;
	sim->ibdev.node_guid = cpu_to_be64(FIRST_NODE_GUID + 0x10ULL * number);
	sim->ibdev.phys_port_cnt = 1;
	sim->ibdev.num_comp_vectors = 1;
	snprintf(sim->ibdev.node_desc, sizeof(sim->ibdev.node_desc), "rdmasim sim%u", number);
	ib_set_device_ops(&sim->ibdev, &device_ops);
	ib_set_device_ops(&sim->ibdev, &sim_verbs_ops);
	ib_set_device_ops(&sim->ibdev, &sim_wire_ops);
	ib_set_device_ops(&sim->ibdev, &sim_agent_ops);
	if (!number)
		ib_set_device_ops(&sim->ibdev, &counter_ops);

	sim->subnet_prefix = cpu_to_be64(0xfe80ULL << 48);
	sim->pkeys[0] = cpu_to_be16(IB_DEFAULT_PKEY_FULL);
	sim->capabilities = IB_PORT_SYS_IMAGE_GUID_SUP | IB_PORT_CLIENT_REG_SUP;
	sim->state = IB_PORT_INIT;
	return sim;
}

static void remove_adapters(unsigned int registered)
{
	while (registered--)
		ib_unregister_device(&adapters[registered]->ibdev);
	sim_wire_drain();
	for (int i = 0; i < SIM_ADAPTERS; i++)
		if (adapters[i])
			ib_dealloc_device(&adapters[i]->ibdev);
}

static int __init sim_init(void)
{
	unsigned int registered = 0;
	int err = 0;

	for (int i = 0; i < SIM_ADAPTERS; i++) {
		adapters[i] = allocate(i);
		if (!adapters[i])
			err = -ENOMEM;
	}
	for (int i = 0; !err && i < SIM_ADAPTERS; i++) {
		adapters[i]->peer = adapters[!i];
		err = ib_register_device(&adapters[i]->ibdev, "sim%d", NULL);
		if (!err)
			registered++;
	}
	if (err)
		remove_adapters(registered);
	else
		sim_debugfs_create(adapters);
	return err;
}

static void __exit sim_exit(void)
{
	sim_debugfs_destroy();
	remove_adapters(SIM_ADAPTERS);
}

module_init(sim_init);
module_exit(sim_exit);
MODULE_DESCRIPTION("Two simulated InfiniBand adapters, for tests");
MODULE_LICENSE("GPL");
