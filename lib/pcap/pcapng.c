// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "pcap/destination.h"
#include "pcap/pcapng.h"
#include "print/diag.h"
#include "print/output.h"
#include "sys/loop.h"

#define FLUSH_AT 65536
#define LARGEST_BLOCK 8192
#define NANOSECONDS 9

struct pcapng_writer {
	struct destination to;
	bool has_failed;
	off_t written;
	size_t used, block_start;
	size_t statistics_size; /* of the last block, if it is of that type */
	uint64_t statistics_start_ns;
	uint8_t buffer[FLUSH_AT + LARGEST_BLOCK];
};

static void add_number(struct pcapng_writer *writer, size_t size, uint64_t number)
{
	put_le(writer->buffer + writer->used, size, number);
	writer->used += size;
}

static void add_padded(struct pcapng_writer *writer, const void *bytes, size_t length)
{
	memcpy(writer->buffer + writer->used, bytes, length);
	writer->used += length;
	add_number(writer, -length % 4, 0);
}

static void add_option(struct pcapng_writer *writer, enum pcapng_option option, const void *bytes,
		       size_t length)
{
	add_number(writer, 2, option);
	add_number(writer, 2, length);
	add_padded(writer, bytes, length);
}

static void add_number_option(struct pcapng_writer *writer, enum pcapng_option option, size_t size,
			      uint64_t number)
{
	uint8_t bytes[sizeof(number)];

	put_le(bytes, size, number);
	add_option(writer, option, bytes, size);
}

static void add_interface_and_time(struct pcapng_writer *writer, uint32_t interface, uint64_t ns)
{
	add_number(writer, 4, interface);
	add_number(writer, 4, ns >> 32);
	add_number(writer, 4, ns);
}

static void begin_block(struct pcapng_writer *writer, enum pcapng_block type)
{
	writer->block_start = writer->used;
	writer->statistics_size = 0;
	add_number(writer, 4, type);
	add_number(writer, 4, 0);
}

static void end_block(struct pcapng_writer *writer)
{
	size_t length;

	add_number(writer, 4, PCAPNG_END_OF_OPTIONS);
	length = writer->used + 4 - writer->block_start;
	add_number(writer, 4, length);
	put_le(writer->buffer + writer->block_start + 4, 4, length);
	if (writer->used >= FLUSH_AT)
		pcapng_flush(writer);
}

static int give_up(struct pcapng_writer *writer, size_t done)
{
	size_t whole = 0;

	notice("Cannot write to %s: %s.", writer->to.path, write_error_text(errno));
	while (whole < done && whole + get_le(writer->buffer + whole + 4, 4) <= done)
		whole += get_le(writer->buffer + whole + 4, 4);
	/* A pipe or a device refuses this, and has nothing to repair. */
	if (whole < done && ftruncate(writer->to.fd, writer->written + (off_t)whole) &&
	    errno != EINVAL)
		notice("Its last block is cut short.");
	return -1;
}

static int write_buffer(struct pcapng_writer *writer)
{
	size_t done;

	if (writer->to.fd < 0) {
		out_bytes((const char *)writer->buffer, writer->used);
		return out_flush() ? -1 : 0;
	}
	done = write_all(writer->to.fd, writer->buffer, writer->used);
	if (done < writer->used)
		return give_up(writer, done);
	writer->written += (off_t)writer->used;
	return 0;
}

int pcapng_flush(struct pcapng_writer *writer)
{
	writer->has_failed = writer->has_failed || write_buffer(writer) ||
			     destination_check(&writer->to);
	writer->used = 0;
	return writer->has_failed ? -1 : 0;
}

uint64_t pcapng_size(const struct pcapng_writer *writer)
{
	return writer->written + writer->used;
}

bool pcapng_has_failed(const struct pcapng_writer *writer)
{
	return writer->has_failed;
}

struct pcapng_writer *pcapng_create(const char *path, bool keeps_old, const char *application)
{
	struct pcapng_writer *writer = zeroed(sizeof(*writer));

	if (destination_open(&writer->to, path, keeps_old)) {
		free(writer);
		return NULL;
	}
	/* A reader that goes away is a failed write, not a silent end. */
	signal(SIGPIPE, SIG_IGN);

	begin_block(writer, PCAPNG_SECTION);
	add_number(writer, 4, PCAPNG_BYTE_ORDER_MAGIC);
	add_number(writer, 2, 1); /* version 1.0 */
	add_number(writer, 2, 0);
	add_number(writer, 8, UINT64_MAX); /* the length is not known */
	add_option(writer, PCAPNG_SECTION_APPLICATION, application, strlen(application));
	end_block(writer);
	return writer;
}

void pcapng_add_interface(struct pcapng_writer *writer, unsigned int link_type, const char *name)
{
	begin_block(writer, PCAPNG_INTERFACE);
	add_number(writer, 4, link_type);
	add_number(writer, 4, 0); /* packets are not cut */
	add_option(writer, PCAPNG_INTERFACE_NAME, name, strlen(name));
	add_number_option(writer, PCAPNG_INTERFACE_RESOLUTION, 1, NANOSECONDS);
	end_block(writer);
}

void pcapng_add_packet(struct pcapng_writer *writer, const struct packet *packet)
{
	begin_block(writer, PCAPNG_PACKET);
	add_interface_and_time(writer, packet->interface, packet->time_ns);
	add_number(writer, 4, packet->length);
	add_number(writer, 4, packet->length);
	add_padded(writer, packet->data, packet->length);
	add_number_option(writer, PCAPNG_PACKET_FLAGS, 4, packet->direction);
	if (packet->comment_length)
		add_option(writer, PCAPNG_COMMENT, packet->comment, packet->comment_length);
	end_block(writer);
}

static void add_time_option(struct pcapng_writer *writer, enum pcapng_option option, uint64_t ns)
{
	add_number_option(writer, option, 8, ns >> 32 | ns << 32);
}

static void take_back(struct pcapng_writer *writer, size_t size)
{
	if (writer->used >= size)
		writer->used -= size;
	else if (writer->to.has_name && lseek(writer->to.fd, -(off_t)size, SEEK_CUR) >= 0)
		writer->written -= (off_t)size;
}

void pcapng_add_statistics(struct pcapng_writer *writer, struct time_span recorded,
			   uint64_t drops_so_far)
{
	if (recorded.first_ns == writer->statistics_start_ns)
		take_back(writer, writer->statistics_size);
	writer->statistics_start_ns = recorded.first_ns;
	begin_block(writer, PCAPNG_STATISTICS);
	add_interface_and_time(writer, 0, recorded.last_ns);
	if (recorded.first_ns) {
		add_time_option(writer, PCAPNG_STATISTICS_START, recorded.first_ns);
		add_time_option(writer, PCAPNG_STATISTICS_END, recorded.last_ns);
	}
	add_number_option(writer, PCAPNG_STATISTICS_SYSTEM_DROPS, 8, drops_so_far);
	/* With its end of options and its second length. */
	writer->statistics_size = writer->used - writer->block_start + 8;
	end_block(writer);
}

int pcapng_close(struct pcapng_writer *writer, bool is_whole)
{
	int result = pcapng_flush(writer);

	result |= destination_close(&writer->to, is_whole && !result);
	free(writer);
	return result;
}
