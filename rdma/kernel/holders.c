// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <stdio.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "kernel/holders.h"
#include "sys/process.h"

struct holder_search {
	const struct verbs_node *node; /* NULL for any that the kernel has withdrawn */
	struct word_list *holders;
};

static bool is_wanted(dev_t number, const void *context)
{
	const struct verbs_node *node = context;
	char path[64];

	if (node)
		return number == node->number;
	snprintf(path, sizeof(path), "/sys/dev/char/%u:%u", major(number), minor(number));
	return access(path, F_OK);
}

bool process_holds_node(uint32_t pid, const struct verbs_node *node)
{
	return process_holds_device(pid, "uverbs", is_wanted, node);
}

static void note_if_holder(uint32_t pid, void *context)
{
	struct holder_search *search = context;
	char text[128];

	if (!process_holds_node(pid, search->node))
		return;
	snprintf(text, sizeof(text), "pid %u (%s)", pid, process_name(pid).text);
	word_list_add(search->holders, text);
}

void holders_of_node(const struct verbs_node *node, struct word_list *holders)
{
	process_for_each(note_if_holder, &(struct holder_search){ node, holders });
}

void leaving_devices_each(struct kernel *kernel,
			  void (*visit)(const char *name, const struct word_list *holders,
					void *context),
			  void *context)
{
	DIR *folder = opendir("/sys/class/infiniband");
	const struct dirent *entry;

	while (folder && (entry = readdir(folder))) {
		struct word_list holders = { 0 };

		if (entry->d_type != DT_LNK ||
		    devices_find(kernel, entry->d_name, strlen(entry->d_name)))
			continue;
		holders_of_node(NULL, &holders);
		visit(entry->d_name, &holders, context);
	}
	if (folder)
		closedir(folder);
}
