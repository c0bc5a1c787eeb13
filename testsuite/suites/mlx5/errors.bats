# SPDX-License-Identifier: GPL-2.0-only
# monitor errors on mlx5, whose kernel hears nothing of a QP's failure.
# bats file_tags=roce,tool-only

load helpers
load ../stock/errors
load ../stock/mistakes
declare -g started

setup_file()
{
	ip neighbour replace 10.8.0.77 lladdr 02:00:00:00:00:77 dev eth0
}

teardown_file()
{
	ip neighbour delete 10.8.0.77 dev eth0
}

@test "a job that exits at its failure or moves its QP to ERR is inferred, and one that stays is seen" {
	watch_errors errors
	doom_job 9 doomed mlx5_0 write
	meets_fate 1 THEN=exit doomed mlx5_0 write 10.8.0.77
	meets_fate 2 THEN=error doomed mlx5_0 rnr
	meets_fate 3 THEN=exit doomed mlx5_0 lkey
	meets_fate 4 doomed mlx5_0 write 10.8.0.77
	finish errors
	equal "$(lines_of QP_ '[.job, .peer, .inferred, .possible_jobs, .cause[:20]]')" "$(
		cat <<-END
		["slurm:1","10.8.0.77",true,null,"The peer is silent, "]
		["slurm:2","10.8.0.1",true,null,"The peer answered, b"]
		["slurm:3","10.8.0.1",true,null,"A request has failed"]
		["slurm:4","10.8.0.77",false,null,"The peer is silent, "]
		END
	)"
	prints '' cat errors.err
}

# bats test_tags=any-kernel
@test "jobs that end together are each possible, and what the teardown of a killed one counts is no failure" {
	watch_errors errors
	monitor=$started
	doom_job 1 THEN=exit doomed mlx5_0 write 10.8.0.77
	doom_job 2 THEN=exit doomed mlx5_0 write
	kill -STOP "$monitor"
	send 1
	send 2
	wait "$(<1.pid)" "$(<2.pid)"
	kill -CONT "$monitor"
	told errors slurm:2

	doom_job 3 doomed mlx5_0 write
	read -r _ qp _ <3.out
	kill -STOP "$monitor"
	connectx count "$qp" resp_remote_access_errors 1
	kill -9 "$started"
	wait "$started" || true
	kill -CONT "$monitor"
	told errors 'COUNTERS_RISING.*resp_remote_access_errors'
	finish errors
	equal "$(lines_of QP_ '[.job, .inferred, .possible_jobs]' | xargs)" '[slurm:1,true,2] [slurm:2,true,2]'
}

# bats test_tags=any-kernel
@test "of jobs that fail together for different reasons, none is given the other's cause" {
	watch_errors errors
	doom_job 1 RETRIES=7 doomed mlx5_0 write 10.8.0.77
	doom_job 2 doomed mlx5_0 rnr
	fail_together
	contains "$(cause_of 1)" 'The peer is silent'
	contains "$(cause_of 2)" 'QPs have failed together for different reasons'
}

# bats test_tags=any-kernel
@test "firmware tells a stalled QP from an idle one, and without debugfs the stall is inferred" {
	watch_errors errors
	start_waiting blind unshare -m sh -c 'umount -l /sys/kernel/debug; exec rdma -j monitor errors'
	doom_job 1 RETRIES=7 doomed mlx5_0 write
	doom_job 2 RETRIES=7 doomed mlx5_0 rnr
	kill -USR1 "$started"
	told errors QP_STALL
	told blind 'QP_STALL.*slurm:2'
	send 2
	told errors QP_RESUMED
	finish errors
	equal "$(lines_of QP_ '[.event_type, .job, .inferred, .cause]')" "$(
		cat <<-END
		["[QP_STALL]","slurm:2",false,"The peer answers, but has no receive request posted."]
		["[QP_RESUMED]","slurm:2",null,null]
		END
	)"
	equal "$(lines_of QP_STALL '[.job, .inferred, .possible_jobs]' blind | xargs)" '[slurm:1,true,2] [slurm:2,true,2]'
	contains "$(<blind.err)" 'may only be inferred'
}

# bats test_tags=any-kernel
@test "loss is told from silence" {
	watch_errors errors
	doom_job 1 THEN=exit doomed mlx5_0 write 10.8.0.77
	read -r _ qp _ <1.out
	connectx count "$qp" packet_seq_err 5
	send 1
	told errors slurm:1
	prints 'Packets are being lost: some arrive, but out of sequence.' cause_of 1
}

# bats test_tags=any-kernel
@test "while all is well it hardly asks about a job's QPs" {
	watch_errors errors
	job job 50
	before=$(connectx commands)
	await eval "[ \$(connectx log $before | grep -c QUERY_Q_COUNTER) -ge 4 ]"
	[ "$(connectx log "$before" | grep -c QUERY_QP)" -le 4 ]
	finish errors
	prints '' cat errors.out errors.err
}

@test "a queue beyond the memlock limit, and a dma-buf that is none, have their causes" {
	snoop_verbs errors errors
	prlimit --memlock=$((64 << 10)) setpriv --bounding-set -ipc_lock plant mlx5_0 cq 4095
	plant mlx5_0 dmabuf
	expected="create_cq 12 The memlock limit of 64 KiB has no room for 256 KiB more, with 8 KiB pinned already; raise 'ulimit -l'."
	expected+=$'\n'"reg_dmabuf_mr 9 The dma-buf's descriptor, -1, is not open."
	if kernel_is_at_least 6.17; then
		plant mlx5_0 extended 77
		expected+=$'\n'"reg_dmabuf_mr 9 The dma-buf's descriptor, 77, is not open."
	fi
	finish errors
	equal "$(causes errors)" "$expected"
}

# bats test_tags=binding
@test "watch qp and export give the job" {
	start_until ready job in_job 7 hold mlx5_0 rts 1
	rdma statistic qp bind pid "$started"
	prints slurm:7 eval 'rdma -j statistic watch qp link mlx5_0 count 1 interval 0.05 2>/dev/null | jq -r ".job | values"'
	rdma statistic export link mlx5_0 | grep -E '^rdma_qp_process_info\{.*job_id="slurm:7"'
}
