// SPDX-License-Identifier: GPL-2.0-only
#include "base/comma_list.h"
#include "cli/moment.h"
#include "cli/quantity.h"
#include "cmd/snoop/file/paths.h"
#include "cmd/snoop/peer.h"
#include "cmd/snoop/query.h"
#include "mad/cm.h"
#include "print/diag.h"
#include "print/print.h"
#include "scope/words.h"

static int parse_link(void *context, struct args *args)
{
	struct query *query = context;

	return scope_parse_link(&query->scope, args, LINK_PORTS);
}

static int parse_qp(void *context, struct args *args)
{
	struct query *query = context;
	static const char *const qps[] = { "smi", "gsi", "0", "1" };
	int qp = args_choose(args, "qp", ANY_CASE, qps);

	query->wanted.tests |= MAD_FILTER_QP;
	query->wanted.qp = qp & 1;
	return qp < 0 ? -1 : 0;
}

static int parse_class(void *context, struct args *args)
{
	return kinds_parse_classes(&((struct query *)context)->kinds, args);
}

static int parse_version(void *context, struct args *args)
{
	struct query *query = context;
	uint64_t number;

	if (args_number(args, "version", 0, UINT8_MAX, &number))
		return -1;
	query->wanted.tests |= MAD_FILTER_VERSION;
	query->wanted.version = number;
	return 0;
}

static int parse_attr(void *context, struct args *args)
{
	return kinds_parse_attrs(&((struct query *)context)->kinds, args);
}

static int parse_oui(void *context, struct args *args)
{
	struct query *query = context;
	uint64_t number;

	if (args_number(args, "oui", 0, 0xffffff, &number))
		return -1;
	query->wanted.tests |= MAD_FILTER_OUI;
	query->wanted.oui = number;
	return 0;
}

static int parse_errors(void *context, struct args *args __maybe_unused)
{
	struct query *query = context;

	query->wanted.tests |= MAD_FILTER_ERRORS;
	return 0;
}

static int parse_via(void *context, struct args *args)
{
	struct query *query = context;
	static const char *const sources[] = { "netlink", "bpf", "trace" };
	int source = args_choose(args, "source", ABBREVIATED, sources);

	query->via = VIA_NETLINK + source;
	return source < 0 ? -1 : 0;
}

static int parse_count(void *context, struct args *args)
{
	struct query *query = context;

	return args_number(args, "count", 1, UINT64_MAX, &query->count);
}

static int parse_duration(void *context, struct args *args)
{
	struct query *query = context;

	return args_seconds(args, "duration", &query->duration_ns);
}

static int parse_method(void *context, struct args *args)
{
	return kinds_parse_methods(&((struct query *)context)->kinds, args);
}

static int parse_dir(void *context, struct args *args)
{
	struct query *query = context;
	static const char *const directions[] = { [MAD_TX] = "tx", [MAD_RX] = "rx" };

	query->direction = args_choose(args, "dir", ANY_CASE, directions);
	return query->direction < 0 ? -1 : 0;
}

static int parse_peer(void *context, struct args *args)
{
	struct query *query = context;
	const char *word = args_value(args, "a LID, a GID or an IP address");

	if (word && !strncmp(word, PEER_PATH_PREFIX, strlen(PEER_PATH_PREFIX))) {
		const char *hops = word + strlen(PEER_PATH_PREFIX);

		query->peer_path = word;
		if (hops[0] != '0' || hops[strspn(hops, "0123456789,")])
			return fail("A path is port numbers, as in path:0,1,3, not '%s'.", word);
		return 0;
	}
	return word ? address_set_parse(&query->peers, word, "peer", true) : -1;
}

static int parse_summary(void *context, struct args *args __maybe_unused)
{
	struct query *query = context;

	query->summary = true;
	return 0;
}

static int parse_write(void *context, struct args *args)
{
	struct query *query = context;

	query->write_path = args_value(args, "a file to write, or -");
	return query->write_path ? 0 : -1;
}

