// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/objects.h"
#include "table/shared_fields.h"

const struct name qp_types[] = {
	{ 0, "SMI" },
	{ 1, "GSI" },
	{ 2, "RC" },
	{ 3, "UC" },
	{ 4, "UD" },
	{ 5, "RAW_IPV6" },
	{ 6, "RAW_ETHERTYPE" },
	{ 8, "RAW_PACKET" },
	{ 9, "XRC_INI" },
	{ 10, "XRC_TGT" },
	{ QP_TYPE_DRIVER, "DRIVER" },
	{ 0 },
};

const struct name qp_states[] = {
	{ 0, "RESET" }, { 1, "INIT" }, { 2, "RTR" }, { 3, "RTS" },
	{ 4, "SQD" },	{ 5, "SQE" },  { 6, "ERR" }, { 0 },
};
