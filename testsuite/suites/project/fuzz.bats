# SPDX-License-Identifier: GPL-2.0-only
# A short run of each fuzzer from its seeds, and what long runs have found.

load ../host/captures

fuzz()
{
	CORPUS=$PWD "$TOP/testsuite/fuzz/run" "$1" -seed=1 -runs="$2" >log 2>&1 || { tail -n 60 log; return 1; }
	# The seeds must reach the code, or the run proves nothing.
	[[ $(<log) =~ INITED\ cov:\ ([0-9]+) ]]
	[ "${BASH_REMATCH[1]}" -gt "$3" ]
}

@test "fuzz: netlink replies, and the JSON made from them" {
	fuzz netlink 20000 1500
}

@test "fuzz: MADs, and the JSON made from them" {
	fuzz mad 10000 1000
}

@test "fuzz: capture files, which read the same when written again" {
	fuzz capture 20000 700
}

@test "fuzz: command lines and batch files" {
	fuzz words 50000 500
}

@test "impossible lengths, port counts and error numbers are malformed replies" {
	printf '\0\0..\0\xff\xff\xff\x01\x14\0\0\0\0\0\0\0\0\0\0' >four-gigabytes
	run -0 "$TOP/build/fuzz/bin/netlink" four-gigabytes
	contains "$output" 'malformed'

	kernel mlx5
	but 'on PORT_GET error 100000'
	refuses 'malformed' rdma link show smi0
	but 'on GET dump reply DEV_INDEX=1 DEV_NAME=a PORT_INDEX=65536'
	refuses 'malformed' rdma link
}

@test "a time after 2106 survives being written" {
	{ printf '\n\r\r\n\x1c\0\0\0M<+\x1a\1\0\0\0\xff\xff\xff\xff\xff\xff\xff\xff\x1c\0\0\0'
	  # An interface whose clock is 2^32 seconds ahead.
	  printf '\1\0\0\0\x24\0\0\0\1\0\0\0\0\0\0\0\x0e\0\x08\0\0\0\0\0\1\0\0\0\0\0\0\0\x24\0\0\0'
	  craft reframe ethernet pcapng-le-us <"$ROCE" | tail -c +61; } >late
	show late write copy
	prints "$(each .time late)" each .time copy
	contains "$(each '.time > 4294967296' copy)" true
}

@test "a link is known by its name, not by its number in a section" {
	show "$LAB" link sim1 write sim1
	cat "$LAB" sim1 >twice
	prints 'null, true' each 'select(.attr_name == "PortCountersExtended" and .dir == "rx") | .resend | tostring' twice link sim1
}

# capped COMMAND...: the release build in 32 MB of address space, and a second of CPU time.
capped()
{
	(ulimit -v 32768 -t 1 && exec "$TOP/rdma/rdma" "$@")
}

@test "oversized blocks, lines and lists are refused in little time and memory" {
	refuses 'longer than 65536 bytes' capped -b <(yes | tr -d '\n')
	refuses 'longer than 65536 bytes' capped -b <(yes "x \\")
	refuses 'more than 512 words' capped -b <(seq -s ' ' 1000)
	refuses 'NUL byte' capped -b /dev/zero
	refuses 'not a pcap' capped snoop mad read /dev/zero
	refuses 'the limit is 4194304' capped snoop mad read <(head -c 24 "$ROCE"; yes)
	refuses 'the limit is 4194304' capped snoop mad read <(head -c 4 "$LAB"; printf 'xxxxM<+\x1a'; yes)
	refuses 'longer than 65536 bytes' capped resource show qp lqpn "$(seq -s , 40000 -2 1)"
	refuses 'at most 256 names' capped statistic watch counters "$(seq -s , 20000)"
}
