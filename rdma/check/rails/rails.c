// SPDX-License-Identifier: GPL-2.0-only
/* Whether the ports work as a set. */
#include "check/rails/rails.h"

static void check_port(struct checked_port *checked)
{
	rails_check_arp(checked);
	rails_check_bond(checked);
}

static void check_node(struct checked_node *node)
{
	rails_compare(node);
	/* A site that names its links has said which adapters matter. */
	if (!node->expected->link_count)
		rails_check_bus(node);
}

const struct check rails_check = { .of_port = check_port,
				   .of_node = check_node,
				   .needs_link = true };
