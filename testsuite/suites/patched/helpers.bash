# SPDX-License-Identifier: GPL-2.0-only

# shellcheck source=testsuite/suites/fabric/helpers.bash
. "$BATS_TEST_DIRNAME/../fabric/helpers.bash"

# skip_if_debug REASON
skip_if_debug()
{
	[ ! -e /sys/kernel/debug/kmemleak ] || skip "the debug kernel: $1"
}
