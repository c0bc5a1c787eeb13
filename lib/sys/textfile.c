// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "sys/textfile.h"

int textfile_read(char *text, size_t size, const char *path_format, ...)
{
	char path[PATH_MAX];
	va_list values;
	ssize_t length;
	int fd, err;

	va_start(values, path_format);
	vsnprintf(path, sizeof(path), path_format, values);
	va_end(values);

	text[0] = '\0';
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	length = read(fd, text, size - 1);
	err = -errno;
	close(fd);
	if (length < 0)
		return err;
	text[length - (length && text[length - 1] == '\n')] = '\0';
	return 0;
}
