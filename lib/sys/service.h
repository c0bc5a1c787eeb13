/* SPDX-License-Identifier: GPL-2.0-only */
/* Running under systemd, as sd_notify(3) and systemd.exec(5) describe it. */
#ifndef SYS_SERVICE_H
#define SYS_SERVICE_H

#include "base/util.h"

/* If so, a line may begin with its priority, as in "<3>". */
bool stdout_is_journal(void);

/* Does nothing outside a service that waits for it. */
void service_tell_ready(void);

#endif
