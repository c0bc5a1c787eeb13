// SPDX-License-Identifier: GPL-2.0-only
/* What watch shows on a terminal. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cmd/statistic/rate_table.h"
#include "print/grid.h"
#include "print/timestamp.h"
#include "sys/loop.h"
#include "sys/process.h"

#define TREND_LENGTH 256
#define UNKNOWN (-1.0)
#define HEAD_ROWS 2
#define LABEL_SIZE 384
#define BITS_WIDTH 10
#define COUNT_WIDTH 8
#define NAME_WIDTH 32

struct trend {
	double rates[TREND_LENGTH]; /* the latest last */
	size_t count;
};

/* A set's summary, or one of its counters. */
struct line {
	struct counter_set *set;
	const char *name; /* NULL for the summary */
	struct counter *counter;
	double urgency;
	size_t place;
};

struct rate_table {
	struct grid grid;
	struct line *lines;
	size_t count;
	struct counter_set *set; /* whose lines are being added */
	bool is_by_counter;
	int label_width;
};

static double rate_of(const struct counter *counter)
{
	return counter && counter->has_rate ? counter->rate : UNKNOWN;
}

/* Both directions, in bytes if the driver counts those. */
static double load_of(const struct counter_set *set)
{
	const struct counter *traffic = set->traffic;

	for (enum traffic tx = TX_BYTES; tx < TRAFFIC_KINDS; tx += 2)
		if (traffic[tx].has_value || traffic[tx].has_rate)
			return traffic[tx].has_rate && traffic[tx + 1].has_rate ?
				       traffic[tx].rate + traffic[tx + 1].rate :
				       UNKNOWN;
	return UNKNOWN;
}

static void extend_trend(struct counter *counter, double rate)
{
	struct trend *trend = counter->history ?: zeroed(sizeof(*trend));

	counter->history = trend;
	if (trend->count == TREND_LENGTH)
		memmove(trend->rates, trend->rates + 1, --trend->count * sizeof(rate));
	trend->rates[trend->count++] = rate;
}

static bool is_rising_error(const struct counter *counter)
{
	return counter && counter->is_error && rate_of(counter) > 0;
}

static void add_line(const char *name, struct counter *counter, void *context)
{
	struct rate_table *table = context;
	double rate = name ? rate_of(counter) : load_of(table->set);
	const struct counter *errors = table->is_by_counter ? counter : &table->set->errors;
	double urgency = table->is_by_counter ? rate : load_of(table->set);
	struct line line;

	if (counter && table->set->interval_ns)
		extend_trend(counter, rate);
	line = (struct line){ table->set, name, counter, is_rising_error(errors) ? 1e30 : urgency,
			      table->count };
	*append(table->lines, table->count) = line;
}

/* It was quiet until now, and a column should be the same moment on every line. */
static void catch_up(struct counter *counter, const struct trend *model)
{
	for (size_t past = 1; model && past < model->count; past++)
		extend_trend(counter, 0);
}

/* An error or a sign of congestion that has risen keeps its line, so that looking away misses none. */
static void add_summary(struct rate_table *table, struct counter_set *set)
{
	add_line(NULL, &set->traffic[TX_BYTES], table);
	for (size_t i = 0; i < set->count; i++) {
		struct counter *counter = &set->counters[i];

		if (counter->is_error ? !counter->growth && !counter->is_stuck :
					!counter->congestion || !counter->growth)
			continue;
		if (!counter->history)
			catch_up(counter, set->traffic[TX_BYTES].history);
		add_line(counter->name, counter, table);
	}
}

static int compare_urgency(const void *a, const void *b)
{
	const struct line *one = a, *other = b;

	if (one->urgency != other->urgency)
		return one->urgency > other->urgency ? -1 : 1;
	return one->place < other->place ? -1 : 1;
}

static int format_label(char label[LABEL_SIZE], const struct counter_set *set)
{
	char *end = label + sprintf(label, "%s/%u", set->device_name, set->port);

	if (set->is_qp)
		end += sprintf(end, " %u", set->cntn);
	if (set->is_unbound)
		end += sprintf(end, " unbound");
	if (set->pid)
		end += sprintf(end, " %s[%u]", set->comm, set->pid);
	if (*set->job)
		end += sprintf(end, " %s", set->job);
	if (set->pid && print_style.detail)
		end += sprintf(end, " %.128s", process_cgroup(set->pid) ?: "");
	return (int)(end - label);
}

static void draw_rate(struct grid *grid, const struct counter *counter, bool as_bits, int width)
{
	grid_rate(grid, width, rate_of(counter) * (as_bits ? 8 : 1), as_bits ? "b/s" : "",
		  is_rising_error(counter));
}

static void draw_trend(struct grid *grid, const struct counter *counter, enum color color)
{
	const struct trend *trend = counter ? counter->history : NULL;
	size_t count;

	if (!trend)
		return;
	grid_text(grid, COLOR_NONE, "  ");
	count = MIN(trend->count, grid_columns_left(grid));
	grid_sparkline(grid, color, trend->rates + trend->count - count, count);
}

static void draw_summary(struct grid *grid, const struct counter_set *set)
{
	unsigned int sides = counter_set_slow_sides(set);

	for (enum traffic kind = 0; kind < TRAFFIC_KINDS; kind++)
		draw_rate(grid, &set->traffic[kind], kind <= RX_BYTES,
			  kind <= RX_BYTES ? BITS_WIDTH : COUNT_WIDTH);
	draw_rate(grid, &set->errors, false, COUNT_WIDTH);
	if (sides)
		grid_text(grid, COLOR_WARNING, "  slow: %s", slow_side_names[sides]);
	else
		draw_trend(grid, &set->traffic[TX_BYTES], COLOR_NONE);
}

