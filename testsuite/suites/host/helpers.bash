# SPDX-License-Identifier: GPL-2.0-only
# Host tests run against the shim in place of a kernel: the sanitized build or, for 'make test', the plain one.

# shellcheck source=testsuite/suites/helpers.bash
. "$BATS_TEST_DIRNAME/../helpers.bash"

TESTED=${TESTED:-sanitized}
PROGRAM=$TOP/build/sanitized/bin/rdma
[ "$TESTED" != release ] || PROGRAM=$TOP/rdma/rdma
INSTALLED_PEER=$PEER

# needs PROGRAM...: the test is skipped without them. iproute2 is the build that 'make check' fetches.
needs()
{
	local name

	for name; do
		command -v "${name/#iproute2/$INSTALLED_PEER}" >/dev/null || skip "$name is not installed"
	done
}

# Wrappers, so that only the programs under test get the shim.
setup_file()
{
	local name

	mkdir "$BATS_FILE_TMPDIR/bin"
	for name in rdma:"$PROGRAM" peer:"$PEER" old-peer:"$OLD_PEER"; do
		printf '#!%s\nLD_PRELOAD=%q exec %q "$@"\n' "$BASH" "$TOP/build/release/shim.so" \
			"${name#*:}" >"$BATS_FILE_TMPDIR/bin/${name%%:*}"
	done
	chmod +x "$BATS_FILE_TMPDIR"/bin/*
}

setup()
{
	PATH=$BATS_FILE_TMPDIR/bin:$PATH
	PEER=peer OLD_PEER=old-peer
	export ASAN_OPTIONS=verify_asan_link_order=0:exitcode=98 UBSAN_OPTIONS=exitcode=98
	export SHIM_LOG=$BATS_TEST_TMPDIR/requests SHIM_RULES=''
	cd "$BATS_TEST_TMPDIR" || return
}

# kernel NAME: answer from replies/NAME.rules.
kernel()
{
	SHIM_RULES=$(<"$TOP/testsuite/data/replies/$1.rules")
}

# but RULES: these come first.
but()
{
	SHIM_RULES=$1$'\n'$SHIM_RULES
}

# The requests so far that change something; the log then starts afresh.
changes()
{
	grep -E '^(\w*SET|\w*DEL\w*|NEW\w*) ' "$SHIM_LOG" || true
	: >"$SHIM_LOG"
}

# same_changes <COMMANDS: both programs ask the kernel for the same, and print the same.
same_changes()
{
	local words ours printed

	while read -ra words; do
		printed=$(rdma -j "${words[@]}")
		ours=$(changes)
		[ -n "$ours" ]
		equal "$printed" "$(peer -j "${words[@]}")"
		equal "$ours" "$(changes)"
	done
}
