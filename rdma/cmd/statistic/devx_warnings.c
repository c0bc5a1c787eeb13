// SPDX-License-Identifier: GPL-2.0-only
/* What an unpatched kernel cannot count. */
#include <stdlib.h>

#include "cmd/statistic/statistic.h"
#include "kernel/owners.h"
#include "print/diag.h"
#include "probe/devx_scan.h"
#include "scope/scope.h"

int devx_note_unbindable(const struct device *device, struct word_list *devices)
{
	int support = devx_support(device);

	if (support == DEVX_HIDDEN)
		word_list_add(devices, device->name);
	return MIN(support, 0);
}

/* UCX gives its DEVX QPs the set of a verbs QP that it has destroyed, and auto mode has freed. */
void devx_warn_of_auto_mode(const struct word_list *devices)
{
	if (devices->length)
		notice("Warning: on %s " CANNOT_BIND_DEVX
		       ", and in auto mode the errors of UCX 1.14 and later are in no counter at all. Start such jobs with UCX_IB_MLX5_DEVX_OBJECTS set to '', or use the patches that come with this program.",
		       devices->text);
}

struct search {
	const struct number_set *pids;
	struct devx_scanner scanner;
	struct word_list devices;
};

static int search_device(const struct target *target)
{
	struct search *search = target->context;
	struct hidden_qps found;
	int err = devx_scan(&search->scanner, target->device, &found);
	bool has_some = found.may_lack_some;

	for_each_in(qp, found.qps, found.count)
		has_some |= !qp->thread || number_set_has(search->pids, qp->thread) ||
			    number_set_has(search->pids,
					   thread_process(target->device->kernel, qp->thread));
	if (has_some)
		word_list_add(&search->devices, target->device->name);
	free(found.qps);
	return err ? target_fail(target, err, NULL, "list the QPs of") : 0;
}

int devx_warn_of_processes(const struct scope *scope, const struct number_set *pids)
{
	struct search search = { .pids = pids };
	int result = scope_visit_devices(scope, search_device, &search);

	if (search.devices.length)
		notice("Warning: on %s " CANNOT_BIND_DEVX ", so those stay unbound.",
		       search.devices.text);
	devx_scanner_close(&search.scanner);
	return result;
}
