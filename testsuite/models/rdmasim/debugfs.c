// SPDX-License-Identifier: GPL-2.0-only
/* The switches under /sys/kernel/debug/rdmasim/simN; docs/lab.md lists them. */
#include <linux/debugfs.h>
#include <rdma/ib_sa.h>

#include "rdmasim.h"

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 3, 0)
#define PATH_COUNT int
#else
#define PATH_COUNT unsigned int
#endif

static struct dentry *root;
static struct ib_sa_client sa_client;

struct path_query {
	struct completion done;
	int status;
};

static void path_answered(int status, struct sa_path_rec *paths, PATH_COUNT count, void *context)
{
	struct path_query *query = context;

	query->status = status;
	complete(&query->done);
}

/* The write returns when the query ends, with its error. */
static int ask_for_path(void *adapter, u64 timeout_ms)
{
	struct sim_adapter *sim = adapter;
	struct sa_path_rec wanted = {
		.sgid.global = { sim->subnet_prefix, sim_port_guid(sim) },
		.dgid.global = { sim->subnet_prefix, sim_port_guid(sim->peer) },
		.numb_path = 1,
		.rec_type = SA_PATH_REC_TYPE_IB,
	};
	struct ib_sa_query *handle;
	struct path_query query;
	int id;

	if (!timeout_ms)
		return -EINVAL;
	init_completion(&query.done);
	id = ib_sa_path_rec_get(&sa_client, &sim->ibdev, SIM_PORT, &wanted,
				IB_SA_PATH_REC_SGID | IB_SA_PATH_REC_DGID |
					IB_SA_PATH_REC_NUMB_PATH,
				timeout_ms, GFP_KERNEL, path_answered, &query, &handle);
	if (id < 0)
		return id;
	wait_for_completion(&query.done);
	return query.status;
}

DEFINE_DEBUGFS_ATTRIBUTE(path_query_file, NULL, ask_for_path, "%llu\n");

/* The flag is meant to be constant, but OpenSM could not set such a port up. */
static int require_grh(void *data, u64 is_required)
{
	struct sim_adapter *adapter = data;

	adapter->ibdev.port_data[1].immutable.core_cap_flags =
		RDMA_CORE_PORT_IBA_IB | (is_required ? RDMA_CORE_CAP_IB_GRH_REQUIRED : 0);
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(grh_fops, NULL, require_grh, "%llu\n");

void sim_debugfs_create(struct sim_adapter **adapters)
{
	ib_sa_register_client(&sa_client);
	root = debugfs_create_dir(KBUILD_MODNAME, NULL);
	for (int i = 0; i < SIM_ADAPTERS; i++) {
		struct dentry *folder = debugfs_create_dir(dev_name(&adapters[i]->ibdev.dev), root);
		struct sim_faults *faults = &adapters[i]->faults;

		debugfs_create_x8("class", 0600, folder, &faults->class);
		debugfs_create_u32("spare", 0600, folder, &faults->spare);
		debugfs_create_bool("drop", 0600, folder, &faults->drop);
		debugfs_create_bool("garble", 0600, folder, &faults->garble);
		debugfs_create_bool("fail", 0600, folder, &faults->fail);
		debugfs_create_bool("refuse", 0600, folder, &faults->refuse);
		debugfs_create_bool("abort", 0600, folder, &faults->abort);
		debugfs_create_x16("status", 0600, folder, &faults->status);
		debugfs_create_u32("delay_ms", 0600, folder, &faults->delay_ms);
		debugfs_create_file_unsafe("grh", 0200, folder, adapters[i], &grh_fops);
		debugfs_create_file_unsafe("path_query", 0200, folder, adapters[i],
					   &path_query_file);
	}
}

void sim_debugfs_destroy(void)
{
	debugfs_remove_recursive(root);
	ib_sa_unregister_client(&sa_client);
}
