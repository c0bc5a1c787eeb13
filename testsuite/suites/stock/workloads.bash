# SPDX-License-Identifier: GPL-2.0-only
# Other people's programs, which testsuite/vm/run-job runs between two devices.

declare -g started

# second_processor 0|1: while one spins in a job, each wake-up of the other waits for QEMU's next turn.
second_processor()
{
	echo "$1" >/sys/devices/system/cpu/cpu1/online
}

needs_new_ucx()
{
	[ -d "$CACHE/ucx-new" ] || skip "conda-forge's UCX needs micromamba"
}

# The commands that must stay silent while all is well.
listen_for_alarms()
{
	start_waiting errors rdma monitor errors
	echo "$started" >errors.pid
	start_waiting qps rdma monitor qp
	echo "$started" >qps.pid
}

no_alarm_was_raised()
{
	finish errors TERM
	finish qps TERM
	# An emulator is slow enough for a job to retry now and then.
	sed -i -E '/COUNTERS_/ { /exceeded|other_error|remote/!d }' errors.out
	prints '' cat errors.out errors.err qps.out qps.err
}

# runs PATTERN KIND CLIENT SERVER [ARGUMENT]...: to its end, and its output matches.
runs()
{
	timeout $((3 * ${PATIENCE:-90})) run-job "${@:2}" >job.out 2>&1 3>&- && grep -qE "$1" job.out && return
	echo "run-job ${*:2}"
	cat job.out
	return 1
}

# start_job KIND CLIENT SERVER [ARGUMENT]...: sets $runner, $client and $server.
# shellcheck disable=SC2034 # the tests use them
start_job()
{
	rm -f client.pid
	start job run-job "$@"
	runner=$started
	await test -s client.pid
	cat client.pid server.pid >>started
	client=$(<client.pid) server=$(<server.pid)
}
