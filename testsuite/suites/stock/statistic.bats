# SPDX-License-Identifier: GPL-2.0-only

load helpers
declare -g started

modes()
{
	"$PEER" -j statistic qp mode | jq -r 'map(.mode) | join(", ")'
}

teardown()
{
	clean_up
	rdma statistic qp set mode off
}

@test "counters print as in iproute2, and as in iproute2 6.1 on request" {
	start_until ready regions hold rxe0 mr 2
	madgen "$(gid_of rxe1)"
	[ "$(query '.[0].sent_pkts' statistic show link rxe0/1)" -gt 0 ]
	same '' -o -j -jp <<-END
	statistic
	statistic mr
	statistic qp mode
	none: statistic qp show
	none: statistic mode supported
	END
	RDMA_LAYOUT=6.1 PEER=$OLD_PEER same '' -p -j <<-END
	statistic show link rxe1/1
	statistic mr
	END
}

@test "auto mode is set in both spellings, for one link or all" {
	rdma statistic qp set mode auto
	prints 'qp auto type on optional-counters off, qp auto type on optional-counters off' modes
	rdma statistic qp set link rxe1 mode auto type,pid optional-counters off
	rdma statistic qp set link rxe0/1 auto off
	prints 'qp auto off, qp auto type,pid on optional-counters off' modes
	rdma statistic qp set link rxe0/1 auto pid on
	rdma statistic qp set link rxe1/1 mode off
	prints 'qp auto pid on optional-counters off, qp auto off' modes
}

@test "optional counters are bound, or the old mode stays and the lack is named" {
	rdma statistic qp set link rxe0/1 mode auto pid
	if kernel_is_at_least 6.15; then
		rdma statistic qp set mode auto optional-counters on
		prints 'qp auto type on optional-counters on, qp auto type on optional-counters on' modes
	else
		refuses 'needs Linux 6.15' rdma statistic qp set mode auto optional-counters on
		prints 'qp auto pid on optional-counters off, qp auto off' modes
	fi
}

@test "what soft-RoCE cannot count is explained" {
	start_until ready qps hold rxe0 rc 1
	qp=$(query '.[0].lqpn' resource show qp pid "$started")
	refuses_each <<-END
	statistic qp bind link rxe0/1 lqpn $qp | Not every driver has per-QP counters
	statistic qp bind link rxe0/1 lqpn 99999 | There is no QP 99999
	statistic qp unbind link rxe0/1 cntn 1 | There is no counter 1
	statistic set link rxe0/1 optional-counters cc_rx_ce_pkts | 'cc_rx_ce_pkts'. It supports: none.
	END
	rdma statistic unset link rxe0/1 optional-counters
}
