// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "probe/load_failure.h"
#include "sys/privilege.h"
#include "sys/textfile.h"

#define FILES_NEEDED 64
#define BYTES_NEEDED (96 << 20)

static bool lacks_privilege(void)
{
	return !has_capability(CAP_SYS_ADMIN);
}

static bool lacks_sysfs(void)
{
	return access("/sys/kernel", F_OK);
}

/* securityfs is not mounted everywhere, but the kernel then also refuses root its memory. */
static bool is_locked_down(void)
{
	char modes[64];

	if (!textfile_read(modes, sizeof(modes), "/sys/kernel/security/lockdown"))
		return strstr(modes, "[confidentiality]");
	return has_capability(CAP_SYS_RAWIO) &&
	       textfile_read(modes, sizeof(modes), "/proc/kcore") == -EPERM;
}

static bool is_below(int resource, rlim_t needed)
{
	struct rlimit limit;

	return !getrlimit(resource, &limit) && limit.rlim_cur < needed;
}

static bool lacks_files(void)
{
	return is_below(RLIMIT_NOFILE, FILES_NEEDED);
}

static bool lacks_address_space(void)
{
	return is_below(RLIMIT_AS, BYTES_NEEDED);
}

static bool lacks_types(void)
{
	return access("/sys/kernel/btf/vmlinux", F_OK);
}

void load_failure_explain(int err, char reason[PROBE_REASON_SIZE])
{
	static const struct {
		bool (*is_there)(void);
		const char *text;
	} obstacles[] = {
		{ lacks_privilege, "Run it as root, with CAP_SYS_ADMIN" },
		{ lacks_files, "The limit on open files is too low; raise 'ulimit -n' to 64" },
		{ lacks_address_space,
		  "The limit on memory is too low; raise 'ulimit -v' to 98304" },
		{ lacks_sysfs, "/sys is not mounted, and the kernel describes its types there" },
		{ is_locked_down,
		  "The kernel is locked down for confidentiality, and lets no program read its memory" },
		{ lacks_types,
		  "This kernel does not describe its types; it lacks CONFIG_DEBUG_INFO_BTF" },
	};
	const char *text = "Set RDMA_DEBUG=1 for the details";

	for (size_t i = ARRAY_SIZE(obstacles); i--;)
		if (obstacles[i].is_there())
			text = obstacles[i].text;
	snprintf(reason, PROBE_REASON_SIZE, "%s. %s", strerror(err), text);
}
