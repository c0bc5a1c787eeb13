// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/number.h"
#include "kernel/sysfs.h"
#include "sys/textfile.h"

int sysfs_check_port(const struct device *device, uint32_t port)
{
	char path[PATH_MAX];
	int err;

	snprintf(path, sizeof(path), SYSFS_PORT, device->name, port);
	err = access(path, X_OK) ? -errno : 0;
	return err && !device_has_changed(device) ? err : 0;
}

bool sysfs_has_hw_counters(const struct device *device, uint32_t port)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), SYSFS_PORT "hw_counters", device->name, port);
	return !access(path, X_OK);
}

bool gid_is_assigned(const struct device *device, const uint8_t gid[GID_SIZE])
{
	return get_be(gid + 8, 8) || !strcmp(device->protocol, "roce") ||
	       !strcmp(device->protocol, "iw");
}

int sysfs_gid(const struct device *device, uint32_t port, size_t index, uint8_t gid[GID_SIZE])
{
	char text[64];
	int err = textfile_read(text, sizeof(text), SYSFS_PORT "gids/%zu", device->name, port,
				index);

	if (err)
		return err;
	if (inet_pton(AF_INET6, text, gid) != 1)
		return -EBADMSG;
	if (!gid_is_assigned(device, gid))
		memset(gid, 0, GID_SIZE);
	return 0;
}

int sysfs_pkey(const struct device *device, uint32_t port, size_t index, uint16_t *pkey)
{
	char text[16];
	const char *digits = text;
	uint64_t number = 0;
	int err = textfile_read(text, sizeof(text), SYSFS_PORT "pkeys/%zu", device->name, port,
				index);

	err = err ?: number_scan(&digits, 16, &number);
	*pkey = number;
	return err;
}

/* "100 Gb/sec (4X EDR)"; older kernels have no word for SDR. */
int sysfs_rate(const struct device *device, uint32_t port, struct port_rate *rate)
{
	char text[64], *rest;
	int err = textfile_read(text, sizeof(text), SYSFS_PORT "rate", device->name, port);

	rest = strchr(text, '(');
	if (err || !rest)
		return err ?: -EBADMSG;
	rate->megabits = (uint32_t)(strtod(text, NULL) * 1000);
	rate->lanes = strtoul(rest + 1, &rest, 10);
	rest = strchr(rest, ' ');
	snprintf(rate->speed, sizeof(rate->speed), "%.*s", rest ? (int)strcspn(rest + 1, ")") : 3,
		 rest ? rest + 1 : "SDR");
	return 0;
}
