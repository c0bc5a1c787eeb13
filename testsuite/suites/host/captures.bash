# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2034 # the test files use these variables
# For tests that read capture files.

# shellcheck source=testsuite/suites/host/helpers.bash
. "$BATS_TEST_DIRNAME/../host/helpers.bash"

CAPTURES=$TOP/testsuite/data/captures
LAB=$CAPTURES/format-1.pcapng
DIAGS=$CAPTURES/format-2.pcapng
ROCE=$CAPTURES/roce.pcap
export TZ=UTC

craft()
{
	"$CAPTURES/craft" "$@"
}

# show FILE [WORD]...
show()
{
	rdma snoop mad read "$@" 2>counts
}

# each JQ_EXPRESSION FILE [WORD]...: its value for each MAD.
each()
{
	local json

	json=$(show "${@:2}" -j) && jq -rs "map($1) | join(\", \")" <<<"$json"
}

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
