/* SPDX-License-Identifier: GPL-2.0-only */
/* The one key that a redrawn screen takes: q, to leave. */
#ifndef SYS_KEYBOARD_H
#define SYS_KEYBOARD_H

#include <termios.h>

#include "base/util.h"

struct keyboard {
	bool is_open;
	struct termios former;
};

/* Does nothing unless standard input is a terminal. */
void keyboard_open(struct keyboard *keyboard);
void keyboard_close(const struct keyboard *keyboard);

/* What to wait on, or -1 while the keys belong to another job. Call it before each wait. */
int keyboard_listen(const struct keyboard *keyboard);

/* Once that descriptor is ready. */
bool keyboard_says_quit(void);

#endif
