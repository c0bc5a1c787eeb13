// SPDX-License-Identifier: GPL-2.0-only
/* The PCI function: QEMU's proxy protocol, configuration space, DMA and MSI-X. */
#include <err.h>
#include <linux/pci_regs.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "model.h"

#define MSIX_CAPABILITY 0x40
#define MSIX_CONTROL_HIGH (MSIX_CAPABILITY + PCI_MSIX_FLAGS + 1)
#define MSIX_TABLE 0x2000
#define MSIX_PENDING 0x3000
#define MAX_FDS 8

enum {
	VECTOR_ADDRESS = 0,
	VECTOR_DATA = 2,
	VECTOR_CONTROL = 3
};

enum proxy_type {
	PROXY_MEMORY_MAP,
	PROXY_REPLY,
	PROXY_CONFIG_WRITE,
	PROXY_CONFIG_READ,
	PROXY_BAR_WRITE,
	PROXY_BAR_READ,
	PROXY_IRQ_FDS,
};

struct proxy_message {
	int type;
	size_t size;
	union {
		u64 reply;
		struct {
			u32 offset;
			u8 value[4];
			u32 size;
		} config;
		struct {
			u64 address[MAX_FDS], size[MAX_FDS];
			off_t offset[MAX_FDS];
		} map;
		struct {
			u64 address;
			u8 value[8];
			u32 size;
		} bar;
	} body;
};

static void put_config(struct adapter *adapter, size_t offset, size_t size, u32 value)
{
	memcpy(adapter->pci.config + offset, &value, size);
}

void bus_init(struct adapter *adapter)
{
	put_config(adapter, PCI_VENDOR_ID, 2, 0x15b3);
	put_config(adapter, PCI_DEVICE_ID, 2, 0x101b);
	put_config(adapter, PCI_STATUS, 2, PCI_STATUS_CAP_LIST);
	put_config(adapter, PCI_CLASS_DEVICE, 2, adapter->model->ethernet ? 0x0200 : 0x0207);
	put_config(adapter, PCI_CAPABILITY_LIST, 1, MSIX_CAPABILITY);
	put_config(adapter, MSIX_CAPABILITY, 1, PCI_CAP_ID_MSIX);
	put_config(adapter, MSIX_CAPABILITY + PCI_MSIX_FLAGS, 2, VECTORS - 1);
	put_config(adapter, MSIX_CAPABILITY + PCI_MSIX_TABLE, 4, MSIX_TABLE);
	put_config(adapter, MSIX_CAPABILITY + PCI_MSIX_PBA, 4, MSIX_PENDING);
}

u8 *guest_memory(struct adapter *adapter, u64 address, size_t size)
{
	static u8 nowhere[PAGE_BYTES];
	struct model *model = adapter->model;

	for (size_t i = 0; i < ARRAY_SIZE(model->memory); i++) {
		u64 offset = address - model->memory[i].address;

		if (offset < model->memory[i].size && size <= model->memory[i].size - offset)
			return model->memory[i].map + offset;
	}
	refuse(adapter, STATUS_BAD_PARAMETER, "DMA at %#lx, where there is no memory", address);
	return memset(nowhere, 0, sizeof(nowhere));
}

/* QEMU's proxy has no MSI-X, so the message is written through its test interface. */
void interrupt(struct adapter *adapter, unsigned int vector)
{
	const u32 *entry = adapter->pci.vectors[vector % VECTORS];
	u16 control = adapter->pci.config[MSIX_CONTROL_HIGH] << 8;

	adapter->pci.pending |= BIT(vector);
	if (!(control & PCI_MSIX_FLAGS_ENABLE) || control & PCI_MSIX_FLAGS_MASKALL ||
	    entry[VECTOR_CONTROL] & PCI_MSIX_ENTRY_CTRL_MASKBIT)
		return;
	adapter->pci.pending &= ~BIT(vector);
	dprintf(adapter->model->qtest, "writel %#x %#x\n", entry[VECTOR_ADDRESS],
		entry[VECTOR_DATA]);
}

static void deliver_pending(struct adapter *adapter)
{
	for (unsigned int vector = 0; vector < VECTORS; vector++)
		if (adapter->pci.pending & BIT(vector))
			interrupt(adapter, vector);
}

static void answer_request(struct adapter *adapter)
{
	FILE *out;
	int status;

	free(adapter->pci.reply);
	out = open_memstream(&adapter->pci.reply, &adapter->pci.reply_size);
	if (!out)
		err(1, "open_memstream");
	fputc('?', out);
	status = control(adapter, adapter->pci.request, out);
	fclose(out);
	adapter->pci.reply[0] = '0' + status;
	adapter->pci.requested = 0;
	adapter->pci.replied = 0;
}

static void take_request(struct adapter *adapter, const u8 word[4])
{
	memcpy(adapter->pci.request + adapter->pci.requested, word, 4);
	adapter->pci.requested = (adapter->pci.requested + 4) % CHANNEL_REQUEST_SIZE;
	if (memchr(word, 0, 4))
		answer_request(adapter);
}

