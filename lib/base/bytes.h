/* SPDX-License-Identifier: GPL-2.0-only */
/* Numbers in byte strings of any alignment and either byte order. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include "base/util.h"

static inline uint64_t get_be(const uint8_t *bytes, size_t size)
{
	uint64_t number = 0;

#pragma GCC unroll 8
	for (size_t i = 0; i < size; i++)
		number = number << 8 | bytes[i];
	return number;
}

static inline uint64_t get_le(const uint8_t *bytes, size_t size)
{
	uint64_t number = 0;

#pragma GCC unroll 8
	for (size_t i = 0; i < size; i++)
		number |= (uint64_t)bytes[i] << 8 * i;
	return number;
}

static inline void put_be(uint8_t *bytes, size_t size, uint64_t number)
{
	for (; size--; number >>= 8)
		bytes[size] = number;
}

static inline void put_le(uint8_t *bytes, size_t size, uint64_t number)
{
	for (size_t i = 0; i < size; i++, number >>= 8)
		bytes[i] = number;
}

/* Whether 16 bytes are an IPv4 address that is mapped into IPv6. */
static inline bool is_ipv4(const uint8_t address[16])
{
	return !get_be(address, 8) && get_be(address + 8, 4) == 0xffff;
}

/* How many of their first bits two such addresses share. */
static inline unsigned int common_bits(const uint8_t one[16], const uint8_t other[16])
{
	unsigned int bits = 0;

	while (bits < 128 && !((one[bits / 8] ^ other[bits / 8]) & 0x80 >> bits % 8))
		bits++;
	return bits;
}

/* Spreads every bit of @word over the result; chain it for a key of several words. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
	hash ^= word;
	hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 32;
}

#endif
