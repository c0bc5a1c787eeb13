// SPDX-License-Identifier: GPL-2.0-only
#include <search.h>
#include <stdlib.h>

#include "sys/process_names.h"
#include "out/diag.h"
#include "sys/textfile.h"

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

static const struct process *find_process(uint32_t pid)
{
	const struct process key = { .pid = pid };
	struct process **known = tfind(&key, &tree, compare_pids);
	struct process *process;

	if (known)
		return *known;

	process = resize_array(NULL, 1, sizeof(*process));
	*process = (struct process){ .pid = pid, .next = processes };
	process->found = !textfile_read(process->name, sizeof(process->name), "/proc/%u/comm", pid);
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
