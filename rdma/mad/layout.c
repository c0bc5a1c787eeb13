// SPDX-License-Identifier: GPL-2.0-only
#include "bytes.h"
#include "mad/layout.h"

struct walk {
	uint64_t components;
	unsigned int component;
	bool brief_only;
	void (*visit)(const struct mad_value *value);
};

/* No field of the specification straddles more than eight bytes. */
static uint64_t read_bits(const uint8_t *bytes, size_t offset, size_t bits)
{
	size_t end = offset + bits;
	uint64_t number = get_be(bytes + offset / 8, (end + 7) / 8 - offset / 8) >> (-end % 8);

	return bits < 64 ? number & ((1ULL << bits) - 1) : number;
}

static bool is_selected(const struct walk *walk, const struct mad_field *field)
{
	unsigned int count = MAX(1 + field->more_components, 1);

	if (walk->components == MAD_EVERY_COMPONENT)
		return field->brief || !walk->brief_only;
	return walk->component < 64 && walk->components >> walk->component & ((1ULL << count) - 1);
}

/* Most fields are not on the one line, so the way past them is remembered. */
static const struct mad_field *next_brief(const struct mad_field *field, size_t *offset)
{
	static struct leap {
		const struct mad_field *from, *to;
		size_t bits;
	} leaps[1024];
	struct leap *leap = &leaps[(uintptr_t)field / sizeof(*field) % ARRAY_SIZE(leaps)];

	if (leap->from != field) {
		*leap = (struct leap){ .from = field };
		for (; field->bits && !field->brief && field->type != MAD_NESTED; field++)
			leap->bits += field->bits;
		leap->to = field;
	}
	*offset += leap->bits;
	return leap->to;
}

static void walk_fields(struct walk *walk, const struct mad_field *field, const uint8_t *bytes,
			size_t length)
{
	for (size_t offset = 0; field->type != MAD_END; offset += field->bits, field++) {
		size_t start;

		/* A query's mask often has no bit left. */
		if (walk->components != MAD_EVERY_COMPONENT &&
		    (walk->component >= 64 || !(walk->components >> walk->component)))
			return;
		if (walk->brief_only && walk->components == MAD_EVERY_COMPONENT) {
			field = next_brief(field, &offset);
			if (field->type == MAD_END)
				return;
		}
		start = offset / 8;
		if (field->type == MAD_NESTED && start < length) {
			walk_fields(walk, field->inner ?: field->choose(bytes, length),
				    bytes + start, MIN(length - start, field->bits / 8U));
			continue;
		}
		if (offset + field->bits > length * 8)
			return;
		if (field->type != MAD_RESERVED && is_selected(walk, field))
			walk->visit(&(struct mad_value){
				.field = field,
				.part = bytes,
				.bytes = bytes + start,
				.number = field->bits <= 64 ?
						  read_bits(bytes, offset, field->bits) :
						  0,
			});
		walk->component += 1 + field->more_components;
	}
}

void mad_walk(const struct mad_part *part, bool brief_only,
	      void (*visit)(const struct mad_value *value))
{
	struct walk walk = { part->components, 0, brief_only, visit };

	if (part->layout)
		walk_fields(&walk, part->layout, part->bytes, part->length);
}
