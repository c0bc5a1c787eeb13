/* SPDX-License-Identifier: GPL-2.0-only */
/* What a kernel knows of DEVX QPs, and what their firmware contexts say. */
#ifndef KERNEL_DEVX_H
#define KERNEL_DEVX_H

#include "base/names.h"
#include "kernel/devx_abi.h"
#include "kernel/objects.h"

/* As the series names them. */
extern const struct name devx_subtypes[];
extern const struct name devx_opcodes[], devx_statuses[];

enum devx_support {
	DEVX_ABSENT, /* another driver */
	DEVX_LISTED, /* the kernel lists these QPs, and binds them to counters */
	DEVX_HIDDEN,
};

/* Returns one of those, or a negative errno. */
int devx_support(const struct device *device);

/* Likewise, but a device that no program has open has nothing to hide. */
int devx_support_in_use(const struct device *device);

/* Whether a listed QP has one peer. */
bool qp_is_connected(const struct attrs *qp);

struct devx_context {
	uint8_t subtype, state, port;
	uint8_t counter_set; /* 0 if it counts nowhere */
	uint16_t pkey_index;
	uint32_t remote_qpn, receive_psn, send_psn;
	uint32_t acked_psn;
	bool awaits_ack; /* these two only in a reply */
	uint16_t lid;
	bool has_gid;
	uint8_t gid[16];
	uint8_t mtu, gid_index, tclass, sl, timeout, retry_cnt, rnr_retry;
};

/* Of a QP's command or reply, and of a DCT's. */
struct devx_context devx_qp_context(const uint8_t command[DEVX_COMMAND_SIZE]);
struct devx_context devx_dct_context(const uint8_t command[DEVX_COMMAND_SIZE]);

#endif
