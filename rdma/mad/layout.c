// SPDX-License-Identifier: GPL-2.0-only
#include <endian.h>
#include <string.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "mad/layout.h"

/* Where a field lies, counted from the start of the outermost layout. */
struct place {
	const struct mad_field *field, *table;
	uint64_t components;	   /* its bits in a mask */
	uint16_t part, first, end; /* bytes: its own layout's first, and its own range */
	uint8_t shift, spare_bits; /* of a word: below the field, and above it once shifted */
	bool is_chosen;
	uint16_t bit_in_row;
};

struct places {
	struct place *list;
	size_t count;
};

/* A layout, worked out once: no reserved fields, and the nested ones in line. */
struct plan {
	const struct mad_field *layout;
	struct places all, brief;
	struct plan *next;
};

static void add_place(struct places *places, struct place place)
{
	*append(places->list, places->count) = place;
}

static uint64_t components_of(const struct mad_field *field, unsigned int first)
{
	return first < 64 ? ((1ULL << MAX(1 + field->more_components, 1)) - 1) << first : 0;
}

static void add_to_plan(struct plan *plan, struct place place)
{
	if (place.field->type != MAD_RESERVED)
		add_place(&plan->all, place);
	if (place.field->brief || place.field->choose)
		add_place(&plan->brief, place);
}

static void add_columns(struct plan *plan, struct place place)
{
	place.table = place.field;
	for (place.field = place.table->inner; place.field->type != MAD_END; place.field++) {
		add_to_plan(plan, place);
		place.bit_in_row += place.field->bits;
	}
}

static void add_fields(struct plan *plan, const struct mad_field *field, size_t part, size_t limit,
		       unsigned int *component)
{
	for (size_t bit = part * 8; field->type != MAD_END; bit += field->bits, field++) {
		size_t end = bit + field->bits;
		const struct place place = {
			.field = field,
			.components = components_of(field, *component),
			.part = part,
			.first = bit / 8,
			.end = (end + 7) / 8,
			.shift = -end % 8,
			.spare_bits = -field->bits & 63,
			.is_chosen = field->choose,
		};

		if (end > limit * 8)
			return;
		if (field->inner && !field->rows) {
			add_fields(plan, field->inner, place.first, place.end, component);
			continue;
		}
		*component += 1 + field->more_components;
		if (field->inner)
			add_columns(plan, place);
		else
			add_to_plan(plan, place);
	}
}

static struct plan *make_plan(const struct mad_field *layout)
{
	struct plan *plan = zeroed(sizeof(*plan));
	unsigned int component = 0;

	plan->layout = layout;
	add_fields(plan, layout, 0, UINT16_MAX, &component);
	return plan;
}

static const struct plan *plan_of(const struct mad_field *layout)
{
	static struct plan *chains[127];
	struct plan **link = &chains[(uintptr_t)layout % ARRAY_SIZE(chains)];

	while (*link && (*link)->layout != layout)
		link = &(*link)->next;
	if (!*link)
		*link = make_plan(layout);
	return *link;
}

/* No field of the specification straddles more than eight bytes. */
static uint64_t read_bits(const uint8_t *bytes, const struct place *place)
{
	uint64_t word;

	if (place->end >= sizeof(word)) {
		memcpy(&word, bytes + place->end - sizeof(word), sizeof(word));
		word = be64toh(word);
	} else {
		word = get_be(bytes + place->first, place->end - place->first);
	}
	return word >> place->shift & UINT64_MAX >> place->spare_bits;
}

static void walk_chosen(const struct mad_part *part, const struct place *place, bool brief_only,
			void (*visit)(const struct mad_value *value))
{
	if (place->first < part->length)
		mad_walk(&(struct mad_part){ place->field->choose(part->bytes + place->part,
								  part->length - place->part),
					     part->bytes + place->first,
					     MIN(part->length, place->end) - place->first,
					     MAD_EVERY_COMPONENT },
			 brief_only, visit);
}

void mad_walk(const struct mad_part *part, bool brief_only,
	      void (*visit)(const struct mad_value *value))
{
	bool is_masked = part->components != MAD_EVERY_COMPONENT;
	uint64_t wanted = part->components;
	const struct places *places;
	const struct plan *plan;

	if (!part->layout || !part->length)
		return;
	plan = plan_of(part->layout);
	places = brief_only && !is_masked ? &plan->brief : &plan->all;

	for (size_t i = 0; i < places->count; i++) {
		const struct place *place = &places->list[i];

		if (is_masked && !(place->components & wanted)) {
			if (place->components > wanted)
				return;
		} else if (place->is_chosen) {
			walk_chosen(part, place, brief_only, visit);
		} else if (place->end <= part->length) {
			visit(&(struct mad_value){
				place->field, part->bytes + place->part, part->bytes + place->first,
				read_bits(part->bytes, place), place->table, place->bit_in_row });
		}
	}
}

struct mad_value mad_cell(const struct mad_value *column, size_t row)
{
	size_t bit = row * column->table->bits / column->table->rows + column->bit_in_row;
	size_t end = bit + column->field->bits;
	const struct place place = { .first = bit / 8,
				     .end = (end + 7) / 8,
				     .shift = -end % 8,
				     .spare_bits = -column->field->bits & 63 };

	return (struct mad_value){ column->field, column->part, column->bytes + place.first,
				   .number = read_bits(column->bytes, &place) };
}

size_t mad_rows_in_use(const struct mad_value *column)
{
	size_t row_bits = column->table->bits / column->table->rows;
	size_t length = column->table->bits / 8;

	while (length > 1 && !column->bytes[length - 1])
		length--;
	return (length * 8 + row_bits - 1) / row_bits;
}