/* The shell may have expanded a pattern into the files of a set. */
static int parse_read(void *context, struct args *args)
{
	struct query *query = context;

	query->read_path = args_value(args, "a file to read, or -");
	if (!query->read_path)
		return -1;
	file_set_add(&query->inputs, query->read_path);
	while (args->count && is_named_as_in_set(args_peek(args)))
		file_set_add(&query->inputs, args_next(args));
	return 0;
}

static int parse_pid(void *context, struct args *args)
{
	const char *word = args_value(args, "a process ID");

	return word ? number_set_parse(&((struct query *)context)->pids, word, "pid", UINT32_MAX) :
		      -1;
}

static int parse_comm(void *context, struct args *args)
{
	struct query *query = context;

	query->comms = args_value(args, "the name of a program");
	if (query->comms && !*query->comms)
		return fail("comm takes the name of a program, not ''.");
	return query->comms ? 0 : -1;
}

static int parse_service(void *context, struct args *args)
{
	struct query *query = context;
	const char *word = args_value(args, "a port number");

	return word ? number_set_parse(&query->services, word, "service", UINT16_MAX) : -1;
}

static int parse_since(void *context, struct args *args)
{
	struct query *query = context;

	query->since = args_value(args, "a time");
	return query->since ? moment_parse(query->since, &(struct moment){ .what = "since" },
					   &query->since_ns) :
			      -1;
}

/* It is read last, because a time of day is the first one after 'since'. */
static int parse_until(void *context, struct args *args)
{
	struct query *query = context;

	query->until = args_value(args, "a time");
	return query->until ? 0 : -1;
}

static int parse_top(void *context, struct args *args __maybe_unused)
{
	((struct query *)context)->top = true;
	return 0;
}

static int parse_interval(void *context, struct args *args)
{
	return args_seconds(args, "interval", &((struct query *)context)->interval_ns);
}

static int parse_size(void *context, struct args *args)
{
	return args_bytes(args, "size", ROTATION_LEAST_BYTES,
			  &((struct query *)context)->rotation.bytes);
}

static int parse_files(void *context, struct args *args)
{
	return args_number(args, "files", 2, ROTATION_MOST_FILES,
			   &((struct query *)context)->rotation.files);
}

