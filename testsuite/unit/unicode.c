// SPDX-License-Identifier: GPL-2.0-only
#include <locale.h>
#include <wchar.h>

#include "check.h"
#include "base/unicode.h"

/* The C library is the judge, but for what it allows above U+10FFFF. */
static void decodes_as_libc_does(const char *text)
{
	mbstate_t state = { 0 };
	uint32_t code_point = 0;
	wchar_t wide = 0;
	size_t length = mbrtowc(&wide, text, strlen(text), &state);

	if (length > 4 || wide > 0x10ffff)
		CHECK(!utf8_decode(text, &code_point));
	else
		CHECK(utf8_decode(text, &code_point) == length && code_point == (uint32_t)wide);
}

int main(void)
{
	static const char tails[][3] = { "", "\x80", "\xbf\xbf", "\x80\x80", "a", "\x80\xc0" };

	CHECK(setlocale(LC_CTYPE, "C.UTF-8"));
	for (int first = 1; first < 256; first++)
		for (int second = 0; second < 256; second++)
			for (size_t i = 0; i < ARRAY_SIZE(tails); i++)
				decodes_as_libc_does((char[]){ (char)first, (char)second,
							       tails[i][0], tails[i][1], 0 });

	CHECK(printable_span("na\xc3\xafve \\ %s") == 11);
	CHECK(printable_span("a\x1b") == 1);
	CHECK(printable_span("a\x7f") == 1);
	CHECK(printable_span("a\xc2\x9b") == 1);
	CHECK(printable_span("a\xe2\x80\xa8") == 1);
	CHECK(printable_span("a\xc3") == 1);
	return 0;
}
