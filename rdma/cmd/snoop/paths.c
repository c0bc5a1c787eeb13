// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/snoop/paths.h"
#include "print/diag.h"

/* "-" is @standard_fd. */
static bool find_file(const char *path, int standard_fd, struct stat *status)
{
	return !(strcmp(path, "-") ? stat(path, status) : fstat(standard_fd, status));
}

static bool is_same_file(const struct stat *one, const struct stat *other)
{
	return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

/* If the folder cannot be listed, opening the file tells what is wrong. */
static void find_inputs(struct query *query)
{
	struct file_set set = { 0 };
	struct stat status;

	if (query->mads.inputs.count == 1 && strcmp(query->read_path, "-") != 0)
		file_set_find_all(&set, query->read_path);
	if (set.count && stat(query->read_path, &status)) {
		file_set_free(&query->mads.inputs);
		query->mads.inputs = set;
		query->mads.reads_set = true;
		return;
	}
	if (set.count)
		notice("Note: reading %s alone, and not the set beside it, which begins with %s.",
		       query->read_path, set.paths[0]);
	file_set_free(&set);
	file_set_sort(&query->mads.inputs);
}

static int check_is_no_input(const struct query *query, const char *path, const char *name)
{
	struct stat input, output;

	if (!find_file(path, STDOUT_FILENO, &output) || S_ISCHR(output.st_mode) ||
	    S_ISSOCK(output.st_mode))
		return 0;
	for (size_t i = 0; i < query->mads.inputs.count; i++)
		if (find_file(query->mads.inputs.paths[i], STDIN_FILENO, &input) &&
		    is_same_file(&input, &output))
			return fail("%s is the file that is being read; write to another.", name);
	return 0;
}

static int check_rotation(const struct query *query)
{
	const char *path = query->write_path;
	struct file_set set = { 0 };
	struct stat status;
	int result = 0;

	if (!strcmp(path, "-") || (!stat(path, &status) && !S_ISREG(status.st_mode)))
		return fail("'size' makes files whose names begin alike, and '%s' is no file.",
			    path);
	file_set_find(&set, path);
	for (size_t i = 0; i < set.count && !result; i++)
		result = check_is_no_input(query, set.paths[i], set.paths[i]);
	file_set_free(&set);
	return result;
}

static int check_output(struct query *query, const struct stat *output)
{
	struct stat other;

	query->writes_to_stdout = !strcmp(query->write_path, "-") ||
				  (!fstat(STDOUT_FILENO, &other) && is_same_file(&other, output) &&
				   (!S_ISCHR(output->st_mode) || isatty(STDOUT_FILENO)));
	if (query->writes_to_stdout && (query->summary || query->top))
		return fail("'write %s' takes standard output, which leaves none for '%s'.",
			    query->write_path, query->summary ? "summary" : "top");
	if (query->writes_to_stdout && isatty(STDOUT_FILENO))
		return fail(
			"A capture is not for a terminal; redirect it, or pipe it into 'wireshark -k -i -'.");
	if (S_ISREG(output->st_mode) && !fstat(STDERR_FILENO, &other) &&
	    is_same_file(&other, output))
		return fail("Standard error goes to the same file, and would damage the capture.");
	return 0;
}

int paths_check(struct query *query)
{
	struct stat output;

	find_inputs(query);
	if (!query->write_path)
		return check_is_no_input(query, "-", "Standard output");
	if (query->rotation.bytes)
		return check_rotation(query);
	if (check_is_no_input(query, query->write_path, query->write_path))
		return -1;
	return find_file(query->write_path, STDOUT_FILENO, &output) ? check_output(query, &output) :
								      0;
}
