// SPDX-License-Identifier: GPL-2.0-only
/* One interval of top: on a screen, in lines, or as JSON. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cmd/snoop/top.h"
#include "event/values.h"
#include "print/diag.h"
#include "print/grid.h"
#include "print/timestamp.h"

#define ROWS_IN_LINES 10
#define NAME_WIDTH 39 /* of an IPv6 address */
#define CELL_WIDTH 8
#define HEAD_ROWS 2 /* a blank line and the headings */

static void print_peer(const struct tally_row *row)
{
	print_string_pair("peer", row->name);
}

static void print_attribute(const struct tally_row *row)
{
	values_print_kind(row->key >> TALLY_CLASS_SHIFT, row->key & UINT16_MAX);
}

static void print_process(const struct tally_row *row)
{
	print_uint_pair("pid", (uint32_t)row->key);
	print_string_pair("comm", row->name);
}

static const struct {
	const char *heading, *key;
	void (*print_name)(const struct tally_row *row);
} tables[TALLY_TABLES] = {
	[BY_PEER] = { "PEER", "peers", print_peer },
	[BY_ATTRIBUTE] = { "ATTRIBUTE", "attributes", print_attribute },
	[BY_PROCESS] = { "PROCESS", "processes", print_process },
};

static void print_tally(const struct tally *tally, double seconds)
{
	print_uint_pair("mads", tally->counts[MADS]);
	print_uint_pair("requests", tally->counts[REQUESTS]);
	print_uint_pair("errors", tally->counts[ERRORS]);
	print_uint_pair("timeouts", tally->counts[TIMEOUTS]);
	print_fraction_pair("mad_rate", (double)tally->counts[MADS] / seconds);
	print_fraction_pair("request_rate", (double)tally->counts[REQUESTS] / seconds);
	print_fraction_pair("error_rate",
			    (double)(tally->counts[ERRORS] + tally->counts[TIMEOUTS]) / seconds);
	if (tally->timed) {
		print_uint_pair("mean_us", tally->total_us / tally->timed);
		print_uint_pair("max_us", tally->worst_us);
	}
}

static void print_as_json(const struct top *top, double seconds, uint64_t drops)
{
	print_row_begin();
	print_timestamp(top->start_ns);
	print_string_pair("event", "top");
	print_fraction_pair("interval", seconds);
	print_tally(&top->total, seconds);
	print_uint_pair("dropped", drops);
	for (size_t table = 0; table < TALLY_TABLES; table++) {
		struct tally_row **rows = tallies_sorted(&top->tallies, table);
		size_t count = top->tallies.rows[table].used;

		print_key(tables[table].key);
		print_objects_begin();
		for (size_t i = 0; i < (print_style.detail ? count : MIN(count, ROWS_IN_LINES));
		     i++) {
			print_object_begin();
			tables[table].print_name(rows[i]);
			print_tally(&rows[i]->tally, seconds);
			print_object_end();
		}
		print_objects_end();
		free(rows);
	}
	print_row_end();
}

/* Of a long path, the end tells more than the start. */
static void draw_row(struct grid *grid, const char *name, const struct tally *tally, double seconds)
{
	uint64_t failures = tally->counts[ERRORS] + tally->counts[TIMEOUTS];
	size_t length = strlen(name);

	if (length > NAME_WIDTH)
		grid_text(grid, COLOR_NAME, "...%s", name + length - NAME_WIDTH + strlen("..."));
	else
		grid_name(grid, COLOR_NAME, NAME_WIDTH, name);
	grid_rate(grid, CELL_WIDTH, (double)tally->counts[MADS] / seconds, "", false);
	grid_rate(grid, CELL_WIDTH, (double)tally->counts[REQUESTS] / seconds, "", false);
	grid_rate(grid, CELL_WIDTH, (double)failures / seconds, "", failures && grid->is_screen);
	if (tally->timed) {
		grid_duration(grid, CELL_WIDTH, tally->total_us / tally->timed);
		grid_duration(grid, CELL_WIDTH, tally->worst_us);
	} else {
		grid_text(grid, COLOR_NONE, "%*s%*s", CELL_WIDTH, "-", CELL_WIDTH, "-");
	}
	grid_end_line(grid);
}

static void draw_headings(struct grid *grid, const char *title)
{
	static const char *const headings[] = { "MAD/s", "REQ/s", "ERR/s", "MEAN", "WORST" };

	grid_name(grid, COLOR_NONE, NAME_WIDTH, title);
	for (size_t i = 0; i < ARRAY_SIZE(headings); i++)
		grid_value(grid, COLOR_NONE, CELL_WIDTH, headings[i]);
	grid_end_line(grid);
}

static void draw_table(struct grid *grid, const struct top *top, enum tally_table table,
		       size_t shown, double seconds)
{
	struct tally_row **rows = tallies_sorted(&top->tallies, table);
	size_t count = top->tallies.rows[table].used;
	char text[NAME_WIDTH + 1];

	snprintf(text, sizeof(text), shown < count ? "%s (%zu of %zu)" : "%s",
		 tables[table].heading, shown, count);
	grid_end_line(grid);
	draw_headings(grid, text);
	for (size_t i = 0; i < shown; i++) {
		snprintf(text, sizeof(text), "%.16s[%u]", rows[i]->name, (uint32_t)rows[i]->key);
		draw_row(grid, table == BY_PROCESS ? text : rows[i]->name, &rows[i]->tally,
			 seconds);
	}
	free(rows);
}

/* The tables take turns at the screen's lines, so a short one leaves more for the others. */
static void share_lines(const struct grid *grid, const struct top *top, size_t shown[TALLY_TABLES])
{
	size_t most = grid->is_screen || print_style.detail ? TALLY_MAX_ROWS : ROWS_IN_LINES;
	size_t used = grid->y;

	for (size_t turn = 0; turn < most && used < grid->height; turn++) {
		for (size_t table = 0; table < TALLY_TABLES; table++) {
			size_t lines = 1 + (turn ? 0 : HEAD_ROWS);

			if (turn < top->tallies.rows[table].used && used + lines <= grid->height) {
				shown[table]++;
				used += lines;
			}
		}
	}
}

void top_show(const struct top *top, uint64_t length_ns, uint64_t drops)
{
	double seconds = (double)length_ns / NS_PER_SECOND;
	size_t shown[TALLY_TABLES] = { 0 };
	char time[TIME_TEXT_SIZE];
	struct grid grid;

	if (print_style.json) {
		print_as_json(top, seconds, drops);
		return;
	}
	grid = top->draws ? grid_on_screen() : GRID_IN_LINES;
	if (top->draws)
		grid_paragraph(&grid, COLOR_WARNING, last_warning());
	grid_text(&grid, COLOR_NONE, "%s  %.6gs  %" PRIu64 " MADs  ",
		  time_text(time, "%FT%T", top->start_ns), seconds, top->total.counts[MADS]);
	grid_text(&grid, drops ? COLOR_FAILURE : COLOR_NONE, "%" PRIu64 " dropped", drops);
	grid_text(&grid, COLOR_NONE, "%s", top->draws ? "  q quits" : "");
	grid_end_line(&grid);

	share_lines(&grid, top, shown);
	for (size_t table = 0; table < TALLY_TABLES; table++)
		if (shown[table])
			draw_table(&grid, top, table, shown[table], seconds);
	if (!top->draws)
		grid_end_line(&grid);
	grid_end(&grid);
}
