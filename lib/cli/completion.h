/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Completing a command line by parsing it. The word under the cursor is the
 * last. Whatever is about to read it offers what it would accept, and reading
 * it ends the program, so no command ever runs.
 */
#ifndef CLI_COMPLETION_H
#define CLI_COMPLETION_H

#include "base/util.h"

/* Silences everything else. @word is known by its address from here on. */
void completion_begin(const char *word);
bool is_being_completed(const char *word);

/* Kept if it begins as the word does. */
void completion_offer(const char *candidate);

/* Prints the offers, one to a line, and exits. */
_Noreturn void completion_end(void);

#endif
