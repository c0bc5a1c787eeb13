/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * libibverbs, loaded on first use. An open device delays the removal of those
 * that cannot disassociate their users, so close it before anything can block.
 */
#ifndef KERNEL_VERBS_H
#define KERNEL_VERBS_H

#include <infiniband/verbs.h>

#include "kernel/device.h"

/* Its providers are plugins, which a static program cannot load. */
#ifdef STATIC_PROGRAM
#define HAS_VERBS false
#else
#define HAS_VERBS true
#endif

/* Valid once a device is open. */
extern struct verbs {
	struct ibv_device **(*get_device_list)(int *count);
	__typeof__(ibv_free_device_list) *free_device_list;
	__typeof__(ibv_get_device_index) *get_device_index;
	__typeof__(ibv_open_device) *open_device;
	int (*close_device)(struct ibv_context *context);
	__typeof__(ibv_query_device) *query_device;
	int (*query_port)(struct ibv_context *context, uint8_t port, struct ibv_port_attr *attr);
	__typeof__(_ibv_query_gid_table) *query_gid_table;
	__typeof__(ibv_get_async_event) *get_async_event;
	__typeof__(ibv_ack_async_event) *ack_async_event;
	__typeof__(ibv_alloc_pd) *alloc_pd;
	__typeof__(ibv_dealloc_pd) *dealloc_pd;
	struct ibv_mr *(*reg_mr)(struct ibv_pd *pd, void *address, size_t length, int access);
	__typeof__(ibv_dereg_mr) *dereg_mr;
} verbs;

/* NULL, with @reason valid until the next call, if it cannot be opened from here. */
struct ibv_context *verbs_open(const struct device *device, const char **reason);

/* The character device behind verbs. */
struct verbs_node {
	char name[32];
	dev_t number;
	unsigned int driver;
};

/* Returns 0 or a negative errno. */
int verbs_node_of(const struct device *device, struct verbs_node *node);

/* Whether the kernel can take the device from its users; if not, its removal waits for them. */
bool verbs_can_disassociate(const struct verbs_node *node);

/* False if its driver is known to have no per-QP counters. */
bool verbs_may_bind_counters(const struct verbs_node *node);

/*
 * The errno of registering a dma-buf that does not exist, by which libraries test for support.
 * A negative one says why that could not be tried.
 */
int verbs_try_dmabuf(struct ibv_context *context);

/* False if it cannot be opened from here. */
bool verbs_limits(const struct device *device, struct ibv_device_attr *limits);

#endif
