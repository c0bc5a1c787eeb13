/* SPDX-License-Identifier: GPL-2.0-only */
/* Process names, read from /proc once for each process. */
#ifndef SYS_PROCESS_NAMES_H
#define SYS_PROCESS_NAMES_H

#include "base/util.h"

/* NULL if the process is gone or hidden. Valid until the next call. */
const char *comm_of(uint32_t pid);

/* Call between commands: names change and pids are reused. */
void comm_forget(void);

#endif
