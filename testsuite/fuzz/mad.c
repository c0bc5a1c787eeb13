// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decoding, pairing, reassembly, top and the summary. The input is a byte that
 * chooses the options and then MADs, each behind a byte of circumstances.
 */
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "mad/frame.h"
#include "cmd/snoop/writer.h"

#define SHORT 0x40
#define LONG 0x80

static struct mad_address address_of(uint8_t circumstances, uint8_t host)
{
	return (struct mad_address){
		.lid = host,
		.has_lid = !(circumstances & 0x10),
		.gid = { [15] = host },
		.has_gid = circumstances & 0x20,
	};
}

static size_t write_record(struct writer *writer, const uint8_t *data, size_t size,
			   uint64_t time_ns)
{
	uint8_t circumstances = data[0], sender = circumstances & 1;
	size_t length = circumstances & SHORT ? data[size - 1] :
			circumstances & LONG  ? MAD_MAX_SIZE :
						MAD_SIZE;
	union record_buffer buffer;

	buffer.record = (struct mad_record){
		.time_ns = time_ns,
		.origin = { .port = 1,
			    .qp = 1,
			    .direction = circumstances & 2 ? MAD_PASSING : sender,
			    .event = (circumstances >> 2 & 3) % 3 },
		.remote_qpn = 1,
		.length = MIN(length, size - 1),
		.source = address_of(circumstances, 1 + sender),
		.destination = address_of(circumstances, 2 - sender),
		.process = { circumstances & 0x11, "a b" },
		.device_name = "a",
	};
	memcpy(buffer.record.data, data + 1, buffer.record.length);
	if (writer_add(writer, &buffer.record))
		abort();
	return 1 + buffer.record.length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct writer writer = { 0 };
	int status;

	if (!size)
		return 0;
	if (writer_open(&writer, SCRATCH_FILE, false, (struct rotation){ 0 }))
		abort();
	for (size_t at = 1; at < size;)
		at += write_record(&writer, data + at, size - at, NS_PER_SECOND + at * at * 1000);
	if (writer_flush(&writer, 0) || writer_close(&writer, true))
		abort();

	free(run_line(&status, "%s snoop mad summary read " SCRATCH_FILE, some_options(data[0])));
	if (status)
		abort();
	free(run_line(&status, "-v %s snoop mad top interval 0.1 summary read " SCRATCH_FILE,
		      some_options(data[0])));
	if (status)
		abort();
	return 0;
}
