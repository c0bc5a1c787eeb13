// SPDX-License-Identifier: GPL-2.0-only
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sys/privilege.h"

#define FIRST_USER_NAMESPACE_INODE 0xeffffffd

bool has_capability(unsigned int capability)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = { 0 };
	struct stat namespace;

	if (!stat("/proc/self/ns/user", &namespace) &&
	    namespace.st_ino != FIRST_USER_NAMESPACE_INODE)
		return false;
	return !syscall(SYS_capget, &header, sets) &&
	       sets[CAP_TO_INDEX(capability)].effective & CAP_TO_MASK(capability);
}
