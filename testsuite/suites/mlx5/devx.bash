# SPDX-License-Identifier: GPL-2.0-only
# For the tests that run UCX, whose QPs are made through DEVX.

# shellcheck source=testsuite/suites/stock/workloads.bash
. "${BASH_SOURCE[0]%/*}/../stock/workloads.bash"
declare -g client server

setup_file()
{
	[ "$MLX5" = ib ] || mlx5 pair
	second_processor 0
}

teardown_file()
{
	second_processor 1
	mlx5 unpair
}

has_no_users()
{
	[ -z "$(connectx qps)$(connectx -1 qps)" ]
}

teardown()
{
	connectx release
	clean_up
	await has_no_users
	restore_counters
}

# start_sending KIND: a job that writes from mlx5_0 to mlx5_1 for ever.
start_sending()
{
	start_job "$1" mlx5_0 mlx5_1 -t ucp_put_bw -s 4096 -n 1000000000 -w 0
	told job '^\[thread'
	# Writes need nothing of it, and it only spins.
	kill -STOP "$server"
}

is_stopped()
{
	[[ $(ps -o state= "$1") = T ]]
}

# It then costs the other programs no time, and its counters stand still.
pause_job()
{
	kill -STOP "$client"
	await is_stopped "$client"
}

# The numbers that the adapter itself has for programs' QPs of one type, or of all.
in_adapter()
{
	connectx qps | awk -v type="${1:-}" '!type || $2 == type { print $1 }'
}

peer_of_mlx5_0()
{
	[ "$MLX5" = ib ] && echo lid:1 || echo 10.8.0.2
}

waits_for_answer()
{
	connectx qps | grep -q "^$1 .* unanswered"
}
