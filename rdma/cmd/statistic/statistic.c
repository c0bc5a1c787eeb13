// SPDX-License-Identifier: GPL-2.0-only
/* rdma statistic: the grammar. */
#include <stdio.h>

#include "base/comma_list.h"
#include "cmd/commands.h"
#include "cmd/statistic/statistic.h"
#include "counters/sampler.h"
#include "print/diag.h"
#include "scope/words.h"

static int help(struct args *args __maybe_unused)
{
	print_usage(
		"Usage: @ statistic show [ link [ LINK ] ]\n"
		"       @ statistic mr [ KEY VALUE ]...\n"
		"       @ statistic mode [ supported ] [ link [ LINK ] ]\n"
		"       @ statistic set [ link LINK ] optional-counters NAME[,NAME]...\n"
		"       @ statistic unset [ link LINK ] optional-counters\n"
		"       @ statistic qp show [ link [ LINK ] ] [ KEY VALUE ]...\n"
		"       @ statistic qp mode [ link [ LINK ] ]\n"
		"       @ statistic qp set [ link LINK ] mode { auto [ CRITERIA ] [ OPTIONAL ] | off }\n"
		"       @ statistic qp set link LINK auto { CRITERIA on [ OPTIONAL ] | off }\n"
		"       @ statistic qp bind link DEV/PORT lqpn N[,N]... [ cntn N ]\n"
		"       @ statistic qp unbind link DEV/PORT cntn N [ lqpn N[,N]... ]\n"
		"       @ statistic qp { bind | unbind } [ link LINK ] pid N[,N]...\n"
		"       @ statistic watch [ link LINK ] [ qp ] [ interval SECONDS ] [ count N ]\n"
		"                            [ counters NAME[,NAME]... ]\n"
		"       @ statistic export [ file PATH ] [ link LINK | netns all ] [ counters NAME[,NAME]... ]\n"
		"where  LINK := DEV[/PORT]\n"
		"       CRITERIA := { type | pid | type,pid }\n"
		"       OPTIONAL := optional-counters { on | off }\n"
		"The keys:\n");
	listing_print_filters("mr", &mr_counter_listing);
	listing_print_filters("qp", &qp_counter_listing);
	return 0;
}

/* An optional LINK ends the command. */
static int show_last_link(struct args *args, int (*show)(const struct scope *scope))
{
	struct scope scope = SCOPE_ALL(args);

	return args->count && (scope_parse_link(&scope, args, LINK_ANY) || args_end(args)) ?
		       -1 :
		       show(&scope);
}

static int link_or_help(struct args *args, int (*run)(struct args *args))
{
	const struct command words[] = { { "link", run }, { "help", help } };

	return args_dispatch(args, "parameter", words, run);
}

/* "link LINK" or, for every link, @key; returns 1 after "help". */
static int parse_link_or_key(struct scope *scope, struct args *args, const char *key)
{
	const char *const words[] = { "link", "help", key };
	int word = args->count ? args_choose(args, "parameter", ABBREVIATED, words) : 1;

	*scope = SCOPE_ALL(args);
	if (word == 1)
		help(args);
	return word == 0 ? scope_parse_link(scope, args, LINK_PORTS) : word == 2 ? 0 : word;
}

static int change_optional(struct args *args, bool enable)
{
	struct scope scope;
	int result = parse_link_or_key(&scope, args, "optional-counters");

	if (result)
		return MIN(result, 0);
	return scope.word && args_expect(args, "optional-counters") ?
		       -1 :
		       optional_change(&scope, args, enable);
}

static int rebind(struct args *args, bool undo)
{
	struct scope scope;
	int result = parse_link_or_key(&scope, args, "pid");

	return result ? MIN(result, 0) : qp_rebind(&scope, args, undo);
}

static int show_link(struct args *args)
{
	return show_last_link(args, counters_show_ports);
}

static int show_mr(struct args *args)
{
	return listing_show(&mr_counter_listing, args);
}

static int show(struct args *args)
{
	static const struct command words[] = {
		{ "link", show_link },
		{ "mr", show_mr },
		{ "help", help },
	};

	return args_dispatch(args, "parameter", words, show_link);
}

