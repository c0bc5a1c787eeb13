/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the fuzzers share. They run the whole program, linked so that it has a
 * pretend kernel, clock and pair of files, and can change no real one.
 */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include "base/util.h"

struct bytes {
	const uint8_t *data;
	size_t size;
};

/* The only names that can be opened: one to read, and one to write and then read. */
#define INPUT_FILE "input"
#define SCRATCH_FILE "scratch"

extern struct bytes input_file;

/* Netlink messages, handed out one for each read. With no data there is no RDMA kernel. */
extern struct bytes kernel_tape;

/* Runs the program. Returns its standard output, which the caller frees. */
char *run_words(int argc, char **argv, int *status);

/* The same for words between spaces; but with -j it aborts unless the output is JSON. */
char *run_line(int *status, const char *format, ...) __printf(2, 3);

/* One of the ways to print, by any number. */
const char *some_options(unsigned int choice);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
