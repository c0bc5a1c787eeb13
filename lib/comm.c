// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "comm.h"
#include "diag.h"

struct process {
	uint32_t pid;
	bool found;
	struct process *next;
	char name[64];
};

static void *tree;

/* Most recently added first. A process's objects mostly come in a row. */
static struct process *processes;

static int compare_pids(const void *a, const void *b)
{
	const struct process *first = a, *second = b;

	return (first->pid > second->pid) - (first->pid < second->pid);
}

static bool read_name(struct process *process)
{
	char path[sizeof("/proc/4294967295/comm")];
	ssize_t length;
	int fd;

	snprintf(path, sizeof(path), "/proc/%u/comm", process->pid);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	length = read(fd, process->name, sizeof(process->name));
	close(fd);
	if (length <= 0)
		return false;

	/* Only the last newline is the kernel's; any other is part of the name. */
	process->name[length - 1] = '\0';
	return true;
}

static const struct process *find_process(uint32_t pid)
{
	const struct process key = { .pid = pid };
	struct process **known = tfind(&key, &tree, compare_pids);
	struct process *process;

	if (known)
		return *known;

	process = resize_array(NULL, 1, sizeof(*process));
	*process = (struct process){ .pid = pid, .next = processes };
	process->found = read_name(process);
	processes = process;
	/* If this fails, the name is merely read again. */
	tsearch(process, &tree, compare_pids);
	return process;
}

const char *comm_of(uint32_t pid)
{
	const struct process *process = processes;

	if (!process || process->pid != pid)
		process = find_process(pid);
	return process->found ? process->name : NULL;
}

void comm_forget(void)
{
	while (processes) {
		struct process *process = processes;

		processes = process->next;
		tdelete(process, &tree, compare_pids);
		free(process);
	}
}
