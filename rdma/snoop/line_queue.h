/* SPDX-License-Identifier: GPL-2.0-only */
/* Printing lines in a second thread, while the first reads and pairs the next MADs. */
#ifndef SNOOP_LINE_QUEUE_H
#define SNOOP_LINE_QUEUE_H

#include "mad/frame.h"
#include "snoop/sighting.h"

/* False if the caller has to print by itself. Otherwise it may print nothing but notices. */
bool line_queue_start(void);
void line_queue_stop(void);

/* The next line's record and sighting, for the caller to fill in and then add, or not. */
union record_buffer *line_queue_record(void);
struct sighting *line_queue_sighting(void);
void line_queue_add(struct sighting *sighting);

#endif
