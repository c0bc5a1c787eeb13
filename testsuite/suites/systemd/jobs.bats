# SPDX-License-Identifier: GPL-2.0-only
# Other people's jobs are broken, and afterwards only the journal is asked.

load helpers
load ../stock/workloads
declare -g started client server runner

declare -gA ARGUMENTS=([write]='-s 4096 -t 4 -D 600' [ucx]='-t ucp_put_bw -s 4096 -n 1000000000 -w 0')
declare -gA PROGRAMS=([write]=ib_write_bw [ucx]=ucx_perftest)

# The type of the line, what stands for the peer, and the cause.
declare -gA EXPECTED=(
	[peer_gone]='QP_ERROR.* peer 10\.8\.0\.2 .*likely cause: The peer is silent'
	[cable_pulled]='QP_ERROR.* peer 10\.8\.0\.2 .*likely cause: The link went down\.'
	[wrong_gid]='VERB_ERROR.* peer fe80::ff:fe00:[56]1 .*GID index 1, which is link-local .*use index 3 \(10\.8\.0\.[12]\)'
	[low_memlock]='VERB_ERROR.*: The memlock limit of 64 KiB has no room'
	[firmware_crash]='QP_ERROR.* peer 10\.8\.0\.2 .*likely cause: The device has had a fatal error\.'
)

# launch [COMMAND]... -- [ARGUMENT]...: both ends of a job of $kind, as the Slurm job $number.
launch()
{
	local before=() arguments

	while [ "$1" != -- ]; do
		before+=("$1")
		shift
	done
	read -ra arguments <<<"${ARGUMENTS[${kind%-*}]}"
	rm -f client.pid server.{pid,out} job.{out,err}
	start job in_job "$number" UCX_RC_TIMEOUT=500ms "${before[@]}" run-job "$kind" mlx5_0 mlx5_1 "${arguments[@]}" "${@:2}"
	runner=$started
}

# It counts what the QPs of Debian's UCX do not.
received()
{
	cat /sys/class/infiniband/mlx5_1/ports/1/counters/port_rcv_packets
}

run_for_a_while()
{
	local before

	before=$(received)
	launch --
	await eval "[ \$(received) -gt $((before + 2000)) ] || is_gone $runner"
	! is_gone "$runner" || { cat job.out job.err; return 1; }
	client=$(<client.pid) server=$(<server.pid)
	# Writes need nothing of it, and it only spins.
	kill -STOP "$server"
}

# As Slurm does.
end_job()
{
	local folder=$CGROUPS/slurm/uid_0/job_$number

	echo 1 >"$folder/cgroup.kill"
	wait "$runner" || true
	await rmdir "$folder/step_0" "$folder" 2>/dev/null
}

# UCX may hang after that.
has_given_up()
{
	is_gone "$runner" || grep -qs ERROR job.out job.err server.out
}

is_retrying()
{
	connectx qps | grep -q unanswered
}

runs_out_of_retries()
{
	await eval "is_retrying || is_gone $client"
	await eval '! is_retrying'
}

peer_gone()
{
	run_for_a_while
	kill -9 "$server"
	runs_out_of_retries
}

cable_pulled()
{
	run_for_a_while
	connectx unplug
	runs_out_of_retries
	connectx plug
	await grep -q ACTIVE /sys/class/infiniband/mlx5_0/ports/1/state
}

# Both ends take the link-local GID, and the network carries no IPv6.
wrong_gid()
{
	tc qdisc add dev eth0 clsact
	tc filter add dev eth0 egress protocol ipv6 matchall action drop
	ip -6 neighbour flush all
	if [ "$kind" = write ]; then launch -- -x 1; else launch UCX_IB_GID_INDEX=1 --; fi
	await has_given_up
	tc qdisc delete dev eth0 clsact
}

low_memlock()
{
	ARGUMENTS[write]=${ARGUMENTS[write]/-s 4096/-s 65536}
	launch prlimit --memlock=$((64 << 10)) setpriv --bounding-set -ipc_lock --
	await has_given_up
	ARGUMENTS[write]=${ARGUMENTS[write]/-s 65536/-s 4096}
}

firmware_crash()
{
	local before

	run_for_a_while
	before=$(</sys/class/net/eth0/ifindex)
	connectx crash
	await eval "! grep -qsx $before /sys/class/net/eth0/ifindex"
	kill -9 "$client" 2>/dev/null || true
	# The driver recovers by itself only once a minute.
	kill -9 "$server"
	reload
	mlx5 pair
}

@test "perftest and UCX are broken in five ways, and the journal names the job, the cause and the peer each time" {
	local -A expected

	mlx5 pair
	second_processor 0
	systemctl start rdma-monitor
	number=100
	for round in $(seq "$ROUNDS"); do
		# conda-forge's QPs count in the port's counters, and Debian's do not.
		[[ $((round % 2)) = 0 && -d $CACHE/ucx-new ]] && library='ucx-new' || library=ucx
		for kind in write $library; do
			for fault in peer_gone cable_pulled wrong_gid low_memlock firmware_crash; do
				number=$((number + 1))
				$fault
				end_job
				expected[$number]="\[${EXPECTED[$fault]/.\*/.* comm ${PROGRAMS[${kind%-*}]} job slurm:$number.*}"
			done
		done
	done
	systemctl stop rdma-monitor
	second_processor 1
	mlx5 unpair

	journal -p err >node1.log
	missed=''
	for number in "${!expected[@]}"; do
		grep -qE "${expected[$number]}" node1.log || missed+=" $number"
		[ "$(journal | grep -c "slurm:$number ")" -le 6 ] || missed+=" $number(storm)"
	done
	equal "$missed" ''
	echo "# ${#expected[@]} of ${#expected[@]} jobs are named" >&3

	# The manual's way to find the peer that all nodes name.
	sed 's/fe80::ff:fe00:/fe80::/g' node1.log >node2.log
	sed -n '/^for log in/,/^\.Ed/p' "$TOP/man/rdma-monitor-errors.8" | sed '$d; s/\\e/\\/g' >find-peer
	equal "$(bash find-peer | head -n 1 | xargs)" '2 10.8.0.2'
}
