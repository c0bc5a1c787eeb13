/* SPDX-License-Identifier: GPL-2.0-only */
/* The life of the kernel's own RDMA clients on each device, from their tracepoints. */
#ifndef MONITOR_CLIENTS_H
#define MONITOR_CLIENTS_H

/* Returns NULL, or why they cannot be watched. The rest do nothing unless this has worked. */
const char *clients_open(void);
void clients_close(void);

void clients_read(void);

/* Takes in the modules that have been loaded since. */
void clients_look(void);

#endif
