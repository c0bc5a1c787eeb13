# SPDX-License-Identifier: GPL-2.0-only
# What the scripts that bring up the guest's adapters share.

await()
{
	local deadline=$((SECONDS + ${PATIENCE:-120}))

	until "$@"; do
		if [ $SECONDS -ge $deadline ]; then
			echo "${0##*/}: gave up waiting for: $*" >&2
			[ ! -e /run/opensm/log ] || tail /run/opensm/log >&2
			exit 1
		fi
		sleep 0.1
	done
}

is_active()
{
	grep -qs ACTIVE "/sys/class/infiniband/$1/ports/1/state"
}
