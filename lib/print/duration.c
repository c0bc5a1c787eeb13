// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "print/duration.h"

const char *duration_text(char text[DURATION_TEXT_SIZE], uint64_t microseconds)
{
	char *first = text + DURATION_TEXT_SIZE - 1;
	const char *unit = microseconds < 1000 ? "us" : microseconds < 1000000 ? "ms" : "s";
	uint64_t number = microseconds < 1000000 ? microseconds : microseconds / 1000;
	int point = microseconds < 1000 ? -1 : 3;

	first = memcpy(first - strlen(unit), unit, strlen(unit) + 1);
	do {
		*--first = (char)('0' + number % 10);
		if (!--point)
			*--first = '.';
	} while (number /= 10);
	return first;
}
