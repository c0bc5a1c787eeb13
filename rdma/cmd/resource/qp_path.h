/* SPDX-License-Identifier: GPL-2.0-only */
/* What -v adds to a connected QP. */
#ifndef RESOURCE_QP_PATH_H
#define RESOURCE_QP_PATH_H

#include "table/listing.h"

/* The peer and, with a probe, the rest of the path. Its filter is on the peer. */
extern const struct field_type field_qp_path;
bool field_get_qp_path(struct value *value);

int list_qps(struct listing *listing);

#endif
