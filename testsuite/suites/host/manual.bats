# SPDX-License-Identifier: GPL-2.0-only
# The manual's examples that need no kernel. mlx5/manual.bats runs them all.

load helpers

@test "each example that reads a capture prints what the manual shows" {
	needs python3 script
	cp "$TOP/testsuite/data/captures/format-1.pcapng" lab.pcapng
	cp "$TOP/testsuite/data/captures/format-2.pcapng" diags.pcapng
	cp diags.pcapng mad.pcapng
	TZ=UTC NO_COLOR=1 run -0 "$TOP/testsuite/suites/examples" replay
	equal "$output" '8 of 8 are true'
}
