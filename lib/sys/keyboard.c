// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <unistd.h>

#include "sys/keyboard.h"

/* A job in the background is stopped if it reads the terminal or sets its modes. */
static bool is_in_foreground(void)
{
	return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

void keyboard_open(struct keyboard *keyboard)
{
	keyboard->is_open = is_in_foreground() && !tcgetattr(STDIN_FILENO, &keyboard->former);
}

void keyboard_close(const struct keyboard *keyboard)
{
	if (keyboard->is_open && is_in_foreground())
		tcsetattr(STDIN_FILENO, TCSANOW, &keyboard->former);
}

/* The modes are set each time, because a shell puts its own back when it suspends a job. */
int keyboard_listen(const struct keyboard *keyboard)
{
	struct termios modes = keyboard->former;

	modes.c_lflag &= ~(ICANON | ECHO);
	modes.c_cc[VMIN] = modes.c_cc[VTIME] = 0;
	return keyboard->is_open && is_in_foreground() &&
			       !tcsetattr(STDIN_FILENO, TCSANOW, &modes) ?
		       STDIN_FILENO :
		       -1;
}

bool keyboard_says_quit(void)
{
	char keys[64];
	ssize_t count = is_in_foreground() ? read(STDIN_FILENO, keys, sizeof(keys)) : 0;

	return count > 0 && (memchr(keys, 'q', count) || memchr(keys, 'Q', count));
}
