/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading and writing the big-endian fields that the driver's mlx5_ifc.h describes. */
#ifndef CONNECTX_LAYOUT_H
#define CONNECTX_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What mlx5_ifc.h expects of the kernel. */
typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
#define BIT(n) (1UL << (n))
#define BIT_ULL(n) (1ULL << (n))
#define DECLARE_FLEX_ARRAY(type, name) type name[0]

/* It nests structures that end in a flexible array, which only clang remarks on. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wgnu-variable-sized-type-not-at-end"
#endif
#include "mlx5/mlx5_ifc.h"

struct field {
	size_t first_bit, bits;
};

/* Its structures have a byte for each bit, so offsets and sizes come out in bits. */
#define LAYOUT(type) struct mlx5_ifc_##type##_bits
#define PLACE(type, member)                                                         \
	{                                                                           \
		offsetof(LAYOUT(type), member), sizeof(((LAYOUT(type) *)0)->member) \
	}
#define FIELD(type, member) ((struct field)PLACE(type, member))
#define SIZE_OF(type) (sizeof(LAYOUT(type)) / 8)
#define PART(type, data, member) ((data) + offsetof(LAYOUT(type), member) / 8)
#define GET(type, data, member) get_field(data, FIELD(type, member))
#define SET(type, data, member, value) set_field(data, FIELD(type, member), value)
#define OP(name) MLX5_CMD_OP_##name

static inline u64 get_field(const u8 *data, struct field field)
{
	u64 value = 0;

	for (size_t bit = field.first_bit; bit < field.first_bit + field.bits; bit++)
		value = 2 * value + !!(data[bit / 8] & 0x80 >> bit % 8);
	return value;
}

static inline void set_field(u8 *data, struct field field, u64 value)
{
	for (size_t bit = field.first_bit + field.bits; bit-- > field.first_bit; value /= 2) {
		data[bit / 8] &= ~(0x80 >> bit % 8);
		data[bit / 8] |= (value & 1) << (7 - bit % 8);
	}
}

/* For queue entries and MADs, which mlx5_ifc.h does not describe. */
static inline u64 get_be(const u8 *data, size_t bytes)
{
	return get_field(data, (struct field){ 0, 8 * bytes });
}

static inline void put_be(u8 *data, size_t bytes, u64 value)
{
	set_field(data, (struct field){ 0, 8 * bytes }, value);
}

#endif
