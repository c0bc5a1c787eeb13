# SPDX-License-Identifier: GPL-2.0-only
# For the debug kernel: making allocations fail, and workers that run side by side.

# shellcheck source=testsuite/suites/fabric/helpers.bash
. "$BATS_TEST_DIRNAME/../fabric/helpers.bash"

INJECTORS=(failslab fail_page_alloc)
FAULT_BUDGET=1000000000

# tune SETTING VALUE: of both injectors.
tune()
{
	local injector

	for injector in "${INJECTORS[@]}"; do
		echo "$2" >"/sys/kernel/debug/$injector/$1"
	done
}

# Only an allocation with a module on its stack may fail, which spares the tests' own
# processes. overlay is a module too, but holds their files.
aim_faults()
{
	local overlay

	overlay=$(awk '$2 ~ /^[tT]$/ && $4 == "[overlay]" { print "0x" $1 }' /proc/kallsyms | sort)
	tune require-start 0xffffffffa0000000
	tune require-end 0xffffffffff000000
	tune reject-start "${overlay%%$'\n'*}"
	tune reject-end "${overlay##*$'\n'}"
	tune ignore-gfp-wait N
	tune verbose 0
	tune times $FAULT_BUDGET
	echo N >/sys/kernel/debug/fail_page_alloc/ignore-gfp-highmem
	echo 0 >/sys/kernel/debug/fail_page_alloc/min-order
}

# fail_one_in N: at random, since a fixed interval can fall into step with a worker.
fail_one_in()
{
	echo $(($1 / 2)) >/sys/kernel/debug/failslab/interval
	# Pages are asked for far less often.
	echo $(($1 / 10)) >/sys/kernel/debug/fail_page_alloc/interval
	tune probability 50
}

stop_failing()
{
	tune probability 0
}

# faults INJECTOR: how many it has injected since aim_faults.
faults()
{
	echo $((FAULT_BUDGET - $(<"/sys/kernel/debug/$1/times")))
}

# failing_at N COMMAND...: the Nth allocation that the RDMA modules make for it fails.
failing_at()
(
	echo "$1" >/proc/self/fail-nth
	exec "${@:2}"
)

# fail_each_in_turn STEP: STEP N, for N = 1, 2, ..., until no Nth allocation is left to
# fail. STEP must fail at least once, and succeed the last time.
fail_each_in_turn()
{
	local n=0 refusals=0 before='' after status

	until after="$(faults failslab) $(faults fail_page_alloc)"; [ "$after" = "$before" ]; do
		before=$after
		status=0
		"$1" $((++n)) || status=$?
		refusals=$((refusals + (status != 0)))
	done
	echo "# $1: $((n - 1)) allocations failed in turn, $refusals of them fatal" >&3
	equal "$status" 0
	[ $refusals -gt 0 ]
}

repeat()
{
	local status

	# bats traces every command, which is slow, and a round is allowed to fail.
	trap - DEBUG ERR
	set +eET
	until [ -e stop ]; do
		"$1"
		status=$?
		echo $status >>"$1.rounds"
	done
}

# work ROUND...: a worker for each of these functions calls it again and again.
work()
{
	local round

	for round; do
		: >"$round.rounds"
		start "$round" repeat "$round"
		workers+=("$started")
	done
}

# await_rounds STATUS N: from now on. It looks seldom, to leave the processors to the workers.
await_rounds()
{
	local file deadline=$((SECONDS + PATIENCE))
	local -A wanted

	for file in *.rounds; do
		wanted[$file]=$(($(grep -cx "$1" "$file" || true) + $2))
	done
	for file in *.rounds; do
		until [ "$(grep -cx "$1" "$file")" -ge "${wanted[$file]}" ]; do
			[ $SECONDS -lt $deadline ] || { echo "gave up waiting for ${file%.*}"; return 1; }
			sleep 2
		done
	done
}

# A worker that does not come back is stuck in the kernel.
stop_work()
{
	local pid

	touch stop
	for pid in "${workers[@]}"; do
		await is_gone "$pid"
	done
}
