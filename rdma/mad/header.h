/* SPDX-License-Identifier: GPL-2.0-only */
/* The header that all MADs share, read from bytes of any alignment. Also built for eBPF. */
#ifndef MAD_HEADER_H
#define MAD_HEADER_H

#include <linux/types.h>

/* Up to the end of a vendor MAD's OUI. */
#define MAD_HEAD_SIZE 40

#define MAD_HEADER_SIZE 24
#define MAD_CLASS_SMP_LID 0x01
#define MAD_CLASS_SA 0x03
#define MAD_CLASS_PERF 0x04
#define MAD_CLASS_SMP_DIRECTED 0x81
#define MAD_CLASS_CM 0x07
#define MAD_CLASS_OUI_FIRST 0x30
#define MAD_CLASS_OUI_LAST 0x4f
#define MAD_ATTR_CM_REJ 0x0012
#define MAD_ATTR_CM_SIDR_REP 0x0018
#define MAD_ATTR_CM_APR 0x001a
#define MAD_METHOD_SEND 0x03
#define MAD_METHOD_RESPONSE 0x80
#define MAD_STATUS_RETURNING 0x8000

static inline __u32 mad_word(const __u8 *mad, int at)
{
	return (__u32)mad[at] << 24 | mad[at + 1] << 16 | mad[at + 2] << 8 | mad[at + 3];
}

static inline __u8 mad_base_version(const __u8 *mad)
{
	return mad[0];
}

static inline __u8 mad_class(const __u8 *mad)
{
	return mad[1];
}

static inline __u8 mad_class_version(const __u8 *mad)
{
	return mad[2];
}

static inline __u8 mad_method(const __u8 *mad)
{
	return mad[3];
}

/* A directed-route SMP keeps its direction in the status word. */
static inline __u16 mad_status(const __u8 *mad)
{
	__u16 status = mad[4] << 8 | mad[5];

	return mad_class(mad) == MAD_CLASS_SMP_DIRECTED ? status & ~MAD_STATUS_RETURNING : status;
}

static inline __u64 mad_tid(const __u8 *mad)
{
	return (__u64)mad_word(mad, 8) << 32 | mad_word(mad, 12);
}

static inline __u16 mad_attr(const __u8 *mad)
{
	return mad[16] << 8 | mad[17];
}

static inline __u32 mad_attr_modifier(const __u8 *mad)
{
	return mad_word(mad, 20);
}

static inline int mad_class_has_oui(__u8 class)
{
	return class >= MAD_CLASS_OUI_FIRST && class <= MAD_CLASS_OUI_LAST;
}

static inline __u32 mad_oui(const __u8 *mad)
{
	return mad[37] << 16 | mad[38] << 8 | mad[39];
}

#endif
