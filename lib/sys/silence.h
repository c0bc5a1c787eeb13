/* SPDX-License-Identifier: GPL-2.0-only */
/* Libraries print warnings of their own, and scripts parse stderr with the JSON. */
#ifndef SYS_SILENCE_H
#define SYS_SILENCE_H

/* Returns what restore_stderr() takes. */
int silence_stderr(void);
void restore_stderr(int saved);

#endif