static int mode_link(struct args *args)
{
	return show_last_link(args, optional_show_enabled);
}

/* iproute2 wants the link straight after "show"; people write "show link". */
static int mode_show(struct args *args)
{
	if (args->count == 2)
		args_accept(args, "link");
	return mode_link(args);
}

static int mode_supported_link(struct args *args)
{
	return show_last_link(args, optional_show_supported);
}

static int mode_supported(struct args *args)
{
	return link_or_help(args, mode_supported_link);
}

static int mode(struct args *args)
{
	static const struct command words[] = {
		{ "link", mode_link },
		{ "show", mode_show },
		{ "supported", mode_supported },
		{ "help", help },
	};

	return args_dispatch(args, "parameter", words, mode_link);
}

static int set(struct args *args)
{
	return change_optional(args, true);
}

static int unset(struct args *args)
{
	return change_optional(args, false);
}

static int qp_show(struct args *args)
{
	struct scope scope = SCOPE_ALL(args);

	if (!args_accept(args, "link"))
		return args_accept(args, "help") ? help(args) :
						   listing_show(&qp_counter_listing, args);
	if (args->count && scope_parse_link(&scope, args, LINK_ANY))
		return -1;
	return listing_show_in(&qp_counter_listing, &scope, args);
}

static int qp_mode_link(struct args *args)
{
	return show_last_link(args, qp_mode_show);
}

static int qp_mode(struct args *args)
{
	return link_or_help(args, qp_mode_link);
}

static int qp_set_link(struct args *args)
{
	static const struct {
		const char *name;
		int (*set)(const struct scope *scope, struct args *args);
	} spellings[] = { { "auto", qp_mode_set_auto }, { "mode", qp_mode_set } };
	struct scope scope;
	int spelling;

	if (args->count <= 1)
		return qp_mode_link(args);
	if (scope_parse_link(&scope, args, LINK_PORTS))
		return -1;
	spelling = args_choose(args, "parameter", ABBREVIATED, spellings);
	return spelling < 0 ? -1 : spellings[spelling].set(&scope, args);
}

static int qp_set_everywhere(struct args *args)
{
	return qp_mode_set(&SCOPE_ALL(args), args);
}

static int qp_set(struct args *args)
{
	static const struct command words[] = {
		{ "link", qp_set_link },
		{ "help", help },
		{ "mode", qp_set_everywhere },
	};

	return args_dispatch(args, "parameter", words, help);
}

static int qp_bind_link(struct args *args)
{
	return rebind(args, false);
}

static int qp_unbind_link(struct args *args)
{
	return rebind(args, true);
}

static int qp(struct args *args)
{
	static const struct command commands[] = {
		{ "show", qp_show }, { "list", qp_show },      { "mode", qp_mode },
		{ "set", qp_set },   { "bind", qp_bind_link }, { "unbind", qp_unbind_link },
		{ "help", help },
	};

	return args_dispatch(args, "parameter", commands, qp_show);
}

static int watch(struct args *args)
{
	return args_accept(args, "help") ? help(args) : watch_command(args);
}

static int export(struct args *args)
{
	return args_accept(args, "help") ? help(args) : export_command(args);
}

int statistic_command(struct args *args)
{
	static const struct command commands[] = {
		{ "show", show },   { "list", show },	  { "help", help }, { "qp", qp },
		{ "mr", show_mr },  { "mode", mode },	  { "set", set },   { "unset", unset },
		{ "watch", watch }, { "export", export },
	};

	return args_dispatch(args, "statistic command", commands, show);
}

int parse_counters(void *member, struct args *args)
{
	struct selection *selection = member;
	const char *list = args_value(args, "a list of counters");

	if (!list)
		return -1;
	for_each_item(item, list) {
		char name[COUNTER_NAME_SIZE];

		if (item.length >= sizeof(name) || selection->name_count == SELECTION_MAX_NAMES)
			return fail("counters takes at most %d names of at most %d bytes.",
				    SELECTION_MAX_NAMES, COUNTER_NAME_SIZE - 1);
		snprintf(name, sizeof(name), "%.*s", (int)item.length, item.text);
		selection_add(selection, name);
	}
	return selection->name_count ? 0 : fail("counters takes names, joined by commas.");
}
