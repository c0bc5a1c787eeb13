/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * rdmasim: two InfiniBand adapters, cabled back to back, under the real RDMA
 * core. They carry management datagrams and nothing else.
 */
#ifndef RDMASIM_H
#define RDMASIM_H

#include <linux/version.h>
#include <rdma/ib_mad.h>
#include <rdma/ib_verbs.h>

#define SIM_ADAPTERS 2
#define SIM_PORT 1
#define SIM_PKEYS 32
#define SIM_QUEUE_SIZE 8192

enum sim_counter {
	SIM_MADS_SENT,
	SIM_MADS_RECEIVED,
	SIM_COUNTERS,
};

/* What happens to the MADs that an adapter sends; set through debugfs. */
struct sim_faults {
	u8 class;  /* 0 for all */
	u32 spare; /* so many go unharmed first */
	bool drop;
	bool garble;
	bool fail;
	bool refuse;
	bool abort; /* an RMPP acknowledgement becomes an ABORT */
	u16 status;
	u32 delay_ms;
};

struct sim_cq {
	struct ib_cq ibcq;
	struct ib_wc *ring;
	unsigned int head, tail;
	bool armed;
};

struct sim_receive {
	struct ib_cqe *cqe;
	void *buffer;
};

struct sim_qp {
	struct ib_qp ibqp;
	enum ib_qp_state state;
	struct sim_receive *ring;
	unsigned int head, tail;
};

struct sim_ah {
	struct ib_ah ibah;
	struct rdma_ah_attr attr;
};

struct sim_pd {
	struct ib_pd ibpd;
};

struct sim_adapter {
	struct ib_device ibdev;
	struct sim_adapter *peer;
	struct sim_qp *mad_qp[2];
	struct sim_faults faults;
	u64 counters[SIM_COUNTERS];

	__be64 subnet_prefix;
	__be16 pkeys[SIM_PKEYS];
	u32 capabilities;
	u16 lid, sm_lid;
	u8 state, subnet_timeout;
};

static inline struct sim_adapter *to_sim(struct ib_device *ibdev)
{
	return container_of(ibdev, struct sim_adapter, ibdev);
}

static inline __be64 sim_port_guid(const struct sim_adapter *sim)
{
	return cpu_to_be64(be64_to_cpu(sim->ibdev.node_guid) + 1);
}

/* Guards every queue and all port state of both adapters. */
extern spinlock_t sim_lock;

extern const struct ib_device_ops sim_verbs_ops, sim_wire_ops, sim_agent_ops;

/* With sim_lock held. */
void sim_complete(struct ib_cq *ibcq, const struct ib_wc *wc);

void sim_wire_drain(void);
void sim_debugfs_create(struct sim_adapter **adapters);
void sim_debugfs_destroy(void);

#endif
