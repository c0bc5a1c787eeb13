// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cli/batch.h"
#include "cli/completion.h"
#include "cmd/commands.h"
#include "config.h"
#include "kernel/dump.h"
#include "options.h"
#include "print/diag.h"
#include "print/output.h"
#include "sys/netns.h"
#include "sys/privilege.h"

static int help(struct args *args __maybe_unused)
{
	return print_usage(
		"Usage: @ [ OPTIONS ] OBJECT { COMMAND | help }\n"
		"       @ [ -f[orce] ] -b[atch] FILE\n"
		"where  OBJECT := { dev | link | resource | monitor | system | statistic | snoop | help }\n"
		"       OPTIONS := { -V[ersion] | -d[etails] | -j[son] | -p[retty] | -r[aw] | -o[neline] |\n"
		"                    -c[olor][={ always | auto | never }] | -t[imestamp] | -v[erbose] |\n"
		"                    -n[etns] NETNS }\n"
		"Give -d twice for what only the driver knows.\n");
}

/* The third word is where scripts look for iproute2's version. */
static int version(void)
{
	return print_usage("@ utility, iproute2-7.2.0 compatible, version " VERSION ", " FEATURES
			   "\n");
}

static int run_command(struct args *args)
{
	static const struct command objects[] = {
		{ "help", help },
		{ "dev", dev_command },
		{ "link", link_command },
		{ "resource", resource_command },
		{ "system", system_command },
		{ "statistic", statistic_command },
		{ "monitor", monitor_command },
		{ "snoop", snoop_command },
	};
	struct kernel *kernel = args->context;
	int result = args_dispatch(args, "object", objects, help);

	if (kernel->doubtful_dumps)
		notice("Warning: objects came and went throughout %d passes, so the kernel may have skipped some.",
		       DUMP_MAX_PASSES);
	if (kernel->has_unnamed_owners)
		notice("Note: some objects belong to processes whose names are hidden here, by a PID namespace or by /proc, so 'comm' and 'job' could not match them.");
	if (kernel->owner_error)
		result = fail("Cannot tell whose some objects are: %s.",
			      strerror(-kernel->owner_error));
	kernel->doubtful_dumps = 0;
	kernel->owner_error = 0;
	kernel->has_unnamed_owners = false;
	kernel_end_command(kernel);
	return result;
}

/* @argv is "--complete", the words so far, and the one under the cursor. */
static _Noreturn void complete(struct kernel *kernel, int argc, char **argv)
{
	char *word = argv[argc - 1];
	struct options options;

	completion_begin(word);
	if (word[0] == '-') {
		options_offer(word);
	} else if (!options_parse(&options, argc - 1, argv)) {
		options.args.words[options.args.count++] = word;
		options.args.context = kernel;
		run_command(&options.args);
	}
	completion_end();
}

static int enter_netns(const char *word)
{
	int fd = open_netns(word), err = fd < 0 ? 0 : netns_enter(fd);

	if (err == -EINVAL)
		return fail("\"%s\" is not a network namespace.", word);
	if (err)
		return fail("Cannot enter network namespace \"%s\": %s.%s", word, strerror(-err),
			    err == -EPERM && !has_capability(CAP_SYS_ADMIN) ?
				    " This takes CAP_SYS_ADMIN; run it as root." :
				    "");
	return MIN(fd, 0);
}

static int run(struct kernel *kernel, int argc, char **argv)
{
	struct options options;

	if (argc > 2 && !strcmp(argv[1], "--complete"))
		complete(kernel, argc - 1, argv + 1);
	if (options_parse(&options, argc, argv))
		return -1;

	options.args.context = kernel;
	if (options.version)
		return version();
	if (options.help)
		return help(&options.args);
	if (options.netns && enter_netns(options.netns))
		return -1;
	if (options.batch_file)
		return batch_run(options.batch_file, options.force, run_command, kernel);
	return run_command(&options.args);
}

int main(int argc, char **argv)
{
	struct kernel *kernel = zeroed(sizeof(*kernel));
	int result;

	out_init();
	result = run(kernel, argc, argv);
	if (out_flush())
		result = fail("Cannot write to standard output: %s.",
			      write_error_text(out_error()));
	kernel_drop_caches(kernel);
	netlink_close(&kernel->socket);
	free(kernel);
	return result ? EXIT_FAILURE : EXIT_SUCCESS;
}
