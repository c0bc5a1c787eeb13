// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdlib.h>

#include "cmd/resource/qp_path.h"
#include "kernel/port.h"
#include "kernel/schema.h"
#include "mad/address.h"
#include "print/diag.h"
#include "print/print.h"
#include "probe/hidden_qps.h"

struct path_listing {
	struct qp_paths paths;
	struct hidden_listing hidden;
	uint64_t without_peer, without_rest; /* of connected QPs */
};

/* ERR follows any state, so such a QP may never have had a peer. */
bool field_get_qp_path(struct value *value)
{
	const struct path_listing *listing = value->row->context;
	const struct attrs *qp = value->row->attrs;
	uint64_t state = attrs_uint(qp, ATTR(RES_STATE));

	return listing && listing->paths.is_open && qp_is_connected(qp) && state >= QP_RTR &&
	       state < QP_STATES;
}

/* Returns the whole path if it is known. @peer has neither LID nor GID if it is not. */
static const struct qp_path *find_path(const struct row *row, struct mad_address *peer)
{
	uint32_t qpn = attrs_uint(row->attrs, ATTR(RES_LQPN));
	struct path_listing *listing = row->context;
	const struct qp_path *path = qp_paths_find(&listing->paths, row->device, qpn);
	const struct cm_peer *cm = NULL;

	*peer = path ? path_peer(&path->peer) : (struct mad_address){ 0 };
	/* An iWARP QP has no path of its own. */
	if (!peer->has_gid && !peer->has_lid)
		cm = qp_paths_ask_cm(&listing->paths, row->device, qpn);
	listing->without_rest += !path;
	listing->without_peer += !path && !cm;
	if (cm)
		*peer = cm->address;
	return cm ? NULL : path;
}

static void show_path(const struct value *value)
{
	uint64_t type = attrs_uint(value->row->attrs, ATTR(RES_TYPE));
	struct mad_address peer;
	const struct qp_path *path = find_path(value->row, &peer);

	if (!peer.has_gid && !peer.has_lid)
		return;
	print_string_pair("peer", address_text((char[ADDRESS_TEXT_SIZE]){ 0 }, &peer));
	if (!path)
		return;
	if (peer.has_gid)
		print_uint_pair("gid_index", path->gid_index);
	if (mtu_bytes(path->mtu))
		print_uint_pair("mtu", mtu_bytes(path->mtu));
	if (peer.has_gid)
		print_uint_pair("tclass", path->tclass);
	print_uint_pair("sl", path->sl);
	/* These are set on the way to RTS, and only for a QP that retries. */
	if (type != QP_TYPE_UC && attrs_uint(value->row->attrs, ATTR(RES_STATE)) != QP_RTR) {
		print_uint_pair("timeout", path->timeout);
		print_uint_pair("retry_cnt", path->retry_cnt);
		print_uint_pair("rnr_retry", path->rnr_retry);
	}
}

static int parse_peers(struct filter *filter, const char *text)
{
	return address_set_parse(&filter->addresses, text, filter->field->name, true);
}

static bool match_peer(const struct filter *filter, const struct value *value)
{
	struct mad_address peer;
	const struct qp_path *path = find_path(value->row, &peer);

	if (path && path->peer.has_lid) {
		peer.lid = path->peer.lid;
		peer.has_lid = true;
	}
	return address_set_has(&filter->addresses, &peer);
}

const struct field_type field_qp_path = {
	.print = show_path,
	.parse = parse_peers,
	.match = match_peer,
	.labels_itself = true,
};

static bool filters_on_peer(const struct filters *filters)
{
	for (size_t i = 0; i < filters->count; i++)
		if (filters->filter[i].field->type == &field_qp_path)
			return true;
	return false;
}

/* Each costs a firmware command, so those that a filter on the number rules out are not asked. */
static int add_hidden(const struct listing *listing, const struct device *device,
		      struct entries *entries)
{
	const struct filter *numbers = filters_find(&listing->filters, ATTR(RES_LQPN));
	struct hidden_listing *hidden = &((struct path_listing *)listing->context)->hidden;
	struct hidden_qps found;
	int err = hidden_qps_find(hidden, device, &found);
	size_t kept = 0;

	for (size_t i = 0; i < found.count; i++)
		if (!numbers || number_set_has(&numbers->numbers, found.qps[i].number))
			found.qps[kept++] = found.qps[i];
	found.count = kept;
	hidden_qps_query(hidden, device, &found);
	hidden_qps_add(&found, entries);
	free(found.qps);
	return err;
}

int list_qps(struct listing *listing)
{
	bool has_filter = filters_on_peer(&listing->filters);
	struct path_listing state = { 0 };
	const char *reason = state.paths.reason;
	int result;

	if (has_filter || (print_style.verbose && !listing->raw)) {
		if (devices_load(listing->scope.kernel))
			return -1;
		qp_paths_open(&state.paths);
		state.hidden.paths = &state.paths;
	}
	listing->context = &state;
	listing->add_hidden = print_style.detail >= 2 && !listing->raw ? add_hidden : NULL;
	result = listing_run(listing);
	listing->context = NULL;
	hidden_qps_end(&state.hidden);

	if (state.paths.probes)
		reason = "there were too many QPs at once, or the kernel skipped the probe";
	if (state.paths.cm_error)
		result = fail("Cannot list the CM IDs, which name peers: %s.",
			      strerror(-state.paths.cm_error));
	else if (has_filter && state.without_peer)
		result = fail(
			"The peers of %" PRIu64
			" connected QPs are not known, so they were not matched. Cannot probe the kernel: %s.",
			state.without_peer, reason);
	else if (print_style.verbose && state.without_rest)
		notice("Note: paths are left out, and a peer shows only if the CM knows it. Cannot probe the kernel: %s.",
		       reason);
	qp_paths_close(&state.paths);
	return result;
}
