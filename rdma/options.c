// SPDX-License-Identifier: GPL-2.0-only
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/completion.h"
#include "options.h"
#include "print/diag.h"
#include "print/print.h"

#define FLAG_LETTERS "Vhdropjfctv"
#define NOT_AN_OPTION 1

static const struct option long_options[] = {
	{ "version", no_argument, NULL, 'V' },	   { "help", no_argument, NULL, 'h' },
	{ "details", no_argument, NULL, 'd' },	   { "raw", no_argument, NULL, 'r' },
	{ "oneline", no_argument, NULL, 'o' },	   { "pretty", no_argument, NULL, 'p' },
	{ "json", no_argument, NULL, 'j' },	   { "force", no_argument, NULL, 'f' },
	{ "batch", required_argument, NULL, 'b' }, { "color", no_argument, NULL, 'c' },
	{ "timestamp", no_argument, NULL, 't' },   { "verbose", no_argument, NULL, 'v' },
	{ "netns", required_argument, NULL, 'n' }, { 0 },
};

static bool is_bundle(const char *letters)
{
	letters += strspn(letters, FLAG_LETTERS);
	return !*letters || *letters == 'b';
}

/*
 * Turns -json or -js into -j, in place. What reads as a bundle stays one
 * (-for is -f -o -r), unless it is a whole name, as -batch is. With two dashes
 * too the first name wins, so that --ver stays --version.
 */
static void shorten_name(char *word)
{
	size_t dashes = strspn(word, "-");
	const char *name = word + dashes;

	if (!dashes || dashes > 2 || !*name)
		return;
	for (const struct option *option = long_options; option->name; option++) {
		if (!strcmp(name, option->name) ||
		    (abbreviates(name, option->name) && (dashes == 2 || !is_bundle(name)))) {
			word[1] = (char)option->val;
			word[2] = '\0';
			return;
		}
	}
}

enum color_mode {
	COLOR_ALWAYS,
	COLOR_AUTO,
	COLOR_NEVER,
};

/* -c=WHEN, as ip(8) has it, which getopt cannot read. Returns NULL for any other word. */
static char *color_argument(char *word)
{
	char *name = word + strspn(word, "-"), *equals = strchr(word, '=');

	if (name == word || !equals || equals == name || strncmp(name, "color", equals - name) != 0)
		return NULL;
	return equals + 1;
}

static bool wants_color(enum color_mode mode)
{
	const char *opted_out = getenv("NO_COLOR");

	if (print_style.json || mode != COLOR_AUTO)
		return !print_style.json && mode == COLOR_ALWAYS;
	return !(opted_out && *opted_out) && isatty(STDOUT_FILENO);
}

static int read_layout(void)
{
	const char *layout = getenv("RDMA_LAYOUT");

	if (!layout || !*layout)
		return 0;
	if (strcmp(layout, "6.1") != 0)
		return fail("Unknown RDMA_LAYOUT '%s'. Set it to 6.1, or unset it.", layout);
	print_style.flat = true;
	return 0;
}

int options_parse(struct options *options, int argc, char **argv)
{
	static const char *const color_modes[] = { "always", "auto", "never" };
	bool *const switches[] = {
		['r'] = &print_style.raw,     ['o'] = &print_style.oneline,
		['p'] = &print_style.pretty,  ['j'] = &print_style.json,
		['f'] = &options->force,      ['t'] = &print_style.timestamps,
		['v'] = &print_style.verbose,
	};
	struct args *args = &options->args;
	int color = COLOR_AUTO;

	*options = (struct options){ .args.words = argv + 1 };
	print_style = (struct print_style){ 0 };
	while (optind < argc) {
		const char *word = argv[optind];
		char *when = color_argument(argv[optind]);
		int letter;

		if (when) {
			color = args_choose(&((struct args){ .words = &when, .count = 1 }), "color",
					    IN_FULL, color_modes);
			if (color < 0)
				return -1;
			optind++;
			continue;
		}
		/* ip(8)'s option, which getopt would take for -b with a file. */
		if (strlen(word) > 2 && abbreviates(word, "-brief") && access(word + 2, F_OK))
			return fail(
				"Unknown option '%s'. Unlike ip, rdma has no brief form; -o gives one line for each row.",
				word);
		shorten_name(argv[optind]);
		/* The leading '-' keeps the words in order, so that argv[optind] is the next. */
		letter = getopt_long(argc, argv, "-:" FLAG_LETTERS "b:n:", long_options, NULL);
		if (letter < 0)
			break;

		if (letter < (int)ARRAY_SIZE(switches) && switches[letter]) {
			*switches[letter] = true;
			continue;
		}

		switch (letter) {
		case NOT_AN_OPTION:
			args->words[args->count++] = optarg;
			break;
		case 'V':
			options->version = true;
			return 0;
		case 'h':
			options->help = true;
			return 0;
		case 'd':
			print_style.detail++;
			break;
		case 'c':
			color = COLOR_ALWAYS;
			break;
		case 'b':
			options->batch_file = optarg;
			break;
		case 'n':
			options->netns = optarg;
			break;
		case ':':
			if (optopt == 'n')
				return fail("-n option requires an argument: a network namespace.");
			return fail("-b option requires an argument: a file of commands, or - for "
				    "standard input.");
		default:
			return fail(
				"Unknown option '%s'. Valid here: -Version, -help, -details, -raw, "
				"-oneline, -pretty, -json, -force, -batch FILE, -color[=WHEN], "
				"-timestamp, -verbose, -netns NETNS.",
				word);
		}
	}
	while (optind < argc)
		args->words[args->count++] = argv[optind++];
	print_style.color = wants_color(color);
	return read_layout();
}

void options_offer(const char *word)
{
	char name[32];

	for (const struct option *option = long_options; option->name; option++) {
		snprintf(name, sizeof(name), "%s%s", word[1] == '-' ? "--" : "-", option->name);
		completion_offer(name);
	}
}
