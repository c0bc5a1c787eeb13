# SPDX-License-Identifier: GPL-2.0-only
# What 'snoop mad read' prints, to the byte. UPDATE=1 rewrites the files; read the diff then.

load captures

# reads_as_expected FILE
reads_as_expected()
{
	local name=${1##*/} format
	local -A words=([txt]='' [details]=-d [json]=-j [summary]='summary write /dev/null')

	for format in "${!words[@]}"; do
		# shellcheck disable=SC2086
		rdma snoop mad read "$1" ${words[$format]} >printed 2>&1
		[ -z "${UPDATE:-}" ] || cp printed "$TOP/testsuite/data/expected/${name%.*}.$format"
		diff -u "$TOP/testsuite/data/expected/${name%.*}.$format" printed
	done
}

@test "the lab's InfiniBand capture reads as expected" {
	reads_as_expected "$LAB"
}

@test "the lab's RoCE capture reads as expected" {
	reads_as_expected "$ROCE"
}

# Text that is cached by too small a key would show on the wrong line.
@test "MADs that differ in just one thing read as expected" {
	craft near-twins >capture
	mv capture near-twins
	reads_as_expected near-twins
}
