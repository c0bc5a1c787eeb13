// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "check/facts.h"
#include "check/run.h"
#include "check/unused.h"
#include "kernel/netdev.h"
#include "kernel/schema.h"

#define WINDOW_NS (NS_PER_SECOND / 2)

#define CHECK_ROW(name) { #name, &name##_check },

static const struct {
	const char *name;
	const struct check *check;
} checks[] = { CHECKS(CHECK_ROW) };

static struct checked_port *add_link(struct checked_node *node, const char *name, size_t length,
				     uint32_t number)
{
	struct checked_port *checked = zeroed(sizeof(*checked));

	*checked = (struct checked_port){ node, .number = number,
					  .port = zeroed(sizeof(*checked->port)) };
	snprintf(checked->device_name, DEVICE_NAME_SIZE, "%.*s", (int)length, name);
	*append(node->ports, node->count) = checked;
	return checked;
}

static void drop_last_link(struct checked_node *node)
{
	struct checked_port *checked = node->ports[--node->count];

	port_free(checked->port);
	free(checked->port);
	free(checked->findings);
	free(checked);
}

/* Jobs use neither a representor nor a sub-device for management. */
static bool is_for_jobs(const struct checked_port *checked, const struct scope *link)
{
	struct attrs attrs;

	nldev_parse(&attrs, checked->device->message);
	if (attrs_get(&attrs, ATTR(DEV_TYPE)) && !link)
		return false;
	return (link && link->port) || checked->number == 1 ||
	       (!netdev_is_representor(port_netdev(checked->port) ?: "") &&
		!is_in_switchdev_mode(checked));
}

/* @link is what has named it, or NULL. */
static void add_port(struct checked_node *node, const struct device *device, uint32_t number,
		     const struct scope *link)
{
	struct checked_port *checked = add_link(node, device->name, strlen(device->name), number);
	int err = port_read(checked->port, device, number, PORT_AS_OPENED, NULL);

	checked->device = device;
	checked->is_in_use = !err;
	checked->place_error = pci_place_read(&checked->place, device);
	if (err)
		cure(found(checked, LEVEL_FAIL, "The kernel cannot query the port: %s.",
			   strerror(-err)),
		     READ_THE_LOG);
	else if (!is_for_jobs(checked, link))
		drop_last_link(node);
}

static const struct scope *link_naming(const struct expectations *expected,
				       const struct device *device, uint32_t number)
{
	for_each_in(link, expected->links, expected->link_count)
		if (scope_has_link(link, device->name, number))
			return link;
	return NULL;
}

static void add_if_absent(struct checked_node *node, const struct scope *link)
{
	const struct device *device = devices_find(node->kernel, link->word, link->name_length);
	struct word_list known = { 0 };
	struct checked_port *absent;

	if (device && link->port <= device->port_count)
		return;
	absent = add_link(node, link->word, link->name_length, link->port);
	for_each_device(other, node->kernel)
		word_list_add(&known, other->name);
	if (device)
		found(absent, LEVEL_FAIL, "There is no such port. The device's last is %u.",
		      device->port_count);
	else
		cure(found(absent, LEVEL_FAIL, "There is no such device. Those here are: %.300s.",
			   known.length ? known.text : "none"),
		     "If the name is right, look for the adapter with lspci, and for its driver's messages in the kernel's log.");
}

static void add_links(struct checked_node *node)
{
	const struct expectations *expected = node->expected;

	for_each_device(device, node->kernel) {
		for (uint32_t number = 1; number <= device->port_count; number++) {
			const struct scope *link = link_naming(expected, device, number);

			if (link || !expected->link_count)
				add_port(node, device, number, link);
		}
	}
	for_each_in(link, expected->links, expected->link_count)
		add_if_absent(node, link);
	if (!node->count)
		found(&node->whole, LEVEL_FAIL, "There are no RDMA devices here.");
	else if (!expected->link_count)
		set_unused_ports_aside(node);
}

static void sample(struct checked_node *node)
{
	node->sampled_ns = node->sampled_ns ?: clock_ns(CLOCK_MONOTONIC);
	for_each_port_in_use(checked, node)
	{
		const struct counter_set *set = sampler_add_port(&node->sampler, checked->device,
								 checked->number);

		checked->counters = set->interval_ns ? set : NULL;
	}
}

int check_round(struct checked_node *node, bool is_last)
{
	check_free(node);
	if (devices_load(node->kernel))
		return -1;
	node->whole.node = node;
	node->sampler = (struct sampler){ .scope.kernel = node->kernel,
					  .takes_ethernet = true,
					  .read_errors.is_quiet = true };
	selection_add(&node->sampler.selection, "errors");
	node->addresses_error = ip_addresses_read(&node->addresses);
	node->check = checks[0].name;
	add_links(node);
	/* The other checks then fill the time between the two samples. */
	if (is_last)
		sample(node);
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++) {
		const struct check *check = checks[i].check;

		node->check = checks[i].name;
		for_ports(checked, node, check->needs_link) if (check->of_port)
			check->of_port(checked);
		if (check->of_node)
			check->of_node(node);
	}
	return 0;
}

static void finish_sampling(struct checked_node *node)
{
	uint64_t end_ns = node->sampled_ns + WINDOW_NS;

	while (clock_ns(CLOCK_MONOTONIC) < end_ns && loop_sleep(node->loop, end_ns))
		;
	if (!loop_was_interrupted())
		sample(node);
}

void check_at_end(struct checked_node *node)
{
	bool has_counters = false;

	if (!node->sampled_ns)
		sample(node);
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++) {
		if (checks[i].check->needs_counters && !has_counters) {
			finish_sampling(node);
			has_counters = true;
		}
		node->check = checks[i].name;
		if (checks[i].check->at_end)
			checks[i].check->at_end(node);
	}
}

void check_free(struct checked_node *node)
{
	while (node->count)
		drop_last_link(node);
	free(node->ports);
	free(node->whole.findings);
	free(node->addresses.all);
	/* The findings have said it. */
	node->sampler.read_errors.had_any = false;
	sampler_end(&node->sampler);
	*node = (struct checked_node){ node->kernel, node->expected, .loop = node->loop };
}
