/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of the check of rails. */
#ifndef CHECK_RAILS_RAILS_H
#define CHECK_RAILS_RAILS_H

#include "check/check.h"

void rails_check_arp(struct checked_port *checked);
void rails_check_bond(struct checked_port *checked);
void rails_check_bus(struct checked_node *node);
void rails_compare(struct checked_node *node);

#endif
