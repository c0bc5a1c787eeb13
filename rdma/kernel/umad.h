/* SPDX-License-Identifier: GPL-2.0-only */
/* libibumad, loaded on first use. Call its functions as umad.NAME(). */
#ifndef KERNEL_UMAD_H
#define KERNEL_UMAD_H

#include <infiniband/umad.h>
#include <infiniband/umad_str.h>
#include <infiniband/umad_types.h>

#include "kernel/device.h"
#include "sys/dynlib.h"

/* clang-format off */
#define UMAD_FUNCTIONS(each)              \
	each(umad_method_str)             \
	each(umad_common_mad_status_str)  \
	each(umad_sa_mad_status_str)      \
	each(umad_open_port)              \
	each(umad_close_port)             \
	each(umad_register)               \
	each(umad_get_mad)                \
	each(umad_set_addr)               \
	each(umad_set_pkey)               \
	each(umad_send)                   \
	each(umad_recv)                   \
	each(umad_status)
/* clang-format on */

extern struct umad {
	UMAD_FUNCTIONS(DYNLIB_POINTER)
} umad;

/* Returns NULL, or why it failed. Only the first call costs anything. */
const char *umad_load(void);

struct umad_question {
	uint8_t class, class_version;
	uint16_t attribute;
	uint32_t modifier;
	uint16_t lid, pkey_index; /* a directed SMP goes to the port itself */
	uint8_t sl;
};

/*
 * Sends a Get. Returns 0, or a negative errno: -ETIMEDOUT without a reply, and
 * another with @reason if the question could not be asked.
 */
int umad_ask(const struct device *device, uint32_t port, const struct umad_question *question,
	     struct umad_packet *reply, const char **reason);

#endif
