// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "cli/completion.h"
#include "cli/number.h"
#include "print/diag.h"
#include "scope/words.h"

void scope_offer(const struct args *args, bool with_ports)
{
	char link[DEVICE_NAME_SIZE + sizeof("/4294967295")];
	struct kernel *kernel = args->context;

	if (!args_wants_offers(args) || devices_read(kernel))
		return;
	for_each_device(device, kernel) {
		if (!with_ports)
			completion_offer(device->name);
		for (uint32_t port = 0; with_ports && port < device->port_count; port++) {
			snprintf(link, sizeof(link), "%s/%u", device->name, port + 1);
			completion_offer(link);
		}
	}
}

static const char *next_name(struct args *args, bool with_ports)
{
	scope_offer(args, with_ports);
	return args_value(args, with_ports ? "a link, as DEV/PORT" : "a device name");
}

int scope_parse_device(struct scope *scope, struct args *args)
{
	const char *word = next_name(args, false);

	if (!word)
		return -1;
	if (strchr(word, '/'))
		return fail("Wrong device name - %s. Name the device without a port.", word);
	*scope = (struct scope){ .kernel = args->context,
				 .word = word,
				 .name_length = strlen(word) };
	return 0;
}

int scope_parse_link(struct scope *scope, struct args *args, enum link_form form)
{
	const char *word = next_name(args, true);
	const char *port;
	uint64_t number;

	if (!word)
		return -1;
	*scope = (struct scope){ .kernel = args->context,
				 .word = word,
				 .name_length = strcspn(word, "/") };
	port = word + scope->name_length;
	port += *port == '/';

	if (!*port)
		return 0;
	if (!strcmp(port, "-") && form == LINK_ANY) {
		scope->portless_only = true;
		return 0;
	}
	if (!strcmp(port, "-"))
		return fail("Wrong device name - %s. Name a port, as in %.*s/1.", word,
			    (int)scope->name_length, word);
	if (number_parse(port, "Wrong device name: the port", 1, UINT32_MAX, &number))
		return -1;
	scope->port = number;
	return 0;
}

int scope_parse_ports(void *scope, struct args *args)
{
	return scope_parse_link(scope, args, LINK_PORTS);
}
