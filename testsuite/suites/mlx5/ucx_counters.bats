# SPDX-License-Identifier: GPL-2.0-only
# The bytes and errors of UCX and perftest jobs in QP counters.
# bats file_tags=roce

export JUDGES_DRIVER=1
load helpers
load devx
declare -g started client server runner

MESSAGES=50
SIZE=65536

# What the job says that it has sent, with the header and CRC of each packet.
on_the_wire()
{
	local mtu=1024 header=58

	[ "$MLX5" = roce ] || mtu=4096 header=24
	echo $(($1 * SIZE * (mtu + header) / mtu))
}

# The job stops where it begins to take its QP down, so that its counter is still there.
send_and_wait()
{
	connectx hold 2ERR_QP
	start_job "$1" mlx5_0 mlx5_1 -t ucp_put_bw -s $SIZE -n $MESSAGES -w 0
	await connectx struck
	kill -STOP "$client"
	connectx release
	# One more message, which it does not count, tells the server that the test is over.
	sent=$(awk '$1 == "Final:" { print $2 + 1 }' job.out)
}

start_watch()
{
	start_waiting rates rdma -j statistic watch qp link mlx5_0 interval 0.5
	echo "$started" >rates.pid
}

await_whole_interval()
{
	local lines

	lines=$(grep -c unbound rates.out || true)
	await eval "[ \$(grep -c unbound rates.out) -ge $((lines + 2)) ]"
}

# watched CONDITION: the bytes in the rows that meet it.
watched()
{
	jq -s "map(select($1) | .rates.tx_bytes * .interval) | add | round" rates.out
}

counts_by_pid()
{
	enable "$TRAFFIC"
	rdma statistic qp set link mlx5_0 mode auto pid optional-counters on
	before=$(port_value rdma_tx_bytes)
	start_watch
	send_and_wait "$1"
	counted=$(query "map(select(.pid == $client).rdma_tx_bytes) | add" statistic qp show link mlx5_0)
	within 1 "$counted" "$(on_the_wire "$sent")"
	connectx inject tx 9999 1000 1000
	await_whole_interval
	within 1 "$(watched ".pid == $client and .comm == \"ucx_perftest\"")" "$counted"
	within 1 "$(watched .unbound)" 1000000

	kill -CONT "$client"
	wait "$runner"
	await_whole_interval
	finish rates
	within 1 "$(watched true)" $(($(port_value rdma_tx_bytes) - before))
	prints "No QP is bound to a counter yet; see 'statistic qp set mode auto pid'." cat rates.err
}

# bats test_tags=series,ib
@test "by pid, the bytes of Debian's UCX are its own from the first, and watch's rows add up to the port's" {
	counts_by_pid ucx
}

# bats test_tags=series
@test "by pid, so are those of conda-forge's UCX" {
	needs_new_ucx
	counts_by_pid ucx-new
}

# bats test_tags=series
@test "by type, UCX's bytes are those of DRIVER, and perftest's those of RC" {
	enable "$TRAFFIC"
	rdma statistic qp set link mlx5_0 mode auto optional-counters on
	# A counter lasts as long as it has a QP.
	start_until ready keeper hold mlx5_0 rc 1 dct 1
	start_watch
	runs "^Final: +$MESSAGES " ucx mlx5_0 mlx5_1 -t ucp_put_bw -s $SIZE -n $MESSAGES -w 0
	runs "^ $SIZE +20 " write mlx5_0 mlx5_1 -s $SIZE -n 20
	await_whole_interval
	for expected in "DRIVER $((MESSAGES + 1))" 'RC 20'; do
		read -r counter bytes < <(query ".[] | select(.\"qp-type\" == \"${expected% *}\") | \"\(.cntn) \(.rdma_tx_bytes)\"" \
			statistic qp show link mlx5_0)
		within 1 "$bytes" "$(on_the_wire "${expected#* }")"
		within 1 "$(watched ".cntn == $counter")" "$bytes"
	done
}

# bats test_tags=series
@test "a running job's DEVX QPs and DCT can be bound by pid, count its errors, and be unbound" {
	enable "$TRAFFIC"
	UCX_TLS=rc_mlx5,dc_mlx5,ud_mlx5 start_sending ucx
	rdma statistic qp bind link mlx5_0 pid "$client"
	prints "$(in_adapter)" query '.[0].lqpn | sort[]' statistic qp show link mlx5_0
	counter=$(counter_of "$(in_adapter RC)")
	connectx inject rx "$(in_adapter DCT)" 1000000 1000
	start_watch
	kill -9 "$server"
	await waits_for_answer "$(in_adapter RC)"
	kill -STOP "$client"
	await eval "[ \"\$(query '.[0].req_cqe_error' statistic qp show link mlx5_0)\" != 0 ]"
	prints '[8,true]' query '.[0] | [.local_ack_timeout_err, .rdma_rx_bytes >= 1e9]' statistic qp show link mlx5_0
	await_whole_interval
	prints "[$counter]" jq -cs 'map(select(.rates.local_ack_timeout_err > 0).cntn) | unique' rates.out

	rdma statistic qp unbind link mlx5_0 pid "$client"
	prints '[]' query . statistic qp show link mlx5_0
}

@test "auto mode frees the set that conda-forge's UCX names, unless the kernel has the series; a warning has the cure" {
	needs_new_ucx
	rdma statistic qp set link mlx5_0 mode auto 2>warning
	start_sending ucx-new
	pause_job
	rc=$(in_adapter RC)
	if [ -n "$PATCHED" ]; then
		prints '' cat warning
		contains "$(connectx qps)" "$rc RC set $(counter_of "$rc")"
		run ! grep freed <(connectx qps)
		return
	fi
	# It has been given to the UD QP since, or is still free.
	run ! counter_of "$rc"
	ud_set=$(counter_of "$(in_adapter UD)")
	grep -E "^$rc RC set ($ud_set|[0-9]+ freed)" <(connectx qps)
	contains "$(<warning)" "Warning: on mlx5_0 this kernel cannot bind DEVX QPs"
	contains "$(<warning)" "UCX_IB_MLX5_DEVX_OBJECTS set to ''"
	contains "$(rdma statistic watch qp link mlx5_0 count 1 interval 0.01 2>&1)" 'so they count as unbound'
	clean_up
	await has_no_users

	UCX_IB_MLX5_DEVX_OBJECTS='' start_sending ucx-new
	rc=$(in_adapter RC)
	contains "$(connectx qps)" "$rc RC set $(counter_of "$rc")"
}

# bats test_tags=series
@test "a job that names a counter set of its own keeps it in auto mode" {
	needs_new_ucx
	rdma statistic qp set link mlx5_0 mode auto
	UCX_IB_COUNTER_SET_ID=200 start_sending ucx-new
	rc=$(in_adapter RC)
	contains "$(connectx qps)" "$rc RC set 200"
	run ! counter_of "$rc"
}

# bats test_tags=any-kernel,tool-only
@test "binding by pid says when it leaves a job's DEVX QPs out" {
	[ -z "$PATCHED" ] || skip 'the series binds them'
	start_sending ucx
	pause_job
	job verbs 1
	prints '' rdma statistic qp bind link mlx5_0 pid "$started"
	run -0 rdma statistic qp bind link mlx5_0 pid "$client"
	contains "$output" 'this kernel cannot bind DEVX QPs, which UCX and most MPI jobs use, to counters, so those stay unbound'
}
