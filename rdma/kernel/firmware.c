// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/bytes.h"
#include "kernel/firmware.h"
#include "kernel/pci.h"

/* The whole replies, in bytes, as the driver itself asks for them. */
#define QP_REPLY_SIZE "272"
#define DCT_REPLY_SIZE "128"

int firmware_open(struct firmware *firmware, const struct device *device)
{
	static const char *const names[FIRMWARE_FILES] = { "in", "out_len", "run", "out" };
	struct pci_place place;
	int err = pci_place_read(&place, device);

	for (enum firmware_file file = 0; file < FIRMWARE_FILES; file++) {
		char path[sizeof(FIRMWARE_FOLDER) + BUS_NAME_SIZE + 16];

		snprintf(path, sizeof(path), FIRMWARE_FOLDER "/%s/cmd/%s", place.bus_name,
			 names[file]);
		firmware->files[file] =
			err ? -1 :
			      open(path, (file == FIRMWARE_OUT ? O_RDONLY : O_WRONLY) | O_CLOEXEC);
		if (!err && firmware->files[file] < 0)
			err = -errno;
	}
	return err;
}

void firmware_close(struct firmware *firmware)
{
	for (enum firmware_file file = 0; file < FIRMWARE_FILES; file++)
		if (firmware->files[file] >= 0)
			close(firmware->files[file]);
}

static int run(const int *files, const uint8_t *command, const char *reply_size, uint8_t *reply)
{
	int err = 0;

	if (pwrite(files[FIRMWARE_IN], command, DEVX_HEADER_SIZE, 0) < 0 ||
	    pwrite(files[FIRMWARE_OUT_LENGTH], reply_size, strlen(reply_size), 0) < 0)
		return -errno;
	if (pwrite(files[FIRMWARE_RUN], "go", 2, 0) < 0)
		err = -errno;
	if (pread(files[FIRMWARE_OUT], reply, DEVX_COMMAND_SIZE, 0) < 0)
		return -errno;
	return reply[DEVX_STATUS] == DEVX_STATUS_BAD_RESOURCE ? -ENOENT : err;
}

/* In the owner's name, a QP that has just gone is neither logged nor taken for its successor. */
int firmware_query(const struct firmware *firmware, uint16_t user, uint32_t number, bool is_dct,
		   struct devx_context *context)
{
	uint8_t command[DEVX_HEADER_SIZE] = { 0 }, reply[DEVX_COMMAND_SIZE] = { 0 };
	int err;

	put_be(command, 2, is_dct ? DEVX_QUERY_DCT : DEVX_QUERY_QP);
	put_be(command + DEVX_USER, 2, user);
	put_be(command + DEVX_NUMBER, 3, number);
	/* The driver has one pair of buffers for all who use these files, and no lock. */
	if (flock(firmware->files[FIRMWARE_RUN], LOCK_EX))
		return -errno;
	err = run(firmware->files, command, is_dct ? DCT_REPLY_SIZE : QP_REPLY_SIZE, reply);
	flock(firmware->files[FIRMWARE_RUN], LOCK_UN);
	if (!err)
		*context = is_dct ? devx_dct_context(reply) : devx_qp_context(reply);
	return err;
}
