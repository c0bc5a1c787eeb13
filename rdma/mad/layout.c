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

static void walk_fields(struct walk *walk, const struct mad_field *field, const uint8_t *bytes,
			size_t length)
{
	for (size_t offset = 0; field->type != MAD_END; offset += field->bits, field++) {
		size_t start;

		/* Most fields are not on the one line, and are quickly passed. */
		if (walk->brief_only && walk->components == MAD_EVERY_COMPONENT) {
			for (; field->bits && !field->brief && field->type != MAD_NESTED; field++)
				offset += field->bits;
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
