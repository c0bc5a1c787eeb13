# SPDX-License-Identifier: GPL-2.0-only
# The mistakes that every driver is tested with, and the sentences for them.

declare -g started

snoop_verbs()
{
	start_until listening "$1" rdma -j snoop verbs "${@:2}"
	echo "$started" >"$1.pid"
}

# While a capture named "errors" runs.
plant_mistakes()
{
	local page queue lines=1

	plant "$1" none
	prlimit --memlock=$((512 << 10)) setpriv --bounding-set -ipc_lock plant "$1" memlock
	await has_lines $lines errors
	for page in absent read-only closed; do
		lines=$((lines + 1))
		await has_lines $lines errors | plant "$1" page $page
	done
	plant "$1" order
	plant "$1" mask
	# mlx5's provider refuses oversized QPs and SRQs by itself, and the kernel never sees them.
	[[ $1 != mlx5* ]] || return 0
	for queue in cq srq qp; do
		plant "$1" size $queue
	done
}

causes()
{
	jq -r '"\(.verb) \(.errno) \(.cause)"' "$1.out"
}

short_gid()
{
	query ".[0].gids[$2].gid" -v link show "$1/1"
}

limit_of()
{
	ibv_devinfo -v -d "$1" | awk -v name="$2:" '$1 == name { print $2 }'
}

# common_causes DEV [KIB]: KIB is what a process with one small CQ has pinned.
common_causes()
{
	local verb size name limit

	cat <<-END
	reg_mr 12 The memlock limit of 512 KiB has no room for 1024 KiB more, with $((128 + ${2:-0})) KiB pinned already; raise 'ulimit -l'.
	reg_mr 14 The address 0x7000001000 is not mapped.
	reg_mr 14 The address 0x7000001000 is mapped read-only, and write access was asked for.
	reg_mr 14 The address 0x7000001000 is mapped without any access, as a GPU's memory is.
	modify_qp 22 A QP cannot go from RESET to RTS; the order is RESET, INIT, RTR, RTS.
	modify_qp 22 The way to INIT needs IBV_QP_ACCESS_FLAGS in the mask.
	END
	[[ $1 != mlx5* ]] || return 0
	while read -r verb size name; do
		limit=$(limit_of "$1" "$name")
		echo "$verb 22 $size is $((limit + 1)), and the limit of $1 is $limit."
	done <<-END
	create_cq cqe max_cqe
	create_srq max_wr max_srq_wr
	create_qp max_send_wr max_qp_wr
	END
}

# doom NAME DEV FATE [PEER]: a job whose first QP meets its fate at 'send NAME'.
doom()
{
	start_until ready "$1" doomed "${@:2}"
	echo "$started" >"$1.pid"
}

# counters_of NAME: those that failures.out gives as the cause of that job's failure.
counters_of()
{
	jq -cs "map(select(.pid == $(<"$1.pid")))[0].counters | keys" failures.out
}