static void write_config(struct adapter *adapter, u32 offset, const u8 *value, u32 size)
{
	static const u8 writable[256] = {
		[PCI_COMMAND] = PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER,
		[PCI_COMMAND + 1] = PCI_COMMAND_INTX_DISABLE >> 8,
		[PCI_BASE_ADDRESS_0 + 3] = (u8)(-BAR_BYTES >> 24),
		[MSIX_CONTROL_HIGH] = (PCI_MSIX_FLAGS_ENABLE | PCI_MSIX_FLAGS_MASKALL) >> 8,
	};

	if (offset == CHANNEL_REQUEST && size == 4)
		take_request(adapter, value);
	for (u32 i = 0; i < size && offset + i < sizeof(writable); i++) {
		adapter->pci.config[offset + i] &= ~writable[offset + i];
		adapter->pci.config[offset + i] |= value[i] & writable[offset + i];
	}
	deliver_pending(adapter);
}

static u64 read_config(struct adapter *adapter, u32 offset, u32 size)
{
	u8 *config = adapter->pci.config;
	u64 value = 0;

	for (u32 i = 0; offset == CHANNEL_REPLY && i < 4; i++)
		config[offset + i] = adapter->pci.replied < adapter->pci.reply_size ?
					     adapter->pci.reply[adapter->pci.replied++] :
					     0;
	if (offset + size <= sizeof(adapter->pci.config))
		memcpy(&value, config + offset, size);
	return value;
}

static u64 access_bar(struct adapter *adapter, const struct proxy_message *message)
{
	u32 offset = message->body.bar.address % BAR_BYTES, size = message->body.bar.size;
	bool is_vector = offset - MSIX_TABLE < sizeof(adapter->pci.vectors);
	u64 value = 0;

	if (is_vector && message->type == PROXY_BAR_READ) {
		memcpy(&value, (u8 *)adapter->pci.vectors + offset - MSIX_TABLE, size);
	} else if (is_vector) {
		memcpy((u8 *)adapter->pci.vectors + offset - MSIX_TABLE, message->body.bar.value,
		       size);
		deliver_pending(adapter);
	} else if (message->type == PROXY_BAR_READ) {
		put_be((u8 *)&value, 4, register_read(adapter, offset));
	} else {
		register_write(adapter, offset, message->body.bar.value, size);
	}
	return value;
}

/* The map changes several times while the guest boots. */
static void map_memory(struct model *model, const struct proxy_message *message, const int *fds,
		       size_t count)
{
	for (size_t i = 0; i < ARRAY_SIZE(model->memory); i++) {
		if (model->memory[i].size)
			munmap(model->memory[i].map, model->memory[i].size);
		model->memory[i].size = i < count ? message->body.map.size[i] : 0;
		if (i >= count)
			continue;
		model->memory[i].address = message->body.map.address[i];
		model->memory[i].map = mmap(NULL, model->memory[i].size, PROT_READ | PROT_WRITE,
					    MAP_SHARED, fds[i], message->body.map.offset[i]);
		if (model->memory[i].map == MAP_FAILED)
			err(1, "map the guest's memory");
	}
}

/* Returns how many descriptors came with the message, or -1 once QEMU has gone. */
static int receive(int socket, struct proxy_message *message, int fds[MAX_FDS])
{
	_Alignas(struct cmsghdr) char rights[CMSG_SPACE(MAX_FDS * sizeof(int))];
	struct iovec head = { message, offsetof(struct proxy_message, body) };
	struct msghdr header = {
		.msg_iov = &head,
		.msg_iovlen = 1,
		.msg_control = rights,
		.msg_controllen = sizeof(rights),
	};
	size_t size = 0;

	if (recvmsg(socket, &header, MSG_WAITALL) != (ssize_t)head.iov_len)
		return -1;
	if (message->size > sizeof(message->body))
		errx(1, "this QEMU speaks another proxy protocol");
	if (message->size &&
	    recv(socket, &message->body, message->size, MSG_WAITALL) != (ssize_t)message->size)
		return -1;
	if (header.msg_controllen) {
		size = ((struct cmsghdr *)rights)->cmsg_len - CMSG_LEN(0);
		memcpy(fds, CMSG_DATA((struct cmsghdr *)rights), size);
	}
	return (int)(size / sizeof(int));
}

bool bus_serve(struct adapter *adapter)
{
	struct proxy_message message = {}, reply = { .type = PROXY_REPLY, .size = sizeof(u64) };
	ssize_t reply_size = offsetof(struct proxy_message, body) + sizeof(u64);
	int fds[MAX_FDS] = {};
	int count = receive(adapter->socket, &message, fds);

	if (count < 0)
		return false;
	switch (message.type) {
	case PROXY_MEMORY_MAP:
		map_memory(adapter->model, &message, fds, count);
		break;
	case PROXY_CONFIG_WRITE:
		write_config(adapter, message.body.config.offset, message.body.config.value,
			     message.body.config.size);
		break;
	case PROXY_CONFIG_READ:
		reply.body.reply = read_config(adapter, message.body.config.offset,
					       message.body.config.size);
		break;
	case PROXY_BAR_WRITE:
	case PROXY_BAR_READ:
		reply.body.reply = access_bar(adapter, &message);
		break;
	}
	while (count)
		close(fds[--count]);
	return message.type == PROXY_MEMORY_MAP || message.type == PROXY_IRQ_FDS ||
	       write(adapter->socket, &reply, reply_size) == reply_size;
}
