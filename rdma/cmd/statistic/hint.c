// SPDX-License-Identifier: GPL-2.0-only
/* The commands that are still needed for the bytes of each process, given what runs now. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cmd/statistic/statistic.h"
#include "counters/hazards.h"
#include "counters/qp_survey.h"
#include "print/diag.h"

static const char *const byte_counters[] = { "rdma_tx_bytes", "rdma_rx_bytes" };

struct hint {
	bool has_bound_qps;
	struct number_set pids; /* that have QPs */
	FILE *enabling;		/* a line for each port that needs it */
};

/* Returns whether the port has them. */
static bool want_bytes(struct optional_counters *all, bool *is_change)
{
	for (size_t i = 0; i < all->count; i++)
		all->counter[i].wanted = all->counter[i].enabled;
	for (size_t i = 0; i < ARRAY_SIZE(byte_counters); i++) {
		struct optional_counter *counter = optional_find(all, byte_counters[i],
								 strlen(byte_counters[i]));

		if (!counter)
			return false;
		counter->wanted = true;
		*is_change |= !counter->enabled;
	}
	return true;
}

static void write_enabling(FILE *lines, const struct target *target,
			   const struct optional_counters *all)
{
	fprintf(lines, "  rdma statistic set link %s/%u optional-counters %s,%s",
		target->device->name, target->port, byte_counters[0], byte_counters[1]);
	for (size_t i = 0; i < all->count; i++)
		if (all->counter[i].enabled &&
		    strcmp(all->counter[i].name, byte_counters[0]) != 0 &&
		    strcmp(all->counter[i].name, byte_counters[1]) != 0)
			fprintf(lines, ",%s", all->counter[i].name);
	fputc('\n', lines);
}

static void tell_of_doubt(const struct target *target, int err)
{
	notice("Note: cannot tell what else %s/%u needs to count bytes: %s.", target->device->name,
	       target->port, hazard_doubt(err));
}

/* Each QP that is listed costs a firmware command. */
static int find_jobs(struct hint *hint, const struct target *target)
{
	struct qp_survey survey;
	int err = qp_survey_take(&survey, target->device, target->port);

	for (size_t i = 0; i < survey.count; i++) {
		if (survey.qps[i].process)
			number_set_add(&hint->pids, survey.qps[i].process, survey.qps[i].process);
		hint->has_bound_qps |= survey.qps[i].counter != NOT_GIVEN;
	}
	qp_survey_free(&survey);
	if (err)
		tell_of_doubt(target, err);
	return err;
}

/* Returns whether it can count bytes. */
static bool add_port(struct hint *hint, const struct target *target)
{
	struct optional_counters all;
	struct hazard hazard;
	bool is_change = false;
	int result = optional_load(target, &all);
	bool has_bytes = !result && want_bytes(&all, &is_change);

	if (has_bytes)
		result = hazard_of_counting(target, &all, &hazard);
	if (result < 0)
		tell_of_doubt(target, result);
	else if (result)
		notice("Note: %s/%u cannot count the bytes of each process. %s",
		       target->device->name, target->port, hazard.cause);
	else if (!has_bytes)
		notice("Note: %s/%u has no optional counter of bytes. It supports: %s.",
		       target->device->name, target->port,
		       all.count ? optional_names(&all).text : "none");
	else if (is_change)
		write_enabling(hint->enabling, target, &all);
	free(all.counter);
	return has_bytes && !result;
}

char *pid_list(const struct number_set *pids)
{
	char *text = NULL;
	size_t size = 0;
	FILE *list = open_memstream(&text, &size);

	for (size_t i = 0; i < pids->count; i++)
		for (uint64_t pid = pids->ranges[i].first; pid <= pids->ranges[i].last; pid++)
			fprintf(list, "%s%" PRIu64, ftell(list) ? "," : "", pid);
	fclose(list);
	return text;
}

/* Auto mode binds only new QPs, and its criteria cannot change while any is bound. */
static void print_hint(const struct hint *hint, const char *link, char *enabling, bool is_by_pid)
{
	char *pids = pid_list(&hint->pids);

	if (*pids) {
		notice("Note: for the bytes of each process that runs now, run these:");
		notice("  rdma statistic qp set %smode off", link);
	} else {
		notice("Note: for the bytes of each process, run these before the job starts:");
	}
	if (*pids && hint->has_bound_qps)
		notice("  rdma statistic qp unbind %spid %s", link, pids);
	for (char *line; (line = strsep(&enabling, "\n")) && *line;)
		notice("%s", line);
	if (*pids)
		notice("  rdma statistic qp bind %spid %s", link, pids);
	else if (!is_by_pid)
		notice("  rdma statistic qp set %smode auto pid optional-counters on", link);
	notice("  rdma statistic watch qp");
	free(pids);
}

void hint_for_bytes(const struct target *targets, size_t count, bool is_by_pid)
{
	const char *word = targets->scope->word;
	char *enabling = NULL, link[DEVICE_NAME_SIZE + 32] = "";
	bool *can_count = zeroed(count * sizeof(*can_count)), has_any = false;
	size_t size = 0;
	struct hint hint = { .enabling = open_memstream(&enabling, &size) };

	for (size_t i = 0; i < count; i++)
		can_count[i] = add_port(&hint, &targets[i]);
	fclose(hint.enabling);
	if (word)
		snprintf(link, sizeof(link), "link %s ", word);
	for (size_t i = 0; i < count && (size || !is_by_pid); i++)
		has_any |= can_count[i] && !find_jobs(&hint, &targets[i]);
	if (has_any)
		print_hint(&hint, link, enabling, is_by_pid);
	number_set_free(&hint.pids);
	free(enabling);
	free(can_count);
}
