/* SPDX-License-Identifier: GPL-2.0-only */
/* Attaching the programs. A descriptor holds each hook, so none can outlive the process. */
#ifndef PROBE_HOOKS_H
#define PROBE_HOOKS_H

#include <stdbool.h>

struct bpf_object;

bool hooks_need_stand_ins(void);

/* Call hooks_detach() even if this fails. */
int hooks_attach(struct bpf_object *object);

/* Probes the modules that have been loaded, or loaded anew, since the last time. */
void hooks_follow_modules(void);

void hooks_detach(void);

#endif
