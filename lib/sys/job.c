// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>

#include "base/comma_list.h"
#include "sys/job.h"
#include "sys/process.h"

#define HEX "+([0-9a-f])"
#define CONTAINER "container"
/* As docker, podman and crictl print them. */
#define SHORT_ID 12
#define WHOLE_ID 64

/*
 * A job is one folder of the path. Slurm can run in a pod, and a pod has containers, so
 * the first row that fits any folder decides.
 */
static const struct {
	const char *kind;
	const char *parents, *folder; /* patterns */
	const char *before;	      /* the ID follows the last of these */
	size_t least, most;
} kinds[] = {
	{ "slurm", "*slurm*", "job_+([0-9])", "_", 1, 20 },
	{ "slurm", "*slurmstepd.scope", "s+([0-9A-Z])", "/", 14, 14 },
	{ "pod", "*kubepods*", "?(*-)pod+([0-9a-f_-])?(.slice)", "pod", 32, 36 },
	{ CONTAINER, "*", "?(*-)" HEX "?(.scope)", "-", WHOLE_ID, SHORT_ID },
	{ CONTAINER, "*", "lxc.payload.*", "lxc.payload.", 1, 48 },
};

static const char *id_in(const char *folder, const char *before)
{
	for (const char *found; (found = strstr(folder, before));)
		folder = found + strlen(before);
	return folder;
}

/* From the end, since a cluster's nodes can be containers themselves. */
static bool find_kind(char name[JOB_NAME_SIZE], const char *path, size_t row)
{
	char parents[PATH_MAX], *slash;

	snprintf(parents, sizeof(parents), "%s", path);
	while ((slash = strrchr(parents, '/'))) {
		const char *id = id_in(slash + 1, kinds[row].before);
		size_t length = strcspn(id, ".");

		*slash = '\0';
		if (length < kinds[row].least || fnmatch(kinds[row].parents, parents, 0) ||
		    fnmatch(kinds[row].folder, slash + 1, FNM_EXTMATCH))
			continue;
		snprintf(name, JOB_NAME_SIZE, "%s:%.*s", kinds[row].kind,
			 (int)MIN(length, kinds[row].most), id);
		/* systemd's slices spell a UID's dashes so. */
		for (char *dash = name; !strncmp(name, "pod:", 4) && (dash = strchr(dash, '_'));)
			*dash = '-';
		return true;
	}
	return false;
}

const char *job_of_cgroup(char name[JOB_NAME_SIZE], const char *path)
{
	*name = '\0';
	for (size_t row = 0; row < ARRAY_SIZE(kinds); row++)
		if (find_kind(name, path, row))
			return name;
	return NULL;
}

const char *job_of_process(char name[JOB_NAME_SIZE], uint32_t pid)
{
	return job_of_cgroup(name, (pid ? process_cgroup(pid) : NULL) ?: "");
}

static bool is_named(const char *job, const char *text, size_t length)
{
	const char *name = memchr(text, ':', length) ? job : strchr(job, ':') + 1;

	if (!strncmp(job, CONTAINER, strlen(CONTAINER)) && length >= WHOLE_ID)
		length -= WHOLE_ID - SHORT_ID;
	return !strncmp(name, text, length) && !name[length];
}

bool job_is_listed(const char *list, const char *job)
{
	for_each_item(item, list)
		if (job && *job && is_named(job, item.text, item.length))
			return true;
	return false;
}
