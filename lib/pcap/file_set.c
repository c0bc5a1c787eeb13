// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "pcap/file_set.h"
#include "print/diag.h"
#include "print/timestamp.h"

#define STAMP_DIGITS 14
#define LEAST_NUMBER_DIGITS 5

/* A set has at most so many small files in the room of a full one. */
#define SHARES 100

/* STEM_NUMBER_STAMP.EXTENSION */
struct member {
	size_t stem_length;
	uint64_t number, stamp;
	const char *extension;
};

static bool is_packers(const char *suffix)
{
	return !fnmatch(".@(gz|xz|zst|bz2|lz4|zip)", suffix, FNM_EXTMATCH);
}

/* With a packer's suffix after it, if there is one. */
static const char *extension_of(const char *path)
{
	const char *name = basename(path), *dot = strrchr(name, '.');

	if (!dot || dot == name)
		return name + strlen(name);
	return (is_packers(dot) ? memrchr(name + 1, '.', dot - name - 1) : NULL) ?: dot;
}

/* Moves *@end back over "_DIGITS", and returns how many digits those are. */
static size_t scan_back(const char *path, const char **end, uint64_t *number)
{
	const char *digits = *end;
	size_t count;

	while (digits > path && isdigit((unsigned char)digits[-1]))
		digits--;
	if (digits == path || digits[-1] != '_')
		return 0;
	*number = strtoull(digits, NULL, 10);
	count = *end - digits;
	*end = digits - 1;
	return count;
}

static bool take_apart(const char *path, struct member *member)
{
	const char *end = extension_of(path);
	bool fits;

	*member = (struct member){ .extension = end };
	fits = scan_back(path, &end, &member->stamp) == STAMP_DIGITS &&
	       scan_back(path, &end, &member->number) >= LEAST_NUMBER_DIGITS;
	member->stem_length = end - path;
	return fits;
}

bool is_named_as_in_set(const char *path)
{
	struct member member;

	return take_apart(path, &member);
}

static bool is_member(const char *name, const char *set_name, bool may_be_packed)
{
	const char *extension = extension_of(set_name);
	size_t length = strlen(extension);
	struct member member;

	return take_apart(name, &member) && member.stem_length == (size_t)(extension - set_name) &&
	       !memcmp(name, set_name, member.stem_length) &&
	       !strncmp(member.extension, extension, length) &&
	       (!member.extension[length] ||
		(may_be_packed && is_packers(member.extension + length)));
}

void file_set_add(struct file_set *set, const char *path)
{
	*append(set->paths, set->count) = copy_of(path, strlen(path) + 1);
}

static int find(struct file_set *set, const char *path, bool with_packed)
{
	int folder_length = (int)(basename(path) - path);
	char found[PATH_MAX + NAME_MAX + 1];
	const struct dirent *entry;
	DIR *folder;

	snprintf(found, sizeof(found), "%.*s.", folder_length, path);
	folder = opendir(found);
	if (!folder)
		return -errno;
	while ((entry = readdir(folder))) {
		if (!is_member(entry->d_name, basename(path), with_packed))
			continue;
		snprintf(found, sizeof(found), "%.*s%s", folder_length, path, entry->d_name);
		file_set_add(set, found);
	}
	closedir(folder);
	file_set_sort(set);
	return 0;
}

int file_set_find(struct file_set *set, const char *path)
{
	return find(set, path, false);
}

int file_set_find_all(struct file_set *set, const char *path)
{
	return find(set, path, true);
}

bool file_set_skips(const char *path, const char *next_path)
{
	struct member one, next;

	return take_apart(path, &one) && take_apart(next_path, &next) &&
	       next.number > one.number + 1;
}

/* By time first, because dumpcap counts from 1 again in each run. */
static int by_age(const void *a, const void *b)
{
	struct member one, other;

	take_apart(*(char *const *)a, &one);
	take_apart(*(char *const *)b, &other);
	if (one.stamp != other.stamp)
		return one.stamp < other.stamp ? -1 : 1;
	return (one.number > other.number) - (one.number < other.number);
}

void file_set_sort(struct file_set *set)
{
	if (set->count)
		qsort(set->paths, set->count, sizeof(*set->paths), by_age);
}

void file_set_free(struct file_set *set)
{
	while (set->count)
		free(set->paths[--set->count]);
	free(set->paths);
	free(set->weights);
	*set = (struct file_set){ 0 };
}

/* No name goes back in time, even if the clock does, since the names give the order. */
const char *file_set_extend(struct file_set *set, const char *path, uint64_t time_ns)
{
	const char *extension = extension_of(path);
	char stamp[TIME_TEXT_SIZE], next[2 * PATH_MAX];
	uint64_t now = strtoull(time_text(stamp, "%Y%m%d%H%M%S", time_ns), NULL, 10);
	struct member last = { 0 };

	if (set->count)
		take_apart(set->paths[set->count - 1], &last);
	snprintf(next, sizeof(next), "%.*s_%0*" PRIu64 "_%0*" PRIu64 "%s", (int)(extension - path),
		 path, LEAST_NUMBER_DIGITS, last.number + 1, STAMP_DIGITS, MAX(now, last.stamp),
		 extension);
	file_set_add(set, next);
	return set->paths[set->count - 1];
}

/* In shares. Each run leaves a last file that is not full, which must not cost a full one its place. */
static uint64_t weight_of(const char *path, uint64_t most_bytes)
{
	uint64_t slack = MIN(ROTATION_LEAST_BYTES, most_bytes / 4);
	struct stat status;
	double share;

	if (stat(path, &status))
		return errno == ENOENT ? 1 : SHARES;
	share = (double)status.st_size * SHARES / (double)most_bytes;
	return status.st_size + slack > most_bytes && (uint64_t)status.st_size <= most_bytes ?
		       SHARES :
		       (uint64_t)share + 1;
}

int file_set_trim(struct file_set *set, struct rotation rotation, uint64_t bytes, uint64_t *room)
{
	uint64_t total = 0, all = rotation.files * SHARES;

	while (set->weighed < set->count - 1) {
		uint64_t weight = weight_of(set->paths[set->weighed], rotation.bytes);

		*append(set->weights, set->weighed) = weight;
	}
	for (size_t i = 0; i < set->weighed; i++)
		total += set->weights[i];
	for (;;) {
		uint64_t left = all - MIN(total, all);

		*room = left >= SHARES ? rotation.bytes : rotation.bytes / SHARES * left;
		if (*room >= bytes || !set->weighed)
			return 0;
		if (unlink(set->paths[0]) && errno != ENOENT)
			return fail("Cannot remove %s, the oldest file: %s.", set->paths[0],
				    strerror(errno));
		total -= set->weights[0];
		free(set->paths[0]);
		memmove(set->paths, set->paths + 1, --set->count * sizeof(*set->paths));
		memmove(set->weights, set->weights + 1, --set->weighed * sizeof(*set->weights));
	}
}
