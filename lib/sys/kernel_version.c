// SPDX-License-Identifier: GPL-2.0-only
#include <sys/utsname.h>

#include "base/number.h"
#include "sys/kernel_version.h"

bool kernel_is_at_least(unsigned int major, unsigned int minor)
{
	struct utsname system;
	const char *at = system.release;
	uint64_t first, second;

	if (uname(&system) || number_scan(&at, 10, &first) || *at++ != '.' ||
	    number_scan(&at, 10, &second))
		return false;
	return first > major || (first == major && second >= minor);
}
