// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "out/diag.h"
#include "sys/netns.h"
#include "sys/privilege.h"
#include "sys/process.h"

#define NETNS_DIRECTORY "/var/run/netns"
#define TRACING "/sys/kernel/tracing"

int netns_open(const char *word)
{
	bool is_number = *word && !word[strspn(word, "0123456789")];
	char path[PATH_MAX];
	int fd;

	snprintf(path, sizeof(path), "%s%s", strchr(word, '/') ? "" : NETNS_DIRECTORY "/", word);
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0 && is_number) {
		snprintf(path, sizeof(path), "/proc/%s/ns/net", word);
		fd = open(path, O_RDONLY | O_CLOEXEC);
	}
	if (fd < 0)
		return fail("Cannot open network namespace \"%s\": %s. Give a name from "
			    "'ip netns', a pid or a path.",
			    word, strerror(errno));
	return fd;
}

/* A sysfs shows the devices of the namespace that mounted it. Returns 0 or an errno. */
static int mount_own_sysfs(void)
{
	char path[sizeof("/proc/self/fd/2147483647")];
	int tracing, err = 0;

	if (unshare(CLONE_NEWNS) || mount("none", "/", NULL, MS_SLAVE | MS_REC, NULL))
		return errno;

	tracing = open(TRACING, O_PATH | O_CLOEXEC);
	/* EBUSY: the one that is there already belongs to this namespace. */
	if (mount("sysfs", "/sys", "sysfs", MS_RDONLY, NULL)) {
		err = errno == EBUSY ? 0 : errno;
	} else if (tracing >= 0) {
		/* Whatever needs it says so if this fails. */
		snprintf(path, sizeof(path), "/proc/self/fd/%d", tracing);
		mount(path, TRACING, NULL, MS_BIND | MS_REC, NULL);
	}
	if (tracing >= 0)
		close(tracing);
	return err;
}

int netns_enter(const char *word)
{
	int fd = netns_open(word), err;

	if (fd < 0)
		return -1;
	err = setns(fd, CLONE_NEWNET) ? errno : 0;
	close(fd);
	if (err == EINVAL)
		return fail("\"%s\" is not a network namespace.", word);

	err = err ?: mount_own_sysfs();
	if (err)
		return fail("Cannot enter network namespace \"%s\": %s.%s", word, strerror(err),
			    err == EPERM && !has_capability(CAP_SYS_ADMIN) ?
				    " This takes CAP_SYS_ADMIN; run it as root." :
				    "");
	return 0;
}

struct namespace_search {
	struct word_list *list;
	ino_t *seen;
	size_t count;
};

static bool is_new(struct namespace_search *search, int directory, const char *path)
{
	struct stat status;

	if (fstatat(directory, path, &status, 0) || !S_ISREG(status.st_mode))
		return false;
	for (size_t i = 0; i < search->count; i++)
		if (search->seen[i] == status.st_ino)
			return false;
	*append(search->seen, search->count) = status.st_ino;
	return true;
}

static void note_process(uint32_t pid, void *context)
{
	struct namespace_search *search = context;
	char text[128];

	snprintf(text, sizeof(text), "/proc/%u/ns/net", pid);
	if (!is_new(search, AT_FDCWD, text))
		return;
	snprintf(text, sizeof(text), "that of pid %u (%s)", pid, process_name(pid).text);
	word_list_add(search->list, text);
}

void netns_list_others(struct word_list *list)
{
	struct namespace_search search = { .list = list };
	DIR *named = opendir(NETNS_DIRECTORY);
	const struct dirent *entry;

	if (!is_new(&search, AT_FDCWD, "/proc/1/ns/net"))
		is_new(&search, AT_FDCWD, "/proc/self/ns/net");
	while (named && (entry = readdir(named)))
		if (is_new(&search, dirfd(named), entry->d_name))
			word_list_add(list, entry->d_name);
	if (named)
		closedir(named);
	process_for_each(note_process, &search);
	free(search.seen);
}
