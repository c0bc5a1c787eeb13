// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/bytes.h"
#include "sys/module.h"
#include "sys/textfile.h"

ino_t module_instance(const char *module)
{
	struct stat status;
	char path[64];

	snprintf(path, sizeof(path), "/sys/module/%s", module);
	return stat(path, &status) ? 0 : status.st_ino;
}

bool module_is_built_in(const char *module)
{
	char state[16];

	return textfile_read(state, sizeof(state), "/sys/module/%s/initstate", module);
}

bool module_is_out_of_tree(const char *module)
{
	char taint[32];

	textfile_read(taint, sizeof(taint), "/sys/module/%s/taint", module);
	return strchr(taint, 'O');
}

uint32_t module_build(const char *module)
{
	uint8_t note[64];
	char path[96];
	size_t size = 0;
	FILE *file;

	snprintf(path, sizeof(path), "/sys/module/%s/notes/.note.gnu.build-id", module);
	file = fopen(path, "re");
	if (file) {
		size = fread(note, 1, sizeof(note), file);
		fclose(file);
	}
	return size < 4 ? 0 : get_be(note + size - 4, 4);
}
