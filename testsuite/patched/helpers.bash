# SPDX-License-Identifier: GPL-2.0-only

# shellcheck source=testsuite/fabric/helpers.bash
. "$BATS_TEST_DIRNAME/../fabric/helpers.bash"
