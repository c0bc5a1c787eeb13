# SPDX-License-Identifier: GPL-2.0-only
# Other people's jobs between the two adapters, healthy and not.
# bats file_tags=roce,ib,any-kernel,tool-only

load helpers
load ../stock/mistakes
load ../stock/workloads
declare -g client server runner

setup_file()
{
	[[ $MLX5 = ib && -n $PATCHED ]] || mlx5 pair
	second_processor 0
}

teardown_file()
{
	second_processor 1
	mlx5 unpair
}

@test "perftest's writes, reads and sends run to their end, and raise no alarm" {
	listen_for_alarms
	runs '^ 65536 +10 ' write mlx5_0 mlx5_1 -n 10
	runs '^ 65536 +10 ' read mlx5_0 mlx5_1 -n 10
	runs '^ 4096 +10 ' send mlx5_0 mlx5_1 -n 10 -s 4096 --use-srq
	runs '^ 1024 +10 ' send mlx5_0 mlx5_1 -n 10 -s 1024 -c UD
	no_alarm_was_raised
}

@test "perftest, qperf and libfabric connect through rdma_cm, and raise no alarm" {
	[[ $MLX5 = roce || -z $PATCHED ]] || skip 'the lab builds no IPoIB for the series'
	listen_for_alarms
	before=$(port_value rx_write_requests)
	runs '^ 65536 +10 ' write mlx5_0 mlx5_1 -n 10 -R -b
	equal "$(port_value rx_write_requests)" $((before + 10))
	runs 'bw  =' qperf mlx5_0 mlx5_1 rc_bw
	runs '^4k +10 +=10 ' libfabric mlx5_0 mlx5_1
	no_alarm_was_raised
}

@test "Debian's UCX and Open MPI run to their end, with their data whole, and raise no alarm" {
	listen_for_alarms
	runs '^Final: +10 ' ucx mlx5_0 mlx5_1 -t tag_bw -s 65536 -n 10 -w 0
	runs '^Final: +10 ' ucx mlx5_0 mlx5_1 -t ucp_fadd -s 8 -n 10 -w 0
	runs 'Integrity check passed' mpi mlx5_0 mlx5_1
	run ! grep -i fail job.out
	no_alarm_was_raised
}

@test "conda-forge's UCX runs to its end or is interrupted, and raises no alarm" {
	needs_new_ucx
	listen_for_alarms
	runs '^Final: +10 ' ucx-new mlx5_0 mlx5_1 -t tag_bw -s 65536 -n 10 -w 0
	start_job ucx-new mlx5_0 mlx5_1 -t ucp_put_bw -s 4096 -n 1000000000
	told job '^\[thread'
	kill "$client"
	wait "$runner" || true
	no_alarm_was_raised
}

@test "a peer that has gone ends in exceeded retries, with a ConnectX's completion and counters" {
	before=$(query '.[0]' statistic show link mlx5_0/1)
	writes=$(query '.[0].rx_write_requests' statistic show link mlx5_1/1)
	start_job write mlx5_0 mlx5_1 -s 4096 -t 4 -Q 1 -D 600 --qp-timeout 12
	await eval "[ \"\$(query '.[0].rx_write_requests' statistic show link mlx5_1/1)\" -gt $((writes + 1000)) ]"
	kill -9 "$server"
	run ! wait "$runner"
	told job 'Failed status 12: wr_id 0 syndrom 0x81'
	await is_gone "$client"
	prints '[8,1,1]' query ".[0] as \$now | $before as \$then | [\"local_ack_timeout_err\", \"req_transport_retries_exceeded\",
		\"req_cqe_error\", \"req_cqe_flush_error\"] | map(\$now[.] - \$then[.]) | [.[0], .[1], .[2] - .[3]]" \
		statistic show link mlx5_0/1
}

@test "what NCCL and UCX fail on purpose is no error, and the same calls in earnest are" {
	snoop_verbs errors errors
	snoop_verbs all
	prints 9 plant mlx5_0 features
	prints 9 plant mlx5_0 dmabuf
	prints 22 plant mlx5_0 implicit
	finish errors
	finish all
	prints '[["reg_dmabuf_mr",9],["reg_mr",22]]' jq -cs 'map([.verb, .errno])' errors.out
	prints '[["reg_mr",true],["reg_dmabuf_mr",true],["reg_dmabuf_mr",false],["reg_mr",false]]' \
		jq -cs 'map(select(.errno != 0) | [.verb, .expected])' all.out
}
