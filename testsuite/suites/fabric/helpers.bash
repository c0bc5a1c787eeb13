# SPDX-License-Identifier: GPL-2.0-only
# For guests with rdmasim and OpenSM: sim0 has LID 1 and the subnet manager, sim1 LID 2.

# shellcheck source=testsuite/suites/stock/helpers.bash
. "$BATS_TEST_DIRNAME/../stock/helpers.bash"

SWITCHES=/sys/kernel/debug/rdmasim/sim1

# with_fault SWITCH VALUE COMMAND...: while sim1's datagrams of $CLASS, or the SA's, suffer from it.
with_fault()
{
	local status=0

	echo "${CLASS:-3}" >$SWITCHES/class
	echo "$2" >"$SWITCHES/$1"
	"${@:3}" || status=$?
	echo 0 >"$SWITCHES/$1"
	return $status
}

has_seen()
{
	grep -q "$2" "$1.out"
}

# path_query MILLISECONDS: sim1's kernel asks for a path.
path_query()
{
	echo "$1" >$SWITCHES/path_query
}

# OpenSM knows no such rate.
invalid_saquery()
{
	saquery -C sim1 -t 30000 PathRecord --rate 1
}
