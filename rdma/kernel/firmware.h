/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Asking mlx5's firmware about a QP that the kernel does not list, through the
 * files that mlx5_core offers root in debugfs. Only queries are ever sent.
 */
#ifndef KERNEL_FIRMWARE_H
#define KERNEL_FIRMWARE_H

#include "kernel/devx.h"

#define FIRMWARE_FOLDER "/sys/kernel/debug/mlx5"

enum firmware_file {
	FIRMWARE_IN,
	FIRMWARE_OUT_LENGTH,
	FIRMWARE_RUN,
	FIRMWARE_OUT,
	FIRMWARE_FILES
};

struct firmware {
	int files[FIRMWARE_FILES];
};

/* Both return 0 or a negative errno. Close it even if opening fails. */
int firmware_open(struct firmware *firmware, const struct device *device);
void firmware_close(struct firmware *firmware);

/* @user is the ID under which firmware knows the owner. -ENOENT if it has no such QP. */
int firmware_query(const struct firmware *firmware, uint16_t user, uint32_t number, bool is_dct,
		   struct devx_context *context);

#endif
