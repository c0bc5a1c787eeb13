// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "base/memory.h"
#include "pcap/recorded.h"

/* They stay in order. Files come in that order too, unless the clock was set back. */
void recorded_add(struct recorded *recorded, struct time_span span)
{
	size_t first, end = recorded->count;

	while (end && recorded->spans[end - 1].first_ns > span.last_ns)
		end--;
	for (first = end; first && recorded->spans[first - 1].last_ns >= span.first_ns; first--) {
		span.first_ns = MIN(span.first_ns, recorded->spans[first - 1].first_ns);
		span.last_ns = MAX(span.last_ns, recorded->spans[first - 1].last_ns);
	}
	recorded->spans = resize_array(recorded->spans, recorded->count + 1, sizeof(span));
	memmove(recorded->spans + first + 1, recorded->spans + end,
		(recorded->count - end) * sizeof(span));
	recorded->spans[first] = span;
	recorded->count = recorded->count + 1 - (end - first);
}

bool recorded_find_gap(const struct recorded *recorded, struct time_span window,
		       struct time_span *gap)
{
	*gap = window;
	for (size_t i = 0; i < recorded->count; i++) {
		const struct time_span *span = &recorded->spans[i];

		if (span->first_ns > gap->first_ns) {
			gap->last_ns = MIN(gap->last_ns, span->first_ns);
			break;
		}
		gap->first_ns = MAX(gap->first_ns, span->last_ns);
	}
	return gap->first_ns < gap->last_ns;
}
