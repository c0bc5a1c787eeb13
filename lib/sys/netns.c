// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "sys/netns.h"
#include "sys/process.h"

#define NETNS_DIRECTORY "/var/run/netns"
#define OWN_NAMESPACE "/proc/self/ns/net"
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
	return fd < 0 ? -errno : fd;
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

int netns_enter(int fd)
{
	int err = setns(fd, CLONE_NEWNET) ? errno : mount_own_sysfs();

	close(fd);
	return -err;
}

/* No other namespace has this setting. */
bool netns_is_first(void)
{
	return !access("/proc/sys/net/core/netdev_max_backlog", F_OK);
}

struct netns_call {
	const char *path;
	void (*run)(void *context);
	void *context;
	int err;
};

static void *call_in_netns(void *argument)
{
	struct netns_call *call = argument;
	int fd = open(call->path, O_RDONLY | O_CLOEXEC);

	call->err = fd < 0 ? -errno : netns_enter(fd);
	if (!call->err)
		call->run(call->context);
	return NULL;
}

/* Namespaces belong to a thread, and leaving a mount namespace would lose the working folder. */
int netns_run_in(const struct netns *netns, void (*run)(void *context), void *context)
{
	struct netns_call call = { netns->path, run, context, 0 };
	pthread_t thread;
	int err = pthread_create(&thread, NULL, call_in_netns, &call) ?: pthread_join(thread, NULL);

	return -err ?: call.err;
}

struct namespace_search {
	netns_visitor *visit;
	void *context;
	ino_t *seen;
	size_t count;
};

/* 0 if it is none, or has been seen. */
static ino_t new_namespace(struct namespace_search *search, const char *path)
{
	struct stat status;

	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return 0;
	for (size_t i = 0; i < search->count; i++)
		if (search->seen[i] == status.st_ino)
			return 0;
	return *append(search->seen, search->count) = status.st_ino;
}

static void visit_process(uint32_t pid, void *context)
{
	struct namespace_search *search = context;
	struct netns netns = { .pid = pid };
	ino_t inode;

	snprintf(netns.path, sizeof(netns.path), "/proc/%u/ns/net", pid);
	inode = new_namespace(search, netns.path);
	snprintf(netns.name, sizeof(netns.name), "net:[%ju]", (uintmax_t)inode);
	if (inode)
		search->visit(&netns, search->context);
}

static void for_each_but(const char *excepted, netns_visitor *visit, void *context)
{
	struct namespace_search search = { .visit = visit, .context = context };
	DIR *named = opendir(NETNS_DIRECTORY);
	const struct dirent *entry;

	if (!new_namespace(&search, excepted))
		new_namespace(&search, OWN_NAMESPACE);
	while (named && (entry = readdir(named))) {
		struct netns netns = { 0 };

		snprintf(netns.name, sizeof(netns.name), "%s", entry->d_name);
		snprintf(netns.path, sizeof(netns.path), NETNS_DIRECTORY "/%s", entry->d_name);
		if (new_namespace(&search, netns.path))
			visit(&netns, context);
	}
	if (named)
		closedir(named);
	process_for_each(visit_process, &search);
	free(search.seen);
}

void netns_for_each_other(netns_visitor *visit, void *context)
{
	for_each_but(OWN_NAMESPACE, visit, context);
}

static ino_t inode_of(const char *path)
{
	struct stat status;

	return stat(path, &status) ? 0 : status.st_ino;
}

ino_t netns_of_process(uint32_t pid)
{
	char path[sizeof("/proc/4294967295/ns/net")];

	snprintf(path, sizeof(path), "/proc/%u/ns/net", pid);
	return inode_of(pid ? path : OWN_NAMESPACE);
}

struct wanted_netns {
	ino_t inode;
	int fd;
};

/* A descriptor keeps it, though its process exits. */
static void open_if_wanted(const struct netns *netns, void *context)
{
	struct wanted_netns *wanted = context;

	if (wanted->fd < 0 && inode_of(netns->path) == wanted->inode)
		wanted->fd = open(netns->path, O_RDONLY | O_CLOEXEC);
}

int netns_run_in_inode(ino_t inode, uint32_t pid, void (*run)(void *context), void *context)
{
	struct wanted_netns wanted = { inode, -1 };
	struct netns netns = { .pid = pid };
	int err;

	snprintf(netns.path, sizeof(netns.path), "/proc/%u/ns/net", pid);
	open_if_wanted(&netns, &wanted);
	if (wanted.fd < 0)
		netns_for_each_other(open_if_wanted, &wanted);
	if (wanted.fd < 0)
		return -ENOENT;
	snprintf(netns.path, sizeof(netns.path), "/proc/self/fd/%d", wanted.fd);
	err = netns_run_in(&netns, run, context);
	close(wanted.fd);
	return err;
}

static void add_to_list(const struct netns *netns, void *list)
{
	char text[128];

	if (netns->pid)
		snprintf(text, sizeof(text), "that of pid %u (%s)", netns->pid,
			 process_name(netns->pid).text);
	word_list_add(list, netns->pid ? text : netns->name);
}

void netns_list_others(struct word_list *list)
{
	for_each_but("/proc/1/ns/net", add_to_list, list);
}
