/* SPDX-License-Identifier: GPL-2.0-only */
/* Asking for the state and the progress of QPs, which costs a firmware command for each. */
#ifndef COLLECT_QP_SURVEY_H
#define COLLECT_QP_SURVEY_H

#include "collect/qp/watch.h"

/* With the paths and the DEVX QPs of the jobs that already run. */
void survey_at_start(struct qp_collector *watch);

/* False if the listing has failed. */
bool survey_all(struct watched_device *watched);
void survey_in_turn(struct watched_device *watched, double most);
void survey_uncounted(struct watched_device *watched, double most);

/* Those that were in ERR at the last poll, and may only have been on their way out. */
void survey_suspects(struct watched_device *watched);

#endif
