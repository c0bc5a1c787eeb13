# SPDX-License-Identifier: GPL-2.0-only
# mlx5_0 has LID 2, and is cabled to mlx5_1, which has LID 1 and OpenSM.
# bats file_tags=ib

load helpers
load ../stock/errors
declare -g started qps

@test "the adapters print as in iproute2, and -v link says what libibverbs knows" {
	same '' -dd '-j -dd' <<-END
	dev show mlx5_0
	link show mlx5_0/1
	resource show qp link mlx5_0
	statistic show link mlx5_0/1
	END
	prints '[2,1,"ACTIVE","InfiniBand",40,4096,true,["fe80::200:0:0:51"]]' query \
		'.[0] | [.lid, .sm_lid, .state, .link_layer, .rate_gbps, .mtu, .can_open, (.gids | map(.gid))]' \
		-v link show mlx5_0
}

@test "class 0x03 errors is silent through a sweep, and shows a refused and a lost query" {
	snoop sa link mlx5_0 class 0x03 errors
	subnet sweep
	saquery -C mlx5_0 -t 30000 NodeRecord
	run ! saquery -C mlx5_0 -t 30000 PathRecord --rate 1
	madgen -d mlx5_0 -t 100 lid:9
	await has_lines 2 sa
	finish sa
	prints 'mad lid:1>lid:2 PathRecord Request Invalid, timeout lid:2>lid:9 PathRecord Success' \
		seen sa '"\(.event) \(.src)>\(.dst) \(.attr_name) \(.status_name)"'
}

@test "counters of RoCE's congestion signals come with a warning" {
	run -0 enable cc_rx_ce_pkts
	contains "$output" "mlx5_0/1 is an InfiniBand port. These count RoCE's congestion signals"
}

# bats test_tags=binding
@test "bytes are counted for the port and for each process" {
	enable "$TRAFFIC"
	rdma statistic qp set link mlx5_0 mode auto pid optional-counters on
	job job 1
	connectx inject tx "${qps[0]}" 10 1000
	connectx inject rx "${qps[0]}" 20 1000
	connectx inject rx 9999 1 500
	prints '["job",10000,20000]' query '.[] | [.comm, .rdma_tx_bytes, .rdma_rx_bytes]' statistic qp show
	prints 20500 port_value rdma_rx_bytes
}

# Polling would take a second, and would miss a port that is back by then.
# bats test_tags=tool-only
@test "monitor all hears from libibverbs of a port that was down for a moment" {
	start_waiting all rdma monitor all
	kill -STOP "$started"
	connectx unplug
	connectx plug
	subnet sweep
	await grep -q ACTIVE /sys/class/infiniband/mlx5_0/ports/1/state
	kill -CONT "$started"
	told all 'PORT_DOWN.*mlx5_0 port 1'
	told all 'PORT_UP.*mlx5_0 port 1'
}

# bats test_tags=tool-only
@test "monitor all tells of new P_Keys, a new LID and a new subnet manager" {
	start_waiting all rdma monitor all
	start_until attached reads strace -xx -e trace=read -p "$started"
	echo 'Default=0x7fff : ALL=full ; Job=0x12 : ALL=full ;' >/run/opensm/partitions
	subnet sweep
	told all 'PKEY_CHANGE.*mlx5_0 port 1 pkey_index 1 pkey 0x8012 was none$'

	subnet stop
	rm /run/opensm/partitions
	ibportstate -C mlx5_0 -D 0 1 lid 7
	told all 'LID_CHANGE.*mlx5_0 port 1 lid 7 was 2$'
	rm /run/opensm/guid2lid
	subnet start 0x0200000000000051
	told all 'SM_CHANGE.*mlx5_1 port 1 sm_lid 7 was 1$'

	# Polling finds these too. For a new manager mlx5 has no event but the call to reregister.
	local -A events=([LID_CHANGE]=0b [PKEY_CHANGE]=0c [CLIENT_REREGISTER]=11)
	for type in "${events[@]}"; do
		told reads "^read.*\"\\\\x01(\\\\x00){7}\\\\x$type.* = 16$"
	done
}

# bats test_tags=tool-only
@test "a QP's peer is a LID, in its path and in its verbs" {
	start_until listening verbs rdma -j snoop verbs link mlx5_0
	start_until ready job doomed mlx5_0 retry
	lid=$(query '.[0].lid' link show mlx5_0)
	told verbs "\"peer\":\"lid:$lid\".*\"state\":\"RTR\""
	prints "[[\"lid:$lid\",null,1024,1]]" query 'map([.peer, .gid_index, .mtu, .sl]) | unique' \
		-v resource show qp peer "$lid"
}

# bats test_tags=ib,any-kernel
@test "a port that refuses its error counters is asked once, and each is marked" {
	connectx fail ACCESS_REG
	refuses "Cannot read the link's error counters of mlx5_0/1: Invalid argument." \
		strace -o calls -e trace=openat rdma statistic export link mlx5_0 counters errors file metrics
	equal "$(grep -c /counters/ calls) $(grep -c ^rdma_port_unreadable metrics)" '1 12'
}

# The model checks no P_Key, so the peer is made to be silent.
# bats test_tags=ib,any-kernel,tool-only
@test "a QP that gets no answer under a limited P_Key, or with its cable pulled, has that cause" {
	echo 'Default=0x7fff : ALL=limited, SELF=full ; Job=0x12 : ALL=full ;' >/run/opensm/partitions
	subnet sweep
	limited=$(await grep -l 0x7fff /sys/class/infiniband/mlx5_?/ports/1/pkeys/0 | cut -d/ -f5)
	await grep -q 0x8012 "/sys/class/infiniband/$limited/ports/1/pkeys/1"
	watch_errors errors
	doom_job 1 THEN=exit FAR="mlx5_$((1 - ${limited#*_}))" doomed "$limited" write
	read -r _ _ receiver <1.out
	if [ "$limited" = mlx5_0 ]; then connectx -1 break "$receiver"; else connectx break "$receiver"; fi
	send 1
	told errors slurm:1
	rm /run/opensm/partitions
	doom_job 2 THEN=exit FAR=mlx5_1 doomed mlx5_0 write
	connectx unplug
	send 2
	told errors slurm:2
	connectx plug
	subnet sweep
	await grep -q ACTIVE /sys/class/infiniband/mlx5_0/ports/1/state
	contains "$(cause_of 1)" 'P_Key index 0 is 0x7fff, a limited member, which cannot reach another; index 1 is the full member 0x8012.'
	prints 'The link went down.' cause_of 2
	contains "$(lines_of PORT_DOWN .cause)" 'The physical link is down'
}
