// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/number.h"
#include "sys/process.h"
#include "sys/textfile.h"

#define FIRST_PID_NAMESPACE_INODE 0xeffffffc
#define KERNEL_THREAD_FLAG 0x00200000

void process_for_each(void (*visit)(uint32_t pid, void *context), void *context)
{
	DIR *proc = opendir("/proc");
	const struct dirent *entry;

	if (!proc)
		return;
	while ((entry = readdir(proc))) {
		const char *digits = entry->d_name;
		uint64_t pid;

		if (!number_scan(&digits, 10, &pid))
			visit(pid, context);
	}
	closedir(proc);
}

/* One that was mounted in another PID namespace gives our numbers to other processes. */
static bool is_our_proc(void)
{
	static int answer = -1;
	char self[16] = "";

	if (answer < 0)
		answer = readlink("/proc/self", self, sizeof(self) - 1) > 0 &&
			 strtol(self, NULL, 10) == getpid();
	return answer;
}

bool process_is_hidden(uint32_t pid)
{
	return pid <= INT32_MAX && !process_name(pid).is_known &&
	       (!kill((pid_t)pid, 0) || errno == EPERM);
}

struct process_name process_name(uint32_t pid)
{
	struct process_name name = { .is_known = true };

	if (!is_our_proc() || textfile_read(name.text, sizeof(name.text), "/proc/%u/comm", pid))
		return (struct process_name){ .text = "gone" };
	return name;
}

const char *process_name_cached(struct id_map *names, uint32_t pid)
{
	struct process_name *name = id_map_get(names, pid);

	if (!name) {
		name = zeroed(sizeof(*name));
		*name = process_name(pid);
		id_map_set(names, pid, name);
	}
	return name->is_known ? name->text : NULL;
}

uint32_t process_of_thread(uint32_t thread)
{
	static const char label[] = "\nTgid:\t";
	const char *digits;
	char status[512];
	uint64_t pid;

	textfile_read(status, sizeof(status), "/proc/%u/status", thread);
	digits = strstr(status, label);
	if (!digits)
		return thread;
	digits += strlen(label);
	return number_scan(&digits, 10, &pid) ? thread : pid;
}

/* Its flags are the seventh field after its name, which may hold anything. */
bool process_is_kernel_thread(uint32_t pid, const char *comm)
{
	char stat[512];
	const char *field;

	textfile_read(stat, sizeof(stat), "/proc/%u/stat", pid);
	field = strrchr(stat, ')');
	for (int i = 0; i < 7 && field; i++)
		field = strchr(field + 1, ' ');
	return field ? strtoul(field, NULL, 10) & KERNEL_THREAD_FLAG :
		       !strncmp(comm, "kworker/", strlen("kworker/"));
}

/* With cgroup v1 a process has many, and a batch system uses only some of them. */
const char *process_cgroup(uint32_t pid)
{
	static char lines[4 * PATH_MAX];
	const char *longest = NULL;
	char *rest = lines;

	textfile_read(lines, sizeof(lines), "/proc/%u/cgroup", pid);
	while (rest) {
		const char *path = strstr(strsep(&rest, "\n"), ":/");

		if (path && (!longest || strlen(path + 1) >= strlen(longest)))
			longest = path + 1;
	}
	return longest;
}

/* 0 for anything else. The name comes first, because looking at a file on a dead NFS mount would hang. */
static dev_t device_behind(int directory, const char *link, const char *name)
{
	char target[PATH_MAX];
	ssize_t length = readlinkat(directory, link, target, sizeof(target));
	struct stat status;

	return length > 0 && memmem(target, length, name, strlen(name)) &&
			       !fstatat(directory, link, &status, 0) && S_ISCHR(status.st_mode) ?
		       status.st_rdev :
		       0;
}

bool process_holds_device(uint32_t pid, const char *name,
			  bool (*test)(dev_t number, const void *context), const void *context)
{
	static const char *const folders[] = { "fd", "map_files" };
	bool holds = false;

	for (size_t i = 0; i < ARRAY_SIZE(folders) && !holds; i++) {
		char path[sizeof("/proc/4294967295/map_files")];
		const struct dirent *entry;
		DIR *links;

		snprintf(path, sizeof(path), "/proc/%u/%s", pid, folders[i]);
		links = opendir(path);
		if (!links)
			continue;
		while (!holds && (entry = readdir(links))) {
			dev_t number = device_behind(dirfd(links), entry->d_name, name);

			holds = number && test(number, context);
		}
		closedir(links);
	}
	return holds;
}

bool sees_every_process(void)
{
	struct stat status;

	return !stat("/proc/self/ns/pid", &status) && status.st_ino == FIRST_PID_NAMESPACE_INODE;
}

enum mapping_fault process_check_range(uint32_t pid, uint64_t *address, uint64_t length,
				       bool writes)
{
	enum mapping_fault fault = MAPPING_UNKNOWN;
	uint64_t end = *address + length;
	char path[sizeof("/proc/4294967295/maps")], *line = NULL, *rest;
	size_t size;
	FILE *maps;

	snprintf(path, sizeof(path), "/proc/%u/maps", pid);
	maps = fopen(path, "re");
	/* "FIRST-END rwxp ...", in ascending order. */
	while (maps && getline(&line, &size, maps) > 0) {
		uint64_t first = strtoull(line, &rest, 16), last = strtoull(rest + 1, &rest, 16);

		fault = MAPPING_ABSENT;
		if (last <= *address)
			continue;
		if (first > *address)
			break;
		fault = rest[1] != 'r'		 ? MAPPING_NO_ACCESS :
			writes && rest[2] != 'w' ? MAPPING_READ_ONLY :
						   MAPPING_IS_FINE;
		if (fault != MAPPING_IS_FINE || last >= end)
			break;
		*address = last;
		fault = MAPPING_ABSENT;
	}
	free(line);
	if (maps)
		fclose(maps);
	return fault;
}