static void draw_counter(struct grid *grid, const struct line *line)
{
	const struct counter *counter = line->counter;
	enum color color = is_rising_error(counter) ? COLOR_FAILURE : COLOR_NONE;

	grid_text(grid, color, " %-*.*s", NAME_WIDTH, NAME_WIDTH, line->name);
	draw_rate(grid, counter, strcasestr(line->name, "bytes") || strstr(line->name, "Octets"),
		  BITS_WIDTH);
	draw_trend(grid, counter, color);
}

/* Under its port's summary, with the rate in the column of errors. */
static void draw_error(struct rate_table *table, const struct counter *counter)
{
	struct grid *grid = &table->grid;
	int width = table->label_width + 2 * BITS_WIDTH + 2 * COUNT_WIDTH;
	enum color color = is_rising_error(counter) ? COLOR_FAILURE : COLOR_WARNING;
	char text[LABEL_SIZE];

	if (counter->is_stuck)
		snprintf(text, sizeof(text), "  %s, stuck at its limit", counter->name);
	else
		snprintf(text, sizeof(text), "  %s%s +%" PRIu64, counter->congestion ? "~ " : "",
			 counter->name, counter->growth);
	grid_name(grid, color, width, text);
	draw_rate(grid, counter, false, COUNT_WIDTH);
	draw_trend(grid, counter, color);
}

static void draw_line(struct rate_table *table, const struct line *line)
{
	struct grid *grid = &table->grid;
	char label[LABEL_SIZE];

	format_label(label, line->set);
	if (table->is_by_counter || !line->name)
		grid_name(grid, COLOR_NAME, table->label_width, label);
	if (!line->name)
		draw_summary(grid, line->set);
	else if (table->is_by_counter)
		draw_counter(grid, line);
	else
		draw_error(table, line->counter);
	grid_end_line(grid);
}

static void draw_head(struct rate_table *table, const char *label, uint64_t interval_ns)
{
	struct grid *grid = &table->grid;
	char clock[TIME_TEXT_SIZE];

	grid_text(grid, COLOR_NONE,
		  "%s  every %gs  ? unknown  ! rising errors  ~ congestion  q quits",
		  time_text(clock, "%T", clock_ns(CLOCK_REALTIME)),
		  (double)interval_ns / NS_PER_SECOND);
	grid_end_line(grid);
	grid_name(grid, COLOR_NONE, table->label_width, label);
	if (table->is_by_counter)
		grid_text(grid, COLOR_NONE, " %-*s%*s  TREND", NAME_WIDTH, "COUNTER", BITS_WIDTH,
			  "RATE/s");
	else
		grid_text(grid, COLOR_NONE, "%*s%*s%*s%*s%*s  TREND", BITS_WIDTH, "TX", BITS_WIDTH,
			  "RX", COUNT_WIDTH, "TXPKT/s", COUNT_WIDTH, "RXPKT/s", COUNT_WIDTH,
			  "ERR/s");
	grid_end_line(grid);
}

const char *rate_table_why_empty(const struct sampler *sampler)
{
	for (size_t i = 0; i < sampler->count; i++)
		if (!sampler->sets[i]->is_unbound)
			return NULL;
	if (sampler->takes_qps)
		return "No QP is bound to a counter yet; see 'statistic qp set mode auto pid'.";
	return "There is no such port now; waiting for one.";
}

void rate_table_draw(const struct sampler *sampler, uint64_t interval_ns, const char *note)
{
	const char *heading = sampler->takes_qps ? "LINK CNTN PROCESS" : "LINK";
	struct rate_table table = {
		.grid = grid_on_screen(),
		.is_by_counter = sampler->selection.name_count || sampler->selection.is_everything,
		.label_width = (int)strlen(heading),
	};
	const char *why_empty = rate_table_why_empty(sampler);
	struct grid *grid = &table.grid;
	size_t room, shown;
	char label[LABEL_SIZE];

	if (sampler->read_errors.now_count)
		grid_paragraph(grid, COLOR_FAILURE, sampler->read_errors.now[0].text);
	grid_paragraph(grid, COLOR_WARNING, note);
	room = MAX(grid->height, grid->y + HEAD_ROWS + 1) - grid->y - HEAD_ROWS;

	for (size_t i = 0; i < sampler->count; i++) {
		int width = format_label(label, sampler->sets[i]);

		table.label_width = MAX(table.label_width, width);
		table.set = sampler->sets[i];
		if (table.is_by_counter)
			selection_for_each(&sampler->selection, table.set, add_line, &table);
		else
			add_summary(&table, table.set);
	}
	/* The rates matter more than the end of a long name. */
	table.label_width = MIN(table.label_width, MAX((int)grid->width - 51, 12));

	shown = table.count + (why_empty && table.count) > room ? room - 1 : table.count;
	if (shown < table.count)
		qsort(table.lines, table.count, sizeof(*table.lines), compare_urgency);
	draw_head(&table, heading, interval_ns);
	for (size_t i = 0; i < shown; i++)
		draw_line(&table, &table.lines[i]);
	if (shown < table.count)
		grid_text(grid, COLOR_NONE, "%zu quieter lines do not fit", table.count - shown);
	else if (why_empty)
		grid_text(grid, COLOR_NONE, "%s", sampler->read_errors.now_count ? "" : why_empty);
	if (why_empty || shown < table.count)
		grid_end_line(grid);
	grid_end(grid);
	free(table.lines);
}
