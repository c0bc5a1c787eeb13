# SPDX-License-Identifier: GPL-2.0-only
# Whatever cannot be read is said, and shows in the exit status.
# bats file_tags=roce,any-kernel,tool-only

export JUDGES_DRIVER=1
load helpers
declare -g started qps

@test "with any one request failing, a command prints what it would have, or exits 1 with a message" {
	rdma link delete rxe1
	start_until ready job hold mlx5_0 rts 2 mr 1 odp 1 srq 1
	mapfile -t qps < <(sed -n 's/^qp //p' job.out)
	bind_qp "${qps[0]}"
	counter=$(counter_of "${qps[0]}")
	link='link mlx5_0/1'
	STATE=$'dev\nstatistic mode\nstatistic qp mode\nstatistic qp show' "$BATS_TEST_DIRNAME/fail-each-request" <<-END
	dev
	link
	-v link
	system
	resource show -dd
	resource show qp
	resource show qp lqpn ${qps[0]}
	-r resource show cq pid $started
	resource show cm_id
	resource show mr
	resource show srq
	resource show owner dev mlx5_0
	statistic show $link
	statistic mr
	statistic mode supported
	statistic qp show
	statistic qp mode
	statistic watch $link count 1 interval 0.01
	statistic watch qp count 1 interval 0.01
	statistic export $link
	statistic set $link optional-counters cc_rx_ce_pkts ; statistic unset $link optional-counters
	statistic qp bind $link lqpn ${qps[1]} cntn $counter ; statistic qp unbind $link cntn $counter lqpn ${qps[1]}
	dev set rxe0 name z0 ; dev set z0 name rxe0
	link add rxe1 type rxe netdev veth1 ; link delete rxe1
	END
	unbind_qp "${qps[0]}"
	STATE='statistic qp mode' "$BATS_TEST_DIRNAME/fail-each-request" \
		<<<"statistic qp set $link mode auto ; statistic qp set $link mode off"
	rdma link add rxe1 type rxe netdev veth1
}

@test "export marks what firmware would not tell, and exits 1" {
	connectx fail QUERY_Q_COUNTER
	refuses "Cannot read the driver's counters of mlx5_0/1" rdma statistic export link mlx5_0 file metrics
	grep -xF 'rdma_port_unreadable{device="mlx5_0",port="1",counter="hw_counters"} 1' metrics

	# The device list comes first, and then the dump.
	refuses 'Cannot read the QP counters of mlx5_0: Input/output error.' \
		failing_request 2 statistic export link mlx5_0 file metrics
	grep -xF 'rdma_device_unreadable{device="mlx5_0",part="qp_counters"} 1' metrics
	# Here the port's counters lie between them.
	run -1 failing_request 3 statistic watch qp link mlx5_0 count 1 interval 0.01
	contains "$output" 'Cannot read the QP counters'
}

@test "watch reads a port's counters again after one failure" {
	connectx fail QUERY_Q_COUNTER
	run -1 rdma -j statistic watch link mlx5_0 count 3 interval 0.01 counters out_of_buffer
	contains "${lines[0]}" "Cannot read the driver's counters of mlx5_0/1"
	prints '[null,0,0]' jq -sc 'map(.rates.out_of_buffer)' < <(printf '%s\n' "${lines[@]:1}")
}

@test "raw dumps are filtered, and an adapter without them is named as such" {
	start_until ready job hold mlx5_0
	prints 1 query length -r resource show cq dev mlx5_0 pid "$started"
	prints 0 query length -r resource show cq dev mlx5_0 pid 99999
	clean_up
	connectx withhold resource_dump
	reload
	connectx withhold
	refuses 'this adapter offers none; leave out -r' rdma -r resource show cq dev mlx5_0
	reload
}
