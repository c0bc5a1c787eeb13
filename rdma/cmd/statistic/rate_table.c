// SPDX-License-Identifier: GPL-2.0-only
/* What watch shows on a terminal. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "out/diag.h"
#include "out/screen.h"
#include "cmd/statistic/rate_table.h"

#define TREND_LENGTH 256
#define UNKNOWN (-1.0)
#define HEAD_ROWS 2
#define LABEL_SIZE 160
#define BITS_WIDTH 10
#define COUNT_WIDTH 8
#define NAME_WIDTH 32

struct trend {
	double rates[TREND_LENGTH]; /* the latest last */
	size_t count;
};

/* A series' summary, or one of its counters. */
struct line {
	struct series *series;
	const char *name; /* NULL for the summary */
	struct counter *counter;
	double urgency;
	size_t place;
};

struct table {
	struct line *lines;
	size_t count;
	struct series *series; /* whose lines are being added */
	bool is_by_counter;
	int label_width;
};

static double rate_of(const struct counter *counter)
{
	return counter && counter->has_rate ? counter->rate : UNKNOWN;
}

/* Both directions, in bytes if the driver counts those. */
static double load_of(const struct series *series)
{
	const struct counter *traffic = series->traffic;

	for (enum traffic tx = TX_BYTES; tx < TRAFFIC_KINDS; tx += 2)
		if (traffic[tx].has_value || traffic[tx].has_rate)
			return traffic[tx].has_rate && traffic[tx + 1].has_rate ?
				       traffic[tx].rate + traffic[tx + 1].rate :
				       UNKNOWN;
	return UNKNOWN;
}

static void extend_trend(struct counter *counter, double rate)
{
	struct trend *trend = counter->trend ?: zeroed(sizeof(*trend));

	counter->trend = trend;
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
	struct table *table = context;
	double rate = name ? rate_of(counter) : load_of(table->series);
	const struct counter *errors = table->is_by_counter ? counter : &table->series->errors;
	double urgency = table->is_by_counter ? rate : load_of(table->series);

	if (counter && table->series->interval_ns)
		extend_trend(counter, rate);
	table->lines = resize_array(table->lines, table->count + 1, sizeof(*table->lines));
	table->lines[table->count] = (struct line){ table->series, name, counter,
						    is_rising_error(errors) ? 1e30 : urgency,
						    table->count };
	table->count++;
}

/* It was quiet until now, and a column should be the same moment on every line. */
static void catch_up(struct counter *counter, const struct trend *model)
{
	for (size_t past = 1; model && past < model->count; past++)
		extend_trend(counter, 0);
}

/* An error that has risen keeps its line, so that looking away misses none. */
static void add_summary(struct table *table, struct series *series)
{
	add_line(NULL, &series->traffic[TX_BYTES], table);
	for (size_t i = 0; i < series->count; i++) {
		struct counter *counter = &series->counters[i];

		if (!counter->is_error || !(counter->growth || counter->is_stuck))
			continue;
		if (!counter->trend)
			catch_up(counter, series->traffic[TX_BYTES].trend);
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

static int format_label(char label[LABEL_SIZE], const struct series *series)
{
	char *end = label + sprintf(label, "%s/%u", series->device_name, series->port);

	if (series->is_qp)
		end += sprintf(end, " %u", series->cntn);
	if (series->pid)
		end += sprintf(end, " %s[%u]", series->comm, series->pid);
	return (int)(end - label);
}

/* Three digits and an SI prefix. */
static void draw_rate(const struct counter *counter, bool as_bits, int width)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };
	double rate = rate_of(counter) * (as_bits ? 8 : 1);
	size_t prefix = 0;
	char text[48] = "?";

	for (; rate >= 999.5 && prefix < ARRAY_SIZE(prefixes) - 1; prefix++)
		rate /= 1000;
	if (rate > 0 && rate < 0.01)
		rate = 0.01;
	if (rate >= 0)
		snprintf(text, sizeof(text), "%.*f%s%s%s%s",
			 rate == 0 || rate >= 99.95 ? 0 :
			 rate >= 9.995		    ? 1 :
						      2,
			 rate, as_bits ? " " : "", prefixes[prefix], as_bits ? "b/s" : "",
			 is_rising_error(counter) ? "!" : "");
	screen_text(is_rising_error(counter) ? COLOR_FAILURE : COLOR_NONE, " %*s", width - 1, text);
}

static void draw_trend(const struct counter *counter, enum color color)
{
	const struct trend *trend = counter ? counter->trend : NULL;
	size_t count;

	if (!trend)
		return;
	screen_text(COLOR_NONE, "  ");
	count = MIN(trend->count, screen_columns_left());
	screen_sparkline(color, trend->rates + trend->count - count, count);
}

