# SPDX-License-Identifier: GPL-2.0-only
# Healthy jobs on soft-RoCE.
# bats file_tags=any-kernel

load helpers
load mistakes
load workloads

setup_file()
{
	second_processor 0
}

teardown_file()
{
	second_processor 1
}

@test "perftest, qperf, UCX and Open MPI raise no alarm" {
	listen_for_alarms
	runs '^ 4096 +10 ' write rxe0 rxe1 -n 10 -s 4096
	runs '^ 4096 +10 ' write rxe0 rxe1 -n 10 -s 4096 -R
	runs 'bw  =' qperf rxe0 rxe1 rc_bw
	runs '^Final: +10 ' ucx rxe0 rxe1 -t tag_bw -n 10 -w 0
	runs 'Integrity check passed' mpi rxe0 rxe1
	no_alarm_was_raised
}

@test "libfabric's search for the largest inline size shows, but not among the errors" {
	listen_for_alarms
	snoop_verbs all
	runs '^4k +10 +=10 ' libfabric rxe1 rxe1
	no_alarm_was_raised
	finish all
	prints '[["create_qp",22,true,"The library is searching for the largest inline size."]]' \
		jq -cs 'map(select(.errno != 0) | [.verb, .errno, .expected, .cause]) | unique' all.out
}
