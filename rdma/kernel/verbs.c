// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/names.h"
#include "kernel/schema.h"
#include "kernel/sysfs.h"
#include "kernel/verbs.h"
#include "sys/dynlib.h"
#include "sys/kallsyms.h"
#include "sys/kernel_version.h"
#include "sys/silence.h"

struct verbs verbs;

static const char *load_library(void)
{
	static const struct dynlib_symbol symbols[] = {
		{ "ibv_get_device_list", &verbs.get_device_list, NULL },
		{ "ibv_free_device_list", &verbs.free_device_list, NULL },
		{ "ibv_get_device_index", &verbs.get_device_index, NULL },
		{ "ibv_open_device", &verbs.open_device, NULL },
		{ "ibv_close_device", &verbs.close_device, NULL },
		{ "ibv_query_device", &verbs.query_device, NULL },
		{ "ibv_query_port", &verbs.query_port, NULL },
		{ "_ibv_query_gid_table", &verbs.query_gid_table, NULL },
		{ "ibv_get_async_event", &verbs.get_async_event, NULL },
		{ "ibv_ack_async_event", &verbs.ack_async_event, NULL },
		{ "ibv_alloc_pd", &verbs.alloc_pd, NULL },
		{ "ibv_dealloc_pd", &verbs.dealloc_pd, NULL },
		{ "ibv_reg_mr", &verbs.reg_mr, NULL },
		{ "ibv_dereg_mr", &verbs.dereg_mr, NULL },
	};

	if (!HAS_VERBS)
		return "this static program cannot load libibverbs";
	return dynlib_load("libibverbs.so.1", symbols, ARRAY_SIZE(symbols));
}

/* Sets errno, to 0 if the library does not list the device. */
static struct ibv_context *open_listed(const struct device *device)
{
	struct kernel *kernel = device->kernel;

	kernel->verbs_devices = kernel->verbs_devices ?: verbs.get_device_list(NULL);
	kernel->free_verbs_devices = verbs.free_device_list;
	for (struct ibv_device **each = kernel->verbs_devices; each && *each; each++)
		if (verbs.get_device_index(*each) == (int)device->index)
			return verbs.open_device(*each);
	errno = 0;
	return NULL;
}

/* The library leaves a device out for any of these causes, without a word. */
static const char *explain(const struct device *device, int err)
{
	static char text[128];
	struct verbs_node node;
	int node_err = verbs_node_of(device, &node);
	char path[64];

	if (node_err == -ENOENT || node_err == -EOPNOTSUPP)
		return access("/sys/class/infiniband_verbs", F_OK) ?
			       "the kernel offers no verbs for it; is ib_uverbs loaded?" :
			       "its driver offers no verbs to programs";
	if (node_err) {
		snprintf(text, sizeof(text), "cannot ask for its device node: %s",
			 strerror(-node_err));
		return text;
	}
	snprintf(path, sizeof(path), "/dev/infiniband/%s", node.name);
	if (access(path, R_OK | W_OK))
		err = errno;
	if (!err)
		return sysfs_check_port(device, 1) ? "sysfs does not show it" :
						     "libibverbs has no provider for its driver";
	snprintf(text, sizeof(text), "%s: %s", path, strerror(err));
	return text;
}

struct ibv_context *verbs_open(const struct device *device, const char **reason)
{
	struct ibv_context *context;
	int saved_stderr, err;

	*reason = device->kernel->verbs_devices ? NULL : load_library();
	if (*reason)
		return NULL;

	saved_stderr = silence_stderr();
	context = open_listed(device);
	err = errno;
	restore_stderr(saved_stderr);
	if (!context)
		*reason = explain(device, err);
	return context;
}

int verbs_node_of(const struct device *device, struct verbs_node *node)
{
	struct nlmsghdr *request = device_request(device, 0, RDMA_NLDEV_CMD_GET_CHARDEV);
	struct attrs reply;
	int err;

	mnl_attr_put_strz(request, ATTR(CHARDEV_TYPE), "uverbs");
	err = nldev_get(request, &reply);
	if (err)
		return err;
	snprintf(node->name, sizeof(node->name), "%s",
		 attrs_string(&reply, ATTR(CHARDEV_NAME)) ?: "uverbs");
	node->number = attrs_uint(&reply, ATTR(CHARDEV));
	node->driver = attrs_uint(&reply, ATTR(UVERBS_DRIVER_ID));
	return 0;
}

/* The kernel cannot be asked, but it lists the function of a driver that has one. */
bool verbs_can_disassociate(const struct verbs_node *node)
{
	/* Older headers lack the last three numbers. */
	static const struct name functions[] = {
		{ RDMA_DRIVER_I40IW, "irdma_disassociate_ucontext" },
		{ RDMA_DRIVER_BNXT_RE, "bnxt_re_disassociate_ucontext" },
		{ 19, "erdma_disassociate_ucontext" },
		{ 20, "mana_ib_disassociate_ucontext" },
		{ 21, "ionic_disassociate_ucontext" },
		{ 0 },
	};
	const char *function = name_of(functions, node->driver);
	uint64_t address;

	switch (node->driver) {
	case RDMA_DRIVER_MLX5:
	case RDMA_DRIVER_MLX4:
	case RDMA_DRIVER_HNS:
		return true;
	case RDMA_DRIVER_RXE:
		return kernel_is_at_least(7, 3);
	default:
		return function && kallsyms_find(NULL, function, &address);
	}
}

/* None of these has the function in Linux 7.3, but a later one would be listed. */
bool verbs_may_bind_counters(const struct verbs_node *node)
{
	static const struct name prefixes[] = {
		{ RDMA_DRIVER_MLX4, "mlx4_ib" },
		{ RDMA_DRIVER_CXGB4, "c4iw" },
		{ RDMA_DRIVER_BNXT_RE, "bnxt_re" },
		{ RDMA_DRIVER_I40IW, "irdma" },
		{ RDMA_DRIVER_HNS, "hns_roce" },
		{ RDMA_DRIVER_RXE, "rxe" },
		{ RDMA_DRIVER_HFI1, "hfi1" },
		{ RDMA_DRIVER_EFA, "efa" },
		{ 19, "erdma" },
		{ 20, "mana_ib" },
		{ 0 },
	};
	const char *prefix = name_of(prefixes, node->driver);
	char function[64];
	uint64_t address;

	snprintf(function, sizeof(function), "%s_counter_bind_qp", prefix ?: "");
	return !prefix || kallsyms_find(NULL, function, &address);
}

int verbs_try_dmabuf(struct ibv_context *context)
{
	struct ibv_mr *(*reg_dmabuf_mr)(struct ibv_pd * pd, uint64_t offset, size_t length,
					uint64_t address, int fd, int access);
	const struct dynlib_symbol symbol = { "ibv_reg_dmabuf_mr", &reg_dmabuf_mr, NULL };
	struct ibv_pd *pd;
	int err;

	/* It came with rdma-core 34. */
	if (dynlib_load("libibverbs.so.1", &symbol, 1))
		return EOPNOTSUPP;
	pd = verbs.alloc_pd(context);
	if (!pd)
		return -errno;
	reg_dmabuf_mr(pd, 0, getpagesize(), 0, -1, IBV_ACCESS_LOCAL_WRITE);
	err = errno;
	verbs.dealloc_pd(pd);
	return err;
}

bool verbs_limits(const struct device *device, struct ibv_device_attr *limits)
{
	const char *reason;
	struct ibv_context *context = verbs_open(device, &reason);
	bool is_known = context && !verbs.query_device(context, limits);

	if (context)
		verbs.close_device(context);
	return is_known;
}
