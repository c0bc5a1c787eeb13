# SPDX-License-Identifier: GPL-2.0-only
# Replies that no software device makes, fed to both programs.

load helpers

@test "InfiniBand devices, SMI sub-devices and their ports print as in iproute2" {
	needs iproute2
	kernel mlx5
	same "${EVERY_FORMAT[@]}" <<-END
	dev
	dev show smi0
	link
	link show mlx5_0/2
	END
	same '' -o <<<'system'
}

@test "a two-port adapter's resources, and rare kinds of them, print as in iproute2" {
	needs iproute2
	kernel mlx5
	same "${EVERY_FORMAT[@]}" <<-END
	resource show qp
	resource show qp link mlx5_0/2
	resource show mr
	resource show pd
	resource show srq
	resource show frmr_pools
	END
	same '' -j <<-END
	resource show qp link mlx5_0/-
	resource show qp lqpn 0
	resource show qp path-mig-state armed
	resource show qp state unknown,reset
	resource show srq type xrc
	resource show srq cqn 10
	resource show srq lqpn 3,6-7,8,11-20
	none: resource show srq lqpn 4,13
	resource show frmr_pools dev mlx5_0 ats 1
	resource show frmr_pools access_flags 31
	resource show frmr_pools vendor_key 171
	resource show frmr_pools num_dma_blocks 1-8
	END
}

@test "the counters of a second port and of a sub-device print as in iproute2" {
	needs iproute2
	kernel mlx5
	same '' -o -j -jp <<-END
	statistic show link mlx5_0
	statistic qp show link mlx5_0/1 pid 1 optional-counters on
	none: statistic qp show link mlx5_0/2
	statistic qp mode
	statistic qp set link mlx5_0/2
	statistic mode supported link mlx5_0
	none: statistic mode link mlx5_0/2
	END
}

@test "RDMA_LAYOUT=6.1 prints as iproute2 6.1 does" {
	needs iproute2
	export RDMA_LAYOUT=6.1
	kernel mlx5
	PEER=$OLD_PEER same '' -p -j -jp <<<'link show mlx5_0/1 -d'
	kernel drivers
	PEER=$OLD_PEER same -dd '-p -dd' <<<'resource show qp'
}

@test "cxgb4's and hns's driver attributes, and unknown ones, print as in iproute2" {
	needs iproute2
	kernel drivers
	same '' -d -dd '-o -dd' -j <<-END
	dev
	resource show qp
	resource show cq
	resource show cm_id
	END
	same '-j -dd' '-jp -dd' <<-END
	resource show qp link hns_0
	resource show cq dev hns_0
	resource show cm_id
	END
}

@test "JSON keeps every driver value: repeated keys and all 64 bits" {
	needs jq
	kernel drivers
	prints '[123968,16768,7]' query '.[0] | [.drv_memsize, .drv_memsize_2, .drv_memsize_3]' \
		-dd resource show qp
	contains "$(rdma -jdd resource show cq)" '"drv_bits_type_ts":9223372036854775809,'\
'"drv_header":4294967295,"drv_len":5000000000,"drv_s32":-5,"drv_s64":-5000000000,"drv_s32_hex":-1}'
}

@test "raw dumps of a second port's QP and of SRQs are iproute2's, and readable in text" {
	needs iproute2
	kernel mlx5
	same -jr -jpr <<-END
	resource show qp link mlx5_0/2 lqpn 178
	resource show srq dev mlx5_0
	resource show pd
	END
	prints 'link mlx5_0/- data <1,23,255>' rdma -r resource show qp lqpn 178
	prints 'link mlx5_0/- data <1,23,255>' rdma -r resource show qp link mlx5_0
}

