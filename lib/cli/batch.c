// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cli/batch.h"
#include "print/diag.h"
#include "print/output.h"
#include "sys/loop.h"

#define UTF8_BOM "\xef\xbb\xbf"
#define BLANKS " \t"

struct batch {
	FILE *file;
	const char *path;
	void *context;
	unsigned long line_number;
	bool after_cr;
	char *words[BATCH_MAX_WORDS];
	char line[BATCH_MAX_LINE + 1];
};

static int bad_line(const struct batch *batch, const char *problem)
{
	return fail("%s:%lu: %s", batch->path, batch->line_number, problem);
}

/*
 * Turns CRLF and a lone CR into '\n'. It never looks ahead, which would hold
 * back a command that arrives through a pipe.
 */
static int next_char(struct batch *batch)
{
	int c = getc(batch->file);

	if (c == '\n' && batch->after_cr)
		c = getc(batch->file);
	batch->after_cr = c == '\r';
	return c == '\r' ? '\n' : c;
}

/* Reads one line of the file to batch->line + @start. Returns 1, or 0 at the end. */
static int read_line(struct batch *batch, size_t start)
{
	char *line = batch->line + start;
	size_t length = 0;
	int c;

	batch->line_number++;
	while ((c = next_char(batch)) != EOF && c != '\n') {
		if (!c)
			return bad_line(batch, "NUL byte; is this UTF-16? Save the file as UTF-8.");
		if (start + length == BATCH_MAX_LINE)
			return fail("%s:%lu: the command is longer than %d bytes.", batch->path,
				    batch->line_number, BATCH_MAX_LINE);
		line[length++] = (char)c;
	}
	if (ferror(batch->file))
		return fail("Cannot read \"%s\": %s", batch->path, strerror(errno));
	line[length] = '\0';

	/* On any line, because files get concatenated. */
	if (!strncmp(line, UTF8_BOM, strlen(UTF8_BOM)))
		memmove(line, line + strlen(UTF8_BOM), length + 1 - strlen(UTF8_BOM));
	line[strcspn(line, "#")] = '\0';
	return c != EOF || length;
}

/* Reads a line and its continuations. Returns 1, or 0 at the end. */
static int read_command(struct batch *batch)
{
	int got = read_line(batch, 0);

	while (got > 0) {
		size_t length = strlen(batch->line);

		if (!length || batch->line[length - 1] != '\\')
			break;
		got = read_line(batch, length - 1);
		if (!got) {
			batch->line_number--;
			return bad_line(batch, "the file ends after a backslash.");
		}
	}
	return got;
}

static int split_words(struct batch *batch, struct args *args)
{
	char *at = batch->line;

	*args = (struct args){ .words = batch->words, .context = batch->context };
	while (*(at += strspn(at, BLANKS))) {
		char *word = at;

		if (args->count == BATCH_MAX_WORDS)
			return fail("%s:%lu: the command has more than %d words.", batch->path,
				    batch->line_number, BATCH_MAX_WORDS);
		if (*at == '"' || *at == '\'') {
			at = strchr(++word, *at);
			if (!at)
				return bad_line(batch, "Unterminated quoted string.");
		} else {
			at += strcspn(at, BLANKS);
		}
		if (*at)
			*at++ = '\0';
		batch->words[args->count++] = word;
	}
	return 0;
}

static int run_commands(struct batch *batch, bool force, int (*run)(struct args *args))
{
	int got, result = 0;
	struct args args;

	while ((got = read_command(batch)) > 0) {
		if (split_words(batch, &args))
			return -1;
		if (args.count && run(&args)) {
			result = fail("Command failed %s:%lu", batch->path, batch->line_number);
			if (!force)
				break;
		}
		/* Whoever feeds a pipe may be waiting for this line's answer. */
		if (out_flush())
			return -1;
		if (loop_was_interrupted())
			break;
	}
	return got < 0 ? -1 : result;
}

int batch_run(const char *path, bool force, int (*run)(struct args *args), void *context)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	struct batch *batch;
	int result;

	if (!file)
		return fail("Cannot open file \"%s\" for reading: %s", path, strerror(errno));

	batch = resize_array(NULL, 1, sizeof(*batch));
	*batch = (struct batch){ .file = file, .path = path, .context = context };
	result = run_commands(batch, force, run);
	free(batch);
	if (file != stdin)
		fclose(file);
	return result;
}
