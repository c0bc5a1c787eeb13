// SPDX-License-Identifier: GPL-2.0-only
/* The limits of a device, a cgroup and a process. */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "collect/verbs/causes/causes.h"
#include "sys/textfile.h"

static const char *past_device_limit(const struct call *call, struct cause *cause)
{
	const struct verb_call *raw = call->raw;
	const struct ibv_device_attr *known = raw->is_devx ? NULL : call_device_limits(call);
	const struct ibv_device_attr most = known ? *known : (struct ibv_device_attr){ 0 };
	const struct {
		enum verb verb;
		uint32_t asked;
		const char *what;
		uint64_t limit;
	} sizes[] = {
		{ VERB_CREATE_CQ, raw->cq.entries, "cqe", most.max_cqe },
		{ VERB_CREATE_SRQ, raw->srq.max_wr, "max_wr", most.max_srq_wr },
		{ VERB_CREATE_SRQ, raw->srq.max_sge, "max_sge", most.max_srq_sge },
		{ VERB_CREATE_QP, raw->caps.max_send_wr, "max_send_wr", most.max_qp_wr },
		{ VERB_CREATE_QP, raw->caps.max_recv_wr, "max_recv_wr", most.max_qp_wr },
		{ VERB_CREATE_QP, raw->caps.max_send_sge, "max_send_sge", most.max_sge },
		{ VERB_CREATE_QP, raw->caps.max_recv_sge, "max_recv_sge", most.max_sge },
	};

	for (size_t i = 0; known && i < ARRAY_SIZE(sizes); i++)
		if (sizes[i].verb == raw->verb && sizes[i].asked > sizes[i].limit)
			return CAUSE("%s is %u, and the limit of %s is %" PRIu64 ".", sizes[i].what,
				     sizes[i].asked, call->link.name, sizes[i].limit);
	return NULL;
}

static const char *all_in_use(const struct call *call, struct cause *cause)
{
	static const struct {
		enum verb verb;
		const struct object_kind *kind;
		size_t limit;
	} kinds[] = {
		{ VERB_ALLOC_PD, &pd_kind, offsetof(struct ibv_device_attr, max_pd) },
		{ VERB_CREATE_CQ, &cq_kind, offsetof(struct ibv_device_attr, max_cq) },
		{ VERB_CREATE_SRQ, &srq_kind, offsetof(struct ibv_device_attr, max_srq) },
		{ VERB_CREATE_QP, &qp_kind, offsetof(struct ibv_device_attr, max_qp) },
		{ VERB_REG_MR, &mr_kind, offsetof(struct ibv_device_attr, max_mr) },
	};
	const char *limits = (const char *)call_device_limits(call);

	for (size_t i = 0; limits && i < ARRAY_SIZE(kinds); i++) {
		unsigned int limit = *(const unsigned int *)(limits + kinds[i].limit);
		uint64_t count;

		if (kinds[i].verb == call->raw->verb && limit &&
		    !objects_count(
			    &(struct dump){ kinds[i].kind, call->device, .driver_details = true },
			    &count) &&
		    count >= limit)
			return CAUSE(
				"All %u %s of %s are in use; 'rdma resource show owner' says by whom.",
				limit, kinds[i].kind->plural, call->link.name);
	}
	return NULL;
}

/* A line of rdma.max is "DEVICE hca_handle=N hca_object=max". Returns -1 for no limit. */
static long limit_of_cgroup(const char *folder, const char *device, const char *key)
{
	char lines[4096], *rest = lines, *end;

	if (textfile_read(lines, sizeof(lines), "/sys/fs/cgroup%s/rdma.max", folder))
		textfile_read(lines, sizeof(lines), "/sys/fs/cgroup/rdma%s/rdma.max", folder);
	while (rest) {
		char *line = strsep(&rest, "\n");
		const char *value = !strcmp(strsep(&line, " "), device) && line ?
					    strstr(line, key) :
					    NULL;
		long limit = value ? strtol(value + strlen(key) + 1, &end, 10) : 0;

		if (value && end > value + strlen(key) + 1)
			return limit;
	}
	return -1;
}

/* The controller answers EAGAIN. What the process had is given back by now, so only the limit is read. */
static const char *past_cgroup_limit(const struct call *call, struct cause *cause)
{
	const char *key = call->raw->verb == VERB_OPEN_DEVICE ? "hca_handle" : "hca_object";
	char folder[PATH_MAX];

	snprintf(folder, sizeof(folder), "%s",
		 callers_cgroup(&call->stream->callers, call->raw->pid) ?: "");
	for (; *folder; *strrchr(folder, '/') = '\0') {
		long limit = limit_of_cgroup(folder, call->link.name, key);

		if (limit >= 0)
			return CAUSE("The cgroup %.300s has reached its rdma.max of %s=%ld.",
				     folder, key, limit);
	}
	return NULL;
}

static const char *too_many_files(const struct call *call, struct cause *cause)
{
	return CAUSE("The process has all of its %" PRIu64 " files open; raise 'ulimit -n'.",
		     (uint64_t)call->raw->open_files_limit);
}

#define QUEUES (VERB(CREATE_CQ) | VERB(CREATE_SRQ) | VERB(CREATE_QP))
#define VERBS_OF_DEVICES (VERB(RESOLVE_ADDR) - 1)

const struct verb_cause limit_causes[] = {
	{ QUEUES, { EINVAL, ENOMEM }, past_device_limit },
	{ QUEUES | VERB(ALLOC_PD) | VERB(REG_MR), { EINVAL, ENOMEM, EAGAIN }, all_in_use },
	{ VERBS_OF_DEVICES, { EAGAIN }, past_cgroup_limit },
	{ VERBS_OF_DEVICES, { EMFILE }, too_many_files },
	{ 0 },
};
