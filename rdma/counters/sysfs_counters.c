// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "counters/sysfs_counters.h"
#include "kernel/netdev.h"
#include "kernel/netns_mode.h"
#include "kernel/port.h"
#include "kernel/verbs.h"
#include "print/diag.h"
#include "sys/netns.h"
#include "sys/textfile.h"

struct reading {
	struct counter_set *set;
	const struct device *device;
	const struct selection *selection;
	struct read_errors *read_errors;
};

static const char *folder_of(char path[PATH_MAX], const struct counter_set *set,
			     enum counter_origin origin)
{
	if (origin == FROM_DEVICE_HW_COUNTERS)
		snprintf(path, PATH_MAX, SYSFS_DEVICE "hw_counters", set->device_name);
	else
		snprintf(path, PATH_MAX, SYSFS_PORT "%s", set->device_name, set->port,
			 origin == FROM_HW_COUNTERS ? "hw_counters" : "counters");
	return path;
}

static int is_counter(const struct dirent *entry)
{
	return entry->d_name[0] != '.' && strcmp(entry->d_name, "lifespan") != 0;
}

/* Where the driver has a counter of the same name, that one stands. */
static int list_folder(const struct reading *reading, enum counter_origin origin)
{
	struct dirent **files;
	char path[PATH_MAX];
	int count = scandir(folder_of(path, reading->set, origin), &files, is_counter, alphasort);

	if (count < 0)
		return -errno;
	for (int i = 0; i < count; i++) {
		if (!counter_set_find(reading->set, files[i]->d_name)) {
			struct counter *counter = counter_set_add(reading->set, files[i]->d_name);

			counter->origin = origin;
			counter->is_wanted = selection_needs(reading->selection, counter);
		}
		free(files[i]);
	}
	free(files);
	return 0;
}

/* In switchdev mode mlx5 has a port for each, and answers for all with the function's own counts. */
static bool is_representor(const struct reading *reading)
{
	const struct counter_set *set = reading->set;
	struct port port;
	bool is_one;

	if (set->port == 1)
		return false;
	if (set->count && !fnmatch(REPRESENTOR_PREFIX "*", set->counters[0].name, 0))
		return true;
	is_one = !port_read(&port, reading->device, set->port, 0, NULL) &&
		 netdev_is_representor(port_netdev(&port) ?: "");
	port_free(&port);
	return is_one;
}

/* In shared mode sysfs shows another namespace a copy of the device, without its counters. */
static bool has_hidden_counters(const struct device *device)
{
	struct verbs_node node;

	if (netns_is_first() || netns_mode_is_shared(device->kernel) <= 0)
		return false;
	return !strcmp(device->protocol, "ib") || !strcmp(device->protocol, "opa") ||
	       (!verbs_node_of(device, &node) &&
		(node.driver == RDMA_DRIVER_MLX5 || node.driver == RDMA_DRIVER_MLX4));
}

static int list_counters(const struct reading *reading)
{
	struct counter_set *set = reading->set;
	int err = set->needs_hw_counters ? list_folder(reading, FROM_HW_COUNTERS) : 0;

	/* cxgb4 counts for the whole device, and its first port shows that. */
	if (err == -ENOENT && set->port == 1)
		err = list_folder(reading, FROM_DEVICE_HW_COUNTERS);
	if ((!err || err == -ENOENT) && !is_representor(reading))
		err = list_folder(reading, FROM_PORT_COUNTERS);
	/* Software devices have no such folders. */
	if (err == -ENOENT)
		err = sysfs_check_port(reading->device, set->port) ?:
			      (has_hidden_counters(reading->device) ? IN_OTHER_NAMESPACE : 0);
	return err;
}

static int read_counter(const struct reading *reading, struct counter *counter)
{
	char text[64], path[PATH_MAX];
	const char *digits = text;
	uint64_t value;
	int err = textfile_read(text, sizeof(text), "%s/%s",
				folder_of(path, reading->set, counter->origin), counter->name);

	if (err)
		return (err == -ENOENT || err == -ENODEV) && device_has_changed(reading->device) ?
			       0 :
			       err;
	counter->is_lacking = !strncmp(text, "N/A", strlen("N/A"));
	if (counter->is_lacking)
		return 0;
	if (number_scan(&digits, 10, &value) || *digits)
		return -EBADMSG;
	counter_set_take(reading->set, counter, value);
	return 0;
}

/*
 * One query answers for all the narrow counters. EINVAL says that the adapter refused
 * it, as it does for a restricted function, and each try costs a line in the kernel's log.
 */
static bool is_refused(const struct counter *counter)
{
	return counter->origin == FROM_PORT_COUNTERS && counter->retry.err == -EINVAL &&
	       sysfs_counter_is_narrow(counter->name);
}

static void sample_counter(const struct reading *reading, struct counter *counter)
{
	char what[COUNTER_NAME_SIZE + sizeof(" of")];

	if (reading->set->skips_link_counters && counter->origin == FROM_PORT_COUNTERS)
		counter->has_value = counter->had_value;
	else if (retry_is_due(&counter->retry))
		retry_note(&counter->retry, read_counter(reading, counter));
	snprintf(what, sizeof(what), "%s of",
		 is_refused(counter) ? "the link's error counters" : counter->name);
	if (counter->retry.err)
		read_errors_add(reading->read_errors, reading->device, reading->set->port, NULL,
				what, counter->retry.err);
	else if (counter->is_lacking && !reading->read_errors->is_quiet)
		notice("Warning: %s/%u does not count %s. It stays unknown.", reading->device->name,
		       reading->set->port, counter->name);
}

void sysfs_counters_sample(struct counter_set *set, const struct device *device,
			   const struct selection *selection, struct read_errors *read_errors)
{
	const struct reading reading = { set, device, selection, read_errors };
	bool was_refused = false;

	if (!set->has_listed_sysfs)
		set->sysfs_error = list_counters(&reading);
	set->has_listed_sysfs = !set->sysfs_error;
	read_errors_add(read_errors, device, set->port, NULL,
			set->sysfs_error == IN_OTHER_NAMESPACE ? "the link's counters of" :
								 "the folder in sysfs of",
			set->sysfs_error);

	for (size_t i = 0; i < set->count; i++) {
		struct counter *counter = &set->counters[i];

		if (counter->origin == FROM_NETLINK || counter->origin >= FROM_OTHERS ||
		    !counter->is_wanted || counter->is_lacking)
			continue;
		if (was_refused && sysfs_counter_is_narrow(counter->name))
			counter->retry = (struct retry){ .err = -EINVAL };
		else
			sample_counter(&reading, counter);
		was_refused |= is_refused(counter);
	}
}
