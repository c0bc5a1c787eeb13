// SPDX-License-Identifier: GPL-2.0-only
#include "base/unicode.h"

size_t utf8_decode(const char *text, uint32_t *code_point)
{
	static const uint32_t smallest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	const unsigned char *byte = (const unsigned char *)text;
	size_t length;
	uint32_t code;

	if (byte[0] < 0x80) {
		*code_point = byte[0];
		return 1;
	}
	if (byte[0] < 0xc0 || byte[0] >= 0xf8)
		return 0;

	length = 2 + (byte[0] >= 0xe0) + (byte[0] >= 0xf0);
	code = byte[0] & (0x7f >> length);
	for (size_t i = 1; i < length; i++) {
		if ((byte[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (byte[i] & 0x3f);
	}
	if (code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return 0;
	*code_point = code;
	return length;
}

bool is_printable(uint32_t code_point)
{
	static const struct {
		uint32_t first, last;
	} unprintable[] = {
		{ 0x0000, 0x001f }, /* C0 controls */
		{ 0x007f, 0x009f }, /* DEL and C1 controls */
		{ 0x2028, 0x202e }, /* separators, direction overrides */
		{ 0x2066, 0x2069 }, /* direction isolates */
	};

	for (size_t i = 0; i < ARRAY_SIZE(unprintable); i++)
		if (code_point >= unprintable[i].first && code_point <= unprintable[i].last)
			return false;
	return true;
}

size_t printable_span(const char *text)
{
	size_t span = 0;

	for (;;) {
		uint32_t code_point;
		size_t length;

		while (is_printable_ascii(text[span]))
			span++;
		if (!text[span])
			return span;
		length = utf8_decode(text + span, &code_point);
		if (!length || !is_printable(code_point))
			return span;
		span += length;
	}
}
