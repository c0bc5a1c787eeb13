/* SPDX-License-Identifier: GPL-2.0-only */
/* What several checks need to know of a port. */
#ifndef CHECK_FACTS_H
#define CHECK_FACTS_H

#include "check/check.h"

/* Its device then only stands for the ports of the adapter's switch. */
bool is_in_switchdev_mode(const struct checked_port *checked);

/* Why the driver has given an Ethernet port no table of GIDs, or NULL if it has one. */
const char *why_no_roce(const struct checked_port *checked);

#define KIND_SIZE 128

/* Its driver, chip and board, which tells a compute adapter from one for storage. Returns @kind. */
const char *kind_of(char kind[KIND_SIZE], const struct checked_port *checked);

/* Since the machine or the adapter started. Returns 1, 0, or a negative errno if it cannot be told. */
int has_been_up(const struct checked_port *checked);

/* Of all the members that carry traffic, if the port is a bond; 0 if it is not known. */
uint64_t megabits_of(const struct checked_port *checked);

/* The largest path MTU; 0 if it is not known. */
unsigned int mtu_of(const struct checked_port *checked);

/* The first P_Key of which the port is a full member, and its index; 0 if there is none. */
uint16_t first_full_pkey(const struct checked_port *checked, size_t *index);

#endif
