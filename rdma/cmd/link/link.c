// SPDX-License-Identifier: GPL-2.0-only
/* rdma link: ports, and software devices on top of network interfaces. */
#include <errno.h>
#include <net/if.h>

#include "cmd/commands.h"
#include "cmd/link/link.h"
#include "kernel/schema.h"
#include "print/print.h"
#include "scope/words.h"
#include "table/filter.h"
#include "table/head.h"

/* Bits 27, 29 and 35 are misspelt as in iproute2, because scripts match them. */
static const struct name capabilities[] = {
	{ 0, "RESERVED" },
	{ 1, "SM" },
	{ 2, "NOTICE" },
	{ 3, "TRAP" },
	{ 4, "OPT_IPD" },
	{ 5, "AUTO_MIGR" },
	{ 6, "SL_MAP" },
	{ 7, "MKEY_NVRAM" },
	{ 8, "PKEY_NVRAM" },
	{ 9, "LED_INFO" },
	{ 10, "SM_DISABLED" },
	{ 11, "SYS_IMAGE_GUID" },
	{ 12, "PKEY_SW_EXT_PORT_TRAP" },
	{ 13, "CABLE_INFO" },
	{ 14, "EXTENDED_SPEEDS" },
	{ 15, "CAP_MASK2" },
	{ 16, "CM" },
	{ 17, "SNMP_TUNNEL" },
	{ 18, "REINIT" },
	{ 19, "DEVICE_MGMT" },
	{ 20, "VENDOR_CLASS" },
	{ 21, "DR_NOTICE" },
	{ 22, "CAP_MASK_NOTICE" },
	{ 23, "BOOT_MGMT" },
	{ 24, "LINK_LATENCY" },
	{ 25, "CLIENT_REG" },
	{ 26, "OTHER_LOCAL_CHANGES" },
	{ 27, "LINK_SPPED_WIDTH" },
	{ 28, "VENDOR_SPECIFIC_MADS" },
	{ 29, "MULT_PKER_TRAP" },
	{ 30, "MULT_FDB" },
	{ 31, "HIERARCHY_INFO" },
	{ 32, "SET_NODE_DESC" },
	{ 33, "EXT_INFO" },
	{ 34, "VIRT" },
	{ 35, "SWITCH_POR_STATE_TABLE" },
	{ 36, "LINK_WIDTH_2X" },
	{ 37, "LINK_SPEED_HDR" },
	{ 42, "LINK_SPEED_NDR" },
	{ 44, "LINK_SPEED_XDR" },
	{ 0 },
};

static const struct field fields[] = {
	{ "subnet_prefix", ATTR(SUBNET_PREFIX), .type = &field_guid },
	{ "lid", ATTR(LID), .type = &field_u32 },
	{ "sm_lid", ATTR(SM_LID), .type = &field_u32 },
	{ "lmc", ATTR(LMC), .type = &field_u32 },
	{ "state", ATTR(PORT_STATE), &field_enum, .filter = 2, .names = port_states },
	{ "physical_state", ATTR(PORT_PHYS_STATE), &field_enum, .names = port_physical_states },
	{ "netdev", ATTR(NDEV_NAME), &field_string, .filter = 1 },
	{ "netdev_index", ATTR(NDEV_INDEX), &field_u32, .shown = SHOWN_IN_JSON_OR_WITH_D },
	{ "caps", ATTR(CAP_FLAGS), &field_flags, .shown = SHOWN_WITH_D, .names = capabilities },
	{ 0 },
};

static int help(struct args *args __maybe_unused)
{
	return print_usage(
		"Usage: @ link show [ DEV[/PORT] ] [ netdev NETDEV ] [ state STATE ]\n"
		"       @ link add NAME type TYPE netdev NETDEV\n"
		"       @ link delete DEV\n"
		"       @ link check [ DEV[/PORT],... ] [ wait SECONDS ] [ ports N ] [ rate GBPS ]\n"
		"                    [ mtu BYTES ] [ strict ] [ peer ADDRESS... [ timeout SECONDS ] ]\n"
		"where  TYPE := { rxe | siw }\n"
		"With -v, show adds the rate, the MTU and the GIDs.\n");
}

static int show_port(const struct target *target)
{
	struct port port;
	int err = port_read(&port, target->device, target->port,
			    print_style.verbose ? PORT_AS_OPENED : 0, NULL);
	const struct row row = { .attrs = &port.reply.attrs };
	int result = err ? target_fail(target, err, NULL, "query") : 0;

	if (!err && filters_match(target->context, &row)) {
		print_row_begin();
		print_link_head(target->device, target->port);
		fields_print(fields, &row);
		if (print_style.verbose)
			link_print_verbose(&port);
		print_row_end();
		result = port_fail_if_partial(&port, target->device, target->port);
	}
	port_free(&port);
	return result;
}

/* A lone word is a link, whatever its name. */
static int show(struct args *args)
{
	struct scope scope = SCOPE_ALL(args);
	struct filters filters = { 0 };
	bool has_link = args->count == 1 ||
			(args->count && strcmp(args_peek(args), "netdev") != 0 &&
			 strcmp(args_peek(args), "state") != 0);
	int result = has_link ? scope_parse_link(&scope, args, LINK_PORTS) : 0;

	while (!result && args->count)
		result = filters_parse(&filters, fields, "parameter", NULL, 0, args) ==
					 FILTER_ADDED ?
				 0 :
				 -1;
	result = result ?: scope_each_port(&scope, show_port, &filters);
	filters_free(&filters);
	return result;
}

int link_command(struct args *args)
{
	static const struct command commands[] = {
		{ "add", link_add }, { "delete", link_delete }, { "show", show },
		{ "list", show },    { "help", help },		{ "check", link_check_command },
	};

	return args_dispatch(args, "link command", commands, show);
}
