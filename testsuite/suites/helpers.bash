# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2034 # the test files use these variables
# What host and guest tests share.

bats_require_minimum_version 1.5.0

TOP=${BATS_TEST_DIRNAME%/testsuite/*}
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/rdma-lab
PEER=$CACHE/iproute2-new/rdma
OLD_PEER=$CACHE/iproute2-6.1/rdma
PATH=$CACHE/jq:$PATH
EVERY_FORMAT=('' -d -dd '-o -dd' -j '-j -dd' '-jp -dd')

# same [OPTIONS]... <COMMANDS: see testsuite/suites/compare.
same()
{
	"$TOP/testsuite/suites/compare" "$PEER" "$@"
}

equal()
{
	[ "$1" = "$2" ] && return
	printf 'got:      %s\nexpected: %s\n' "$1" "$2"
	return 1
}

contains()
{
	[[ $1 = *"$2"* ]] && return
	printf 'got:      %s\nexpected: ...%s...\n' "$1" "$2"
	return 1
}

# prints EXPECTED COMMAND...: it succeeds, and writes that and nothing else.
prints()
{
	local text

	text=$("${@:2}" 2>&1) || { echo "failed: ${*:2}: $text"; return 1; }
	equal "$text" "$1"
}

# refuses MESSAGE COMMAND...: status 1, and one line on stderr that holds MESSAGE.
refuses()
{
	local text status=0

	text=$("${@:2}" 2>&1 >/dev/null) || status=$?
	if [[ $status != 1 || $text = *$'\n'* || $text != *"$1"* ]]; then
		printf '%s\nstatus:   %s\ngot:      %s\nexpected: ...%s...\n' "${*:2}" $status "$text" "$1"
		return 1
	fi
}

# refuses_each <TABLE, whose lines are "WORDS | MESSAGE".
refuses_each()
{
	local line words

	while read -r line; do
		read -ra words <<<"${line%%|*}"
		refuses "${line#*| }" rdma "${words[@]}" </dev/null || return
	done
}

# query JQ_PROGRAM WORD...: the command's JSON, through jq.
query()
{
	local json

	json=$(rdma -j "${@:2}") && jq -rc "$1" <<<"$json"
}

# await COMMAND...: until it succeeds. The limit only turns a hang into a failure.
await()
{
	local deadline=$((SECONDS + ${PATIENCE:-90}))

	until "$@"; do
		[ $SECONDS -lt $deadline ] || { echo "gave up waiting for: $*"; return 1; }
		sleep 0.1
	done
}

# quits_on_q PATTERN WORD...: on a terminal of 80 columns, once the screen shows that. The modes are restored.
quits_on_q()
{
	local terminal keyboard

	mkfifo keys
	TERM=xterm script -qfec "stty cols 80 rows 24; stty -g >modes; rdma ${*:2} && stty -g | cmp - modes" \
		screen <keys >/dev/null 3>&- &
	terminal=$!
	exec {keyboard}>keys
	await grep -qs "$1" screen
	printf q >&$keyboard
	PATIENCE=30 await eval "! kill -0 $terminal 2>/dev/null" || kill "$terminal"
	wait $terminal
	exec {keyboard}>&-
}
