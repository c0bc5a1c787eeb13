// SPDX-License-Identifier: GPL-2.0-only
/* The fields of each verbs object. */
#include "cmd/resource/kinds.h"
#include "cmd/resource/qp_path.h"
#include "table/shared_fields.h"

static const struct name migration_states[] = {
	{ 0, "MIGRATED" },
	{ 1, "REARM" },
	{ 2, "ARMED" },
	{ 0 },
};

static bool only_for_driver_qps(struct value *value)
{
	return value->attr && attrs_uint(value->row->attrs, ATTR(RES_TYPE)) == QP_TYPE_DRIVER;
}

static const struct field qp_fields[] = {
	{ "lqpn", ATTR(RES_LQPN), &field_u32, .filter = 1 },
	{ "rqpn", ATTR(RES_RQPN), &field_u32, .filter = 2 },
	{ "type", ATTR(RES_TYPE), &field_enum, .filter = 6, .names = qp_types },
	{ "subtype", ATTR(RES_SUBTYPE), &field_string, .filter = 12, .get = only_for_driver_qps },
	{ "state", ATTR(RES_STATE), &field_enum, .filter = 8, .names = qp_states },
	{ "rq-psn", ATTR(RES_RQ_PSN), &field_u32, .filter = 5 },
	{ "sq-psn", ATTR(RES_SQ_PSN), &field_u32, .filter = 4 },
	{ "path-mig-state", ATTR(RES_PATH_MIG_STATE), &field_enum, .filter = 7,
	  .names = migration_states },
	{ "pdn", ATTR(RES_PDN), &field_u32, .filter = 9 },
	PID_FIELD(3),
	COMM_FIELD(10),
	JOB_FIELD(13),
	{ "peer", 0, &field_qp_path, .filter = 11, .shown = SHOWN_WITH_V,
	  .get = field_get_qp_path },
	DRIVER_FIELD,
	{ 0 },
};

const struct listing_kind qp_listing = { &qp_kind, .fields = qp_fields, .list = list_qps };

/* The kernel's own enum, in the order that it has had since Linux 5.8. */
static const struct name poll_contexts[] = {
	{ 0, "SOFTIRQ" }, { 1, "WORKQUEUE" }, { 2, "UNBOUND_WORKQUEUE" }, { 3, "DIRECT" }, { 0 },
};

static const struct field cq_fields[] = {
	{ "cqn", ATTR(RES_CQN), &field_u32, .filter = 4 },
	{ "cqe", ATTR(RES_CQE), .type = &field_u32 },
	{ "users", ATTR(RES_USECNT), &field_u64, .filter = 1 },
	{ "poll-ctx", ATTR(RES_POLL_CTX), &field_enum, .filter = 2, .names = poll_contexts },
	{ "adaptive-moderation", ATTR(DEV_DIM), .type = &field_on_off },
	{ "ctxn", ATTR(RES_CTXN), &field_u32, .filter = 5 },
	PID_FIELD(3),
	COMM_FIELD(6),
	JOB_FIELD(7),
	DRIVER_FIELD,
	{ 0 },
};

const struct listing_kind cq_listing = { &cq_kind, .fields = cq_fields };

static const struct field mr_fields[] = {
	{ "mrn", ATTR(RES_MRN), &field_u32, .filter = 5 },
	{ "rkey", ATTR(RES_RKEY), &field_hex32, .filter = 1 },
	{ "lkey", ATTR(RES_LKEY), &field_hex32, .filter = 2 },
	{ "iova", ATTR(RES_IOVA), .type = &field_hex64 },
	{ "mrlen", ATTR(RES_MRLEN), &field_u64, .filter = 3 },
	{ "pdn", ATTR(RES_PDN), &field_u32, .filter = 6 },
	PID_FIELD(4),
	COMM_FIELD(7),
	JOB_FIELD(8),
	DRIVER_FIELD,
	{ 0 },
};

const struct listing_kind mr_listing = { &mr_kind, .fields = mr_fields };

static const struct field pd_fields[] = {
	{ "pdn", ATTR(RES_PDN), &field_u32, .filter = 4 },
	{ "local_dma_lkey", ATTR(RES_LOCAL_DMA_LKEY), .type = &field_hex32 },
	{ "users", ATTR(RES_USECNT), &field_u64, .filter = 1 },
	{ "unsafe_global_rkey", ATTR(RES_UNSAFE_GLOBAL_RKEY), .type = &field_hex32 },
	{ "ctxn", ATTR(RES_CTXN), &field_u32, .filter = 3 },
	PID_FIELD(2),
	COMM_FIELD(5),
	JOB_FIELD(6),
	DRIVER_FIELD,
	{ 0 },
};

const struct listing_kind pd_listing = { &pd_kind, .fields = pd_fields };

static const struct field ctx_fields[] = {
	{ "ctxn", ATTR(RES_CTXN), &field_u32, .filter = 2 },
	PID_FIELD(1),
	COMM_FIELD(3),
	JOB_FIELD(4),
	DRIVER_FIELD,
	{ 0 },
};

const struct listing_kind ctx_listing = { &ctx_kind, .fields = ctx_fields,
					  .if_unknown = "This needs Linux 5.13 or later." };

static const struct name srq_types[] = { { 0, "BASIC" }, { 1, "XRC" }, { 2, "TM" }, { 0 } };

static const struct field srq_fields[] = {
	{ "srqn", ATTR(RES_SRQN), &field_u32, .filter = 2 },
	{ "type", ATTR(RES_TYPE), &field_enum, .filter = 3, .names = srq_types },
	{ "lqpn", ATTR(RES_QP), &field_qp_ranges, .filter = 6 },
	{ "pdn", ATTR(RES_PDN), &field_u32, .filter = 4 },
	{ "cqn", ATTR(RES_CQN), &field_u32, .filter = 5 },
	PID_FIELD(1),
	COMM_FIELD(7),
	JOB_FIELD(8),
	DRIVER_FIELD,
	{ 0 },
};

const struct listing_kind srq_listing = { &srq_kind, .fields = srq_fields,
					  .if_unknown = "This needs Linux 5.13 or later." };
