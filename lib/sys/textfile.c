// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/number.h"
#include "sys/textfile.h"

#define FORMAT_PATH(path, format)                              \
	do {                                                   \
		va_list values;                                \
                                                               \
		va_start(values, format);                      \
		vsnprintf(path, sizeof(path), format, values); \
		va_end(values);                                \
	} while (0)

static int read_text(char *text, size_t size, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), err;
	ssize_t length;

	text[0] = '\0';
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

int textfile_read(char *text, size_t size, const char *path_format, ...)
{
	char path[PATH_MAX];

	FORMAT_PATH(path, path_format);
	return read_text(text, size, path);
}

int textfile_number(uint64_t *number, const char *path_format, ...)
{
	char path[PATH_MAX], text[32];
	const char *digits = text;

	FORMAT_PATH(path, path_format);
	*number = 0;
	return read_text(text, sizeof(text), path) ?: number_scan(&digits, 10, number);
}

bool path_exists(const char *path_format, ...)
{
	char path[PATH_MAX];

	FORMAT_PATH(path, path_format);
	return !access(path, F_OK);
}

bool path_matches(const char *pattern_format, ...)
{
	char pattern[PATH_MAX];
	glob_t matches;
	bool has_any;

	FORMAT_PATH(pattern, pattern_format);
	has_any = !glob(pattern, GLOB_NOSORT, NULL, &matches);
	globfree(&matches);
	return has_any;
}

const char *path_target(char *name, size_t size, const char *path_format, ...)
{
	char path[PATH_MAX], real[PATH_MAX];

	FORMAT_PATH(path, path_format);
	snprintf(name, size, "%s", realpath(path, real) ? basename(real) : "");
	return name;
}
