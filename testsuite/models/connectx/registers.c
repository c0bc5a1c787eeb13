// SPDX-License-Identifier: GPL-2.0-only
/* The adapter's memory window: the initialization segment, then pages of doorbells (UARs). */
#include "model.h"

enum {
	FIRMWARE_VERSION = 0x00,
	INTERFACE_REVISION = 0x04,
	COMMAND_QUEUE_HIGH = 0x10,
	COMMAND_QUEUE_LOW = 0x14,
	COMMAND_DOORBELL = 0x18,
	HEALTH_COUNTER = 0x1010,
};

enum {
	UAR_ARM_CQ = 0x20,
	UAR_ARM_EQ = 0x40,
	UAR_UPDATE_EQ = 0x48,
	UAR_FIRST_SEND = 0x800,
	UAR_SEND_STRIDE = 0x100,
};

#define INTERFACE_DISABLED (1 << 8)

u32 register_read(struct adapter *adapter, u32 offset)
{
	switch (offset) {
	case FIRMWARE_VERSION:
		/* 20.0.0, which names a ConnectX-6 and no release. */
		return 20;
	case INTERFACE_REVISION:
		return 5 << 16;
	case COMMAND_QUEUE_LOW:
		/* The queue has 2^5 entries of 2^6 bytes. */
		return 0x56 | (adapter->has_crashed ? INTERFACE_DISABLED : 0);
	case HEALTH_COUNTER:
		return ++adapter->heartbeat & 0xffffff;
	default:
		return 0;
	}
}

static void ring_doorbell(struct adapter *adapter, u32 offset, const u8 *value, size_t size)
{
	if (offset == UAR_ARM_EQ || offset == UAR_UPDATE_EQ)
		event_doorbell(adapter, value[0], get_be(value + 1, 3), offset == UAR_ARM_EQ);
	else if (size == 8 && offset == UAR_ARM_CQ)
		completion_doorbell(adapter, get_be(value + 5, 3), get_be(value + 1, 3));
	else if (size == 8 && offset >= UAR_FIRST_SEND && offset % UAR_SEND_STRIDE == 0)
		send_doorbell(adapter, get_be(value + 4, 3));
}

void register_write(struct adapter *adapter, u32 offset, const u8 *value, size_t size)
{
	if (offset == COMMAND_QUEUE_HIGH && adapter->has_crashed) {
		objects_forget_all(adapter);
		adapter->has_crashed = false;
	}
	if (offset == COMMAND_QUEUE_HIGH)
		adapter->commands.address = get_be(value, 4) << 32;
	else if (offset == COMMAND_QUEUE_LOW)
		adapter->commands.address |= get_be(value, 4) & -PAGE_BYTES;
	else if (offset == COMMAND_DOORBELL)
		commands_ring(adapter, get_be(value, 4));
	else if (offset >= FIRST_UAR * PAGE_BYTES)
		ring_doorbell(adapter, offset % PAGE_BYTES, value, size);
}
