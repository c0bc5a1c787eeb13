/* SPDX-License-Identifier: GPL-2.0-only */
/* MADs counted by peer, attribute and process, in bounded memory: for top and the summary. */
#ifndef SNOOP_TALLY_H
#define SNOOP_TALLY_H

#include "base/histogram.h"
#include "event/event.h"

enum tally_table {
	BY_PEER,
	BY_ATTRIBUTE,
	BY_PROCESS,
	TALLY_TABLES
};

enum tally_count {
	REQUESTS,
	REPLIES,
	ERRORS,
	TIMEOUTS,
	RESENDS,
	UNANSWERED,
	MADS,
	TALLY_COUNTS
};

struct tally {
	uint64_t events; /* by which rows are ranked */
	uint64_t counts[TALLY_COUNTS];
	uint64_t timed, total_us, worst_us; /* the replies that have a latency */
};

struct tally_row {
	struct tally tally;
	struct histogram *latency_us; /* NULL, or freed with the row */
	uint64_t
		key; /* a process's ends with its pid; an attribute's is its class above its number */
	char name[];
};

#define TALLY_CLASS_SHIFT 16
#ifndef TALLY_MAX_ROWS
#define TALLY_MAX_ROWS 16384
#endif

/* A full table forgets its quieter half, so a busy newcomer is never left out. */
struct tallies {
	size_t most_rows[TALLY_TABLES];
	struct id_map rows[TALLY_TABLES];
	bool has_warned;
};

/* These add the row if it is new. It lasts until the next is added. */
struct tally_row *tally_of_peer(struct tallies *tallies, const struct peer *peer);
struct tally_row *tally_of_attribute(struct tallies *tallies, uint8_t class, uint16_t attr);
struct tally_row *tally_of_process(struct tallies *tallies, uint32_t pid, const char *comm);

void tally_add(struct tally *tally, const struct event *event);
/* The busiest first, in an array that the caller frees. */
struct tally_row **tallies_sorted(const struct tallies *tallies, enum tally_table table);
void tallies_clear(struct tallies *tallies);

#endif
