/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef RESOURCE_QP_LIST_H
#define RESOURCE_QP_LIST_H

#include "attrs.h"
#include "number.h"

/* Reads an entry of an SRQ's or a counter's QP table: one number, or a range. */
bool qp_list_entry(const struct nlattr *entry, struct range *qps);

#endif