static void draw_summary(const struct series *series)
{
	for (enum traffic kind = 0; kind < TRAFFIC_KINDS; kind++)
		draw_rate(&series->traffic[kind], kind <= RX_BYTES,
			  kind <= RX_BYTES ? BITS_WIDTH : COUNT_WIDTH);
	draw_rate(&series->errors, false, COUNT_WIDTH);
	draw_trend(&series->traffic[TX_BYTES], COLOR_NONE);
}

static void draw_counter(const struct line *line)
{
	const struct counter *counter = line->counter;
	enum color color = is_rising_error(counter) ? COLOR_FAILURE : COLOR_NONE;

	screen_text(color, " %-*.*s", NAME_WIDTH, NAME_WIDTH, line->name);
	draw_rate(counter, strcasestr(line->name, "bytes") || strstr(line->name, "Octets"),
		  BITS_WIDTH);
	draw_trend(counter, color);
}

/* Under its port's summary, with the rate in the column of errors. */
static void draw_error(const struct table *table, const struct counter *counter)
{
	int width = table->label_width + 2 * BITS_WIDTH + 2 * COUNT_WIDTH;
	enum color color = is_rising_error(counter) ? COLOR_FAILURE : COLOR_WARNING;
	char text[LABEL_SIZE];

	if (counter->is_stuck)
		snprintf(text, sizeof(text), "  %s, stuck at its limit", counter->name);
	else
		snprintf(text, sizeof(text), "  %s +%" PRIu64, counter->name, counter->growth);
	screen_text(color, "%-*.*s", width, width, text);
	draw_rate(counter, false, COUNT_WIDTH);
	draw_trend(counter, color);
}

static void draw_line(const struct table *table, const struct line *line)
{
	char label[LABEL_SIZE];

	format_label(label, line->series);
	if (table->is_by_counter || !line->name)
		screen_text(COLOR_NAME, "%-*.*s", table->label_width, table->label_width, label);
	if (table->is_by_counter)
		draw_counter(line);
	else if (line->name)
		draw_error(table, line->counter);
	else
		draw_summary(line->series);
	screen_end_line();
}

static void draw_head(const struct table *table, const char *label, uint64_t interval_ns)
{
	time_t now = time(NULL);
	char clock[16] = "";
	struct tm local;

	if (localtime_r(&now, &local))
		strftime(clock, sizeof(clock), "%T", &local);
	screen_text(COLOR_NONE, "%s  every %gs  ? unknown  ! rising errors", clock,
		    (double)interval_ns / NS_PER_SECOND);
	screen_end_line();
	screen_text(COLOR_NONE, "%-*.*s", table->label_width, table->label_width, label);
	if (table->is_by_counter)
		screen_text(COLOR_NONE, " %-*s%*s  TREND", NAME_WIDTH, "COUNTER", BITS_WIDTH,
			    "RATE/s");
	else
		screen_text(COLOR_NONE, "%*s%*s%*s%*s%*s  TREND", BITS_WIDTH, "TX", BITS_WIDTH,
			    "RX", COUNT_WIDTH, "TXPKT/s", COUNT_WIDTH, "RXPKT/s", COUNT_WIDTH,
			    "ERR/s");
	screen_end_line();
}

const char *rate_table_why_empty(const struct sampler *sampler)
{
	if (sampler->takes_qps)
		return "No QP is bound to a counter yet; see 'statistic qp set mode auto pid'.";
	return "There is no such port now; waiting for one.";
}

void rate_table_draw(const struct sampler *sampler, uint64_t interval_ns)
{
	const char *heading = sampler->takes_qps ? "LINK CNTN PROCESS" : "LINK";
	struct table table = {
		.is_by_counter = sampler->choice.name_count || sampler->choice.is_everything,
		.label_width = (int)strlen(heading),
	};
	struct screen_size size = screen_begin();
	size_t room = MAX(size.rows, HEAD_ROWS + 1) - HEAD_ROWS, shown;
	char label[LABEL_SIZE];

	for (size_t i = 0; i < sampler->count; i++) {
		int width = format_label(label, sampler->series[i]);

		table.label_width = MAX(table.label_width, width);
		table.series = sampler->series[i];
		if (table.is_by_counter)
			choice_for_each(&sampler->choice, table.series, add_line, &table);
		else
			add_summary(&table, table.series);
	}
	/* The rates matter more than the end of a long name. */
	table.label_width = MIN(table.label_width, MAX((int)size.columns - 51, 12));

	shown = table.count > room ? room - 1 : table.count;
	if (shown < table.count)
		qsort(table.lines, table.count, sizeof(*table.lines), compare_urgency);
	draw_head(&table, heading, interval_ns);
	for (size_t i = 0; i < shown; i++)
		draw_line(&table, &table.lines[i]);
	if (!table.count)
		screen_text(COLOR_NONE, "%s", rate_table_why_empty(sampler));
	else if (shown < table.count)
		screen_text(COLOR_NONE, "%zu quieter lines do not fit", table.count - shown);
	if (!table.count || shown < table.count)
		screen_end_line();
	screen_end();
	free(table.lines);
}
