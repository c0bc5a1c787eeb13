// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cmd/snoop/file/format.h"
#include "cmd/snoop/file/writer.h"
#include "mad/frame.h"
#include "out/diag.h"
#include "pcap/reader.h"
#include "sys/loop.h"

struct written_link {
	char device[sizeof(((struct mad_record *)0)->device_name)];
	uint32_t port, twin;
};

int writer_open(struct writer *writer, const char *path, bool keeps_old)
{
	writer->file = pcapng_create(path, keeps_old, FORMAT_APPLICATION);
	if (!writer->file)
		return -1;
	pcapng_add_interface(writer->file, LINKTYPE_ERF, "any");
	if (!pcapng_flush(writer->file))
		return 0;
	writer_close(writer, false);
	return -1;
}

/* Returns 0 if there are too many. */
static uint32_t interface_of(struct writer *writer, const struct mad_record *record)
{
	char name[sizeof(record->device_name) + sizeof("/4294967295")];
	struct written_link *link;

	for (size_t i = writer->link_count; i--;)
		if (writer->links[i].port == record->origin.port &&
		    writer->links[i].twin == record->twin &&
		    !strcmp(writer->links[i].device, record->device_name))
			return i + 1;
	if (writer->link_count + 1 == CAPTURE_MAX_INTERFACES)
		return 0;

	link = append(writer->links, writer->link_count);
	memcpy(link->device, record->device_name, sizeof(link->device));
	link->port = record->origin.port;
	link->twin = record->twin;
	snprintf(name, sizeof(name), "%s%s%.0u", link->device, link->port ? "/" : "", link->port);
	pcapng_add_interface(writer->file, LINKTYPE_ERF, name);
	return writer->link_count;
}

/* What a frame cannot say. Returns the length, 0 for most. */
static size_t write_comment(char comment[COMMENT_SIZE], const struct mad_record *record)
{
	char *end = stpcpy(comment, COMMENT_PREFIX);
	const char *empty = end;

	if (record->origin.event == MAD_EVENT_TIMEOUT)
		end = stpcpy(end, COMMENT_TIMEOUT);
	if (record->origin.event == MAD_EVENT_SEND_ERROR)
		end += sprintf(end, COMMENT_SEND_ERROR "%d", record->error);
	if (record->source.has_lid && record->source.lid > UINT16_MAX)
		end += sprintf(end, COMMENT_WIDE_SLID "%u", record->source.lid);
	if (record->destination.has_lid && record->destination.lid > UINT16_MAX)
		end += sprintf(end, COMMENT_WIDE_DLID "%u", record->destination.lid);
	return end == empty ? 0 : end - comment;
}

int writer_add(struct writer *writer, const struct mad_record *record)
{
	static const enum packet_direction directions[] = {
		[MAD_TX] = PACKET_OUTBOUND,
		[MAD_RX] = PACKET_INBOUND,
		[MAD_PASSING] = PACKET_UNDIRECTED,
	};
	uint8_t frame[FRAME_MAX_SIZE];
	char comment[COMMENT_SIZE];
	const struct packet packet = {
		.interface = interface_of(writer, record),
		.time_ns = record->time_ns,
		.direction = directions[record->origin.direction],
		.data = frame,
		.length = frame_build(frame, record),
		.comment = comment,
		.comment_length = write_comment(comment, record),
	};

	if (!packet.interface)
		return fail("A capture file holds at most %d links.", CAPTURE_MAX_INTERFACES - 1);
	pcapng_add_packet(writer->file, &packet);
	return pcapng_has_failed(writer->file) ? -1 : 0;
}

/* Drops are written as they happen, so that a capture that is killed has them too. */
int writer_flush(struct writer *writer, uint64_t drops_so_far)
{
	if (drops_so_far != writer->drops)
		pcapng_add_drops(writer->file, clock_ns(CLOCK_REALTIME), drops_so_far);
	writer->drops = drops_so_far;
	return pcapng_flush(writer->file);
}

int writer_close(struct writer *writer, bool is_whole)
{
	int result = pcapng_close(writer->file, is_whole);

	free(writer->links);
	*writer = (struct writer){ 0 };
	return result;
}