@test "changes ask the kernel for what iproute2 asks" {
	needs iproute2
	kernel mlx5
	same_changes <<-END
	dev add smi1 type SMI parent mlx5_0
	dev del smi0
	dev set mlx5_0 name ibp1s0
	dev set mlx5_0 adaptive-moderation o
	dev set mlx5_0 a of
	system set netns shared
	system set privileged-qkey off
	resource set frmr_pools dev mlx5_0 aging 60
	resource set frmr_pools dev mlx5_0 pinned ffffffffffffffff:0x1000:1f:1:0 500
	statistic set link mlx5_0/1 optional-counters cc_rx_cnp_pkts,rdma_rx_bytes
	statistic unset link mlx5_0/1 optional-counters
	statistic qp set link mlx5_0/1 auto pid,type on optional-counters on
	statistic qp set link mlx5_0/2 auto type o
	statistic qp set link mlx5_0/1 auto o
	statistic qp bind link mlx5_0/1 lqpn 178
	statistic qp bind link mlx5_0/1 lqpn 178 cntn 4
	statistic qp unbind link mlx5_0/1 cntn 4 lqpn 178
	statistic qp unbind link mlx5_0/1 cntn 4
	END
}

@test "values that iproute2 misnames are right" {
	needs jq
	kernel mlx5
	but 'on PORT_GET DEV_INDEX=4 reply PORT_STATE=1 PORT_PHYS_STATE=4 CAP_FLAGS=0x140000000000
	on RES_CM_ID_GET dump DEV_INDEX=3 reply RES_CM_ID{ RES_CM_ID_ENTRY{ RES_PS=0x13f } }
	on RES_CQ_GET dump DEV_INDEX=3 reply RES_CQ{
		RES_CQ_ENTRY{ RES_POLL_CTX=0 } RES_CQ_ENTRY{ RES_POLL_CTX=1 }
		RES_CQ_ENTRY{ RES_POLL_CTX=2 } RES_CQ_ENTRY{ RES_POLL_CTX=3 } }
	on RES_MR_GET dump DEV_INDEX=3 reply RES_MR{ RES_MR_ENTRY{ RES_IOVA=0x7f1234567000 } }'
	prints 'dev mlx5_0 iova 0x7f1234567000 ' rdma resource show mr
	prints '["PORT_CONFIGURATION_TRAINING",["LINK_SPEED_NDR","LINK_SPEED_XDR"]]' \
		query '.[] | [.physical_state, .caps]' -d link show smi0/1
	prints '["FLUSH_GLOBAL","FLUSH_PERSISTENT","ATOMIC_WRITE"]' query '.[0].caps[38:41]' -d dev
	prints IB query '.[].ps' resource show cm_id link mlx5_0 ps ib
	prints '["SOFTIRQ","WORKQUEUE","UNBOUND_WORKQUEUE","DIRECT"]' \
		query 'map(."poll-ctx")' resource show cq dev mlx5_0
}

@test "filters that iproute2 ignores or gets wrong work" {
	needs jq
	kernel mlx5
	prints '[4]' query 'map(.cntn)' statistic qp show link mlx5_0/1 lqpn 179
	prints '[4]' query 'map(.cntn)' statistic qp show lqpn 179
	prints '[]' query . statistic qp show qp-type smi
	kernel drivers
	prints '[2]' query 'map(."cm-idn")' resource show cm_id transport-type iwarp
	prints '[3,4,5]' query 'map(."cm-idn")' resource show cm_id transport-type ib dev-type eth
	prints '[]' query . resource show cm_id dev-type ib
	prints '[2]' query 'map(."cm-idn")' resource show cm_id src-addr 2001:DB8:0::1 src-port 4420
}

@test "monitor prints every event as iproute2 does, and JSON one object a line" {
	needs iproute2
	kernel mlx5
	but 'on MONITOR
	reply DEV_INDEX=0 DEV_NAME=a EVENT_TYPE=0
	reply DEV_INDEX=0 DEV_NAME=a PORT_INDEX=1 NDEV_INDEX=4 NDEV_NAME=e0 EVENT_TYPE=2
	reply NDEV_INDEX=4 NDEV_NAME=e1 EVENT_TYPE=5
	reply DEV_INDEX=0 DEV_NAME=b EVENT_TYPE=4
	reply DEV_INDEX=0 DEV_NAME=b PORT_INDEX=1 EVENT_TYPE=3
	reply DEV_INDEX=0 DEV_NAME=b EVENT_TYPE=1
	reply EVENT_TYPE=200'
	contains "$(rdma monitor)" '[UNKNOWN 0xc8]'
	equal "$(rdma monitor)" "$(peer monitor)"
	equal "$(rdma -jp monitor)" "$(peer -j monitor | sed 's/^[[,]//')"
}