static int check_together(const struct query *query)
{
	const struct kinds *kinds = &query->kinds;
	const struct {
		bool is_wrong;
		const char *message;
	} rules[] = {
		{ query->wanted.tests & MAD_FILTER_OUI &&
			  !kinds_allow_classes(kinds, MAD_CLASS_OUI_FIRST, MAD_CLASS_OUI_LAST),
		  "Only classes 0x30 to 0x4f carry an OUI; name one of those, or none." },
		{ query->services.count && !kinds_allow_classes(kinds, MAD_CLASS_CM, MAD_CLASS_CM),
		  "'service' keeps only CM messages; name that class, or none." },
		{ query->read_path && query->via != VIA_ANY,
		  "'via' chooses a live source; leave it out with 'read'." },
		{ (query->since || query->until) && !query->read_path,
		  "'since' and 'until' select from a file; to end a live capture, use 'duration'." },
		{ query->since_ns > query->until_ns, "'until' lies before 'since'." },
		{ query->interval_ns && !query->top, "'interval' goes with 'top'." },
		{ query->rotation.bytes && !query->write_path, "'size' goes with 'write FILE'." },
		{ query->rotation.files && !query->rotation.bytes,
		  "'files' needs 'size', which says when a file is full." },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		if (rules[i].is_wrong)
			return fail("%s", rules[i].message);
	return 0;
}

bool query_needs_processes(const struct query *query)
{
	return query->pids.count || query->comms || query->top || print_style.verbose;
}

/* A reply has its process and service from its request, and a request is answered by its reply. */
static void choose_kernel_filter(struct query *query)
{
	bool needs_requests = query_needs_processes(query) || query->services.count;

	query->filter = query->wanted;
	kinds_narrow(&query->kinds, &query->filter);
	if (query->services.count) {
		query->filter.class = MAD_CLASS_CM;
		query->filter.class_mask = UINT8_MAX;
	}
	if (needs_requests)
		query->filter.tests &= ~MAD_FILTER_ERRORS;
	if (needs_requests || query->summary)
		query->filter.tests &= ~MAD_FILTER_ATTR;
}

int query_parse(struct query *query, struct args *args)
{
	static const struct keyword keywords[] = {
		{ "link", parse_link },		{ "qp", parse_qp },
		{ "class", parse_class },	{ "version", parse_version },
		{ "attr", parse_attr },		{ "oui", parse_oui },
		{ "errors", parse_errors },	{ "via", parse_via },
		{ "count", parse_count },	{ "duration", parse_duration },
		{ "method", parse_method },	{ "dir", parse_dir },
		{ "peer", parse_peer },		{ "summary", parse_summary },
		{ "write", parse_write },	{ "read", parse_read },
		{ "pid", parse_pid },		{ "comm", parse_comm },
		{ "service", parse_service },	{ "since", parse_since },
		{ "until", parse_until },	{ "top", parse_top },
		{ "interval", parse_interval }, { "size", parse_size },
		{ "files", parse_files },
	};

	*query = (struct query){ SCOPE_ALL(args), .direction = -1, .until_ns = UINT64_MAX };
	if (args_keywords(args, keywords, query) || kinds_resolve(&query->kinds) ||
	    (query->until &&
	     moment_parse(query->until, &(struct moment){ "until", true, query->since_ns },
			  &query->until_ns)) ||
	    check_together(query))
		return -1;
	choose_kernel_filter(query);
	return paths_check(query);
}

bool record_is_on_link(const struct mad_record *record, const struct scope *scope)
{
	return !scope->word || (strlen(record->device_name) == scope->name_length &&
				!memcmp(record->device_name, scope->word, scope->name_length) &&
				scope_has_port(scope, record->origin.port));
}

static bool keeps_peer(const struct query *query, const struct sighting *sighting)
{
	const struct mad_record *record = sighting->record;
	char text[PEER_TEXT_SIZE];

	if (query->peer_path) {
		struct peer peer = peer_of(sighting, sighting->dissection.is_response);

		return !strcmp(peer_text(text, &peer), query->peer_path);
	}
	return !query->peers.count || address_set_has(&query->peers, &record->source) ||
	       address_set_has(&query->peers, &record->destination);
}

/* The kernel keeps only the start of a long name. */
static bool is_named(const struct mad_process *process, struct list_item name)
{
	size_t length = MIN(name.length, sizeof(process->comm) - 1);

	return process->pid && strlen(process->comm) == length &&
	       !memcmp(process->comm, name.text, length);
}

static bool keeps_process(const struct query *query, const struct mad_process *process)
{
	if (query->pids.count && !(process->pid && number_set_has(&query->pids, process->pid)))
		return false;
	if (!query->comms)
		return true;
	for_each_item(name, query->comms)
		if (is_named(process, name))
			return true;
	return is_named(process, (struct list_item){ query->comms, strlen(query->comms) });
}

static bool keeps_service(const struct query *query, const struct exchange *exchange)
{
	return !query->services.count ||
	       (exchange->has_connection && cm_port_space(exchange->service_id) &&
		number_set_has(&query->services, exchange->service_id & UINT16_MAX));
}

bool query_keeps(const struct query *query, const struct sighting *sighting)
{
	const struct mad_record *record = sighting->record;

	return (!query->read_path || record_is_on_link(record, &query->scope)) &&
	       mad_filter_keeps(&query->wanted, &record->origin, record->data) &&
	       kinds_keep(&query->kinds, record->data) &&
	       (query->direction < 0 || query->direction == record->origin.direction) &&
	       keeps_peer(query, sighting) && keeps_process(query, &record->process) &&
	       keeps_service(query, &sighting->exchange);
}

void query_free(struct query *query)
{
	kinds_free(&query->kinds);
	address_set_free(&query->peers);
	number_set_free(&query->pids);
	number_set_free(&query->services);
	file_set_free(&query->inputs);
}
