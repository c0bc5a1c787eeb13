# SPDX-License-Identifier: GPL-2.0-only
# Listings while objects come and go.

load helpers
declare -g started

setup_file()
{
	scratch
	add_link 2
}

# The owner that will die must have the earlier numbers.
plant()
{
	start_until ready leaving hold rxe2 reset 300
	leaving=$started
	start_until ready staying hold rxe2 reset 3000
	staying=$started
}

has_qps()
{
	[ "$(query '.[0].qp' resource show rxe2)" = "$1" ]
}

# pause_in_dump NAME COMMAND...: it stops by itself after the first reply that is full.
pause_in_dump()
{
	local reads

	strace -o rehearsal -e trace=recvmsg -e verbose=none "${@:2}" >/dev/null
	reads=$(awk '$NF > 30000 { print NR; exit }' rehearsal)
	start "$1" strace -o "$1.calls" -e trace=recvmsg -e verbose=none \
		-e "inject=recvmsg:signal=STOP:when=$reads" "${@:2}"
	await grep -qs 'stopped by SIGSTOP' "$1.calls"
	paused+=("$started")
}

resume()
{
	for pid in "${paused[@]}"; do
		pkill -CONT -P "$pid"
	done
}

# How many rows the untouched owner has, and how many of them differ.
untouched()
{
	echo "$(grep -c " pid $staying " "$1") $(grep " pid $staying " "$1" | sort -u | wc -l)"
}

@test "no row is lost or repeated when an owner dies in mid-dump, for a fast or a stalled reader" {
	plant
	index=$(query '.[0].ifindex' dev show rxe2)
	pause_in_dump floor floor "$index" qp
	pause_in_dump fast rdma resource show qp link rxe2
	pause_in_dump owners rdma resource show owner dev rxe2
	mkfifo pipe
	rdma resource show qp link rxe2 >pipe 3>&- &
	exec 4<pipe
	read -r _ <&4

	kill "$leaving"
	await has_qps 3001
	resume
	wait "${paused[@]}"
	cat <&4 >stalled.out
	# A plain dump does lose rows here.
	[ "$(<floor.out)" -lt 3301 ]
	equal "$(untouched fast.out)" '3000 3000'
	equal "$(untouched stalled.out)" '3000 3000'
	grep -q "pid $staying .* qp 3000 " owners.out

	# Without churn, one dump is all.
	strace -o calls -e trace=sendto rdma resource show qp link rxe2 >/dev/null
	equal "$(grep -c 'nlmsg_flags=.*\(0x300\|DUMP\)' calls)" 2
}

# bats test_tags=any-kernel
@test "nor when as many objects come as go, so that the count hides it" {
	await has_qps 1
	plant
	pause_in_dump fast rdma resource show qp link rxe2
	kill "$leaving"
	await has_qps 3001
	start_until ready coming hold rxe2 reset 300
	resume
	wait "${paused[@]}"
	equal "$(untouched fast.out)" '3000 3000'
}

@test "an entry that fits no reply is an error, where the kernel would answer for ever" {
	start_until ready crowd hold rxe2 scatter 2800
	refuses 'too many QPs' timeout 120 rdma resource show srq
}
