# SPDX-License-Identifier: GPL-2.0-only
# What is made of MADs: fields, pairs, tables and the summary.

load captures

judge()
{
	craft scrambled >noise
	"$CAPTURES/judge" "$1" "$LAB" "$ROCE" noise
}

@test "every field that tshark decodes agrees with it" {
	needs python3 tshark
	judge tshark
}

@test "every field that libibmad decodes agrees with it" {
	needs python3
	judge libibmad
}

@test "every table is as OpenSM's header has it" {
	needs python3
	judge opensm
}

@test "of OpenSM, osmtest and the diagnostics, no attribute is left as bytes" {
	needs jq
	show "$DIAGS" -d >shown
	prints 0 awk '/^ +bytes|attr-0x|method-0x/ { n++ } END { print n + 0 }' shown
	[ "$(show "$DIAGS" -j | jq -s 'map([.class, .attr]) | unique | length')" -gt 40 ]
}

@test "a PortInfoRecord's component mask counts as OpenSM's does" {
	needs jq python3
	while read -r name field; do
		bit=$(sed -nE "s/^#define IB_PIR_COMPMASK_$name\s.*<<([0-9]+).*/\1/p" /usr/include/infiniband/iba/ib_types.h)
		printf '0 1 2 0=01030201 17=12 48=%016x' $((1 << bit)) | craft mads >query
		prints "$field" each '.fields | keys_unsorted[0]' query
	done <<-END
	CAPMASK capability_mask
	CLIENTREREG client_reregister
	SUBNTO subnet_timeout
	RESPTIME resp_time_value
	LINKRTLAT link_round_trip_latency
	CAPMASK2 capability_mask2
	LINKSPDEXTENAB link_speed_ext_enabled
	END
}

@test "XDR's speeds and rates have names" {
	needs jq python3
	craft mads >fast <<-END
	0 1 2 0=01010181 17=15 120=32
	0 1 2 0=01030281 17=35 111=98
	0 1 2 0=01030281 17=35 111=99
	END
	prints 'XDR, 1200Gb/s, 1600Gb/s' each '.fields | .link_speed_ext_active2_name // .rate_name' fast
}

@test "a refused join names its group" {
	needs python3
	craft mads <<<'0 1 2 0=01030281 4=0200 17=38 55=01 56=ff12401bffff 71=2a' >refused
	contains "$(show refused errors)" 'mgid ff12:401b:ffff::2a status 0x0200'
}

@test "every field of a CM message is where the kernel has it" {
	needs python3
	release=$(<"$("$TOP/scripts/fetch" kernel-6.12)/release")
	KERNEL_SOURCE=$("$TOP/scripts/fetch" "source-$release") judge kernel
}

@test "a connection is followed through its messages" {
	needs jq
	prints 'REQ 7100, REP 7100, RTU 7100, DREQ 7100, DREP 7100, REQ 4420, REJ 4420' \
		each '"\(.attr_name) \(.service_port)"' "$LAB" link rxe0
	contains "$(show "$LAB" attr REQ)" ' TCP port 4420 local_qpn 18 src_port 35097 src_ip 10.9.0.1 dst_ip 10.9.0.2'
	contains "$(show "$LAB" errors link rxe0)" \
		' 10.9.0.2 rejected REQ for TCP port 4420: invalid service ID (8): nothing listens on that port'
}

@test "replies show their latency, and resends are marked" {
	needs jq python3
	prints '4778, 801649' each .latency_us "$LAB" link sim1 attr PathRecord method GetResp
	prints "$(printf 'mad, %.0s' {1..9})mad" each 'select(.resend) | .event' "$LAB"
	craft mads >pairs <<-END
	0 1 2 0=01040101 15=07 17=12
	5 3 2 0=01040101 15=07 17=12
	30 2 3 0=01040181 15=07 17=12
	1200 2 1 0=01040181 15=07 17=12
	1300 2 1 0=01040181 15=08 17=12
	END
	prints 'null, null, 25, 1200, null' each '"\(.latency_us)"' pairs
	# One direction of this file has uptime for a clock.
	prints '' each '.latency_us // empty' "$ROCE"
}

@test "a query shows only what its component mask selects" {
	needs jq
	prints 'dgid sgid numb_path' \
		each '.fields | keys_unsorted | join(" ")' "$LAB" attr PathRecord method Get count 1
}

@test "a table's records are put together from its segments" {
	needs jq python3
	prints '1 rdmasim sim0, 2 rdmasim sim1' \
		each '.records[]? | "\(.lid) \(.description)"' "$LAB" link sim1 attr NodeRecord
	prints 'data 1, ack 1, data 2, ack 2' \
		each 'select(.rmpp) | "\(.rmpp) \(.rmpp_segment)"' "$LAB" link sim0 attr NodeRecord
	contains "$(show "$LAB" -d attr NodeRecord)" 'record 2:'
	craft mads <<<'0 1 2 0=01030212 17=11 24=0104017e' >aborted
	contains "$(show aborted)" 'rmpp abort 126 (too many retries)'
}

@test "keys show only with -r" {
	needs jq python3
	craft mads >keys <<-END
	0 1 2 0=01010102 17=15 24=5ec2e75ec2e75ec2 64=5ec2e75ec2e75ec2
	0 1 2 0=01810181 17=20 24=5ec2e75ec2e75ec2 72=5ec2e75ec2e75ec2
	0 1 2 0=01030281 17=12 36=5ec2e75ec2e75ec2 60=5ec2e75ec2e75ec2
	0 1 2 0=01010105 17=02 64=820000010100 86=5ec2e75ec2e75ec2
	0 1 2 0=80018002 17=15 24=5ec2e75ec2e75ec2 200=5ec2e75ec2e75ec2
	0 1 2 0=010a0102 17=50 24=5ec2e75ec2e75ec2 32=5ec2e75ec2e75ec2
	0 1 2 0=01010102 16=ff52 24=5ec2e75ec2e75ec2 64=5ec2e75ec2e75ec2
	0 1 2 0=01300102 17=50 40=5ec2e75ec2e75ec2
	END
	for option in -o -d -j; do
		show keys $option >shown
		equal "$(grep -c 5ec2e7 shown || true) $(<counts)" '0 8 shown, 0 dropped, 0 other packets skipped'
	done
	prints 'masked, masked, masked, masked, masked' each '.m_key // .sm_key' keys count 5
	prints 0x5ec2e75ec2e75ec2 each .fields.m_key keys -r count 1
	contains "$(show keys -r)" '0010: 00150000 00000000 5ec2e75e c2e75ec2'
}

@test "text from the wire stays text" {
	needs jq python3
	craft mads <<<'0 1 2 0=01010181 17=10 64=611b5b324a0a22ff5c' >nasty
	contains "$(show nasty)" 'description "a\x1b[2J\x0a'
	prints 1 wc -l < <(show nasty)
	prints true each '.fields.description | startswith("a\u001b[2J\n\"")' nasty
}

@test "vendor classes show their OUI, and the unknown its bytes" {
	needs jq python3
	craft mads >others <<-END
	0 1 2 0=01300101 37=0002c9 40=abcd
	0 1 2 0=01600101 24=1234
	0 1 2 0=80048081 24=5678 2047=ff
	END
	contains "$(show others -r)" '0x30/0x0002c9 Get attr-0x00 tid 0x0000000000000000 bytes abcd'
	prints '256 abcd, 256 1234, 2048 5678' each '"\(.length) \(.fields.bytes[:4])"' others -r
}

@test "method, dir and peer choose among a file's MADs" {
	needs jq
	prints 'rxe0 REP, rxe0 DREP, rxe0 REJ' each '"\(.ifname) \(.attr_name)"' "$LAB" link rxe0 dir rx
	prints 'REJ, REJ' each .attr_name "$LAB" peer 10.9.0.2 errors
	prints 'REJ, REJ' each .attr_name "$LAB" peer ::ffff:a09:2 errors
	prints 'mad, mad, timeout, send-error' each .event "$LAB" peer 2 errors
	prints '' each .event "$LAB" peer 3
	prints 'timeout, send-error' each .event "$LAB" method get errors
}

@test "the summary counts by class and attribute, and names the failing peers" {
	needs jq python3
	prints '5 4 2 1 10 801649' each 'select(.event == "summary") |
		"\(.requests) \(.replies) \(.errors) \(.timeouts) \(.resends) \(.max_us)"' \
		"$LAB" link sim1 attr PathRecord summary
	prints 'lid:1 2 1' each 'select(.event == "summary-peer") | "\(.peer) \(.errors) \(.timeouts)"' \
		"$LAB" link sim1 summary
	for i in {1..200}; do
		printf '%d 1 2 0=01040101 15=%02x\n%d 2 1 0=01040181 15=%02x\n' "${i}000" "$i" $((i * 1001)) "$i"
	done | craft mads >ramp
	prints 'true' each 'select(.event == "summary") | (.median_us - 100 | fabs < 3) and
		(.p99_us - 198 | fabs < 4) and .max_us == 200' ramp summary
}

@test "colour is for a terminal, or on request" {
	needs script
	on_terminal()
	{
		script -qec "rdma $* snoop mad read $LAB errors summary" /dev/null </dev/null
	}
	unset NO_COLOR
	export TERM=xterm
	contains "$(on_terminal)" $'\e['
	contains "$(show "$LAB" -color=always)" $'\e['
	plain=$(show "$LAB"; on_terminal -c=never; on_terminal -j; NO_COLOR=1 on_terminal)
	contains "$plain" 'nothing listens'
	[[ $plain != *$'\e['* ]]
}

@test "lines that differ in one address or attribute are not mistaken for each other" {
	needs jq python3
	equal "$(craft flood peers 2000 | show - | awk '{ print $4 }')" "$(seq -f lid:%g 2 2001)"
	craft flood kinds 2000 >kinds.pcap
	equal "$(show kinds.pcap | awk '{ print $9 }' | sort -u | wc -l)" 2000
}

@test "a table that is full says so once, and the run goes on" {
	needs jq python3
	while read -r kind count message; do
		craft flood "$kind" "$count" | show - summary >/dev/null
		equal "$(wc -l <counts)" 2
		contains "$(<counts)" "$message"
		contains "$(<counts)" "$count shown"
	done <<-END
	requests 70000 the pairing table holds the last 65536 requests
	tables 300 at most 256 tables
	peers 5000 holds 4096 rows
	kinds 300 holds 256 rows
	END
}

@test "the keys of BM, CC and vendor classes and of an Omni-Path ServiceRecord are masked" {
	needs jq python3
	key=5ec2e75ec2e75ec2
	craft mads >keys <<-END
	1 1 2 0=01050102 16=0020 24=$key 64=aa
	2 1 2 0=01050181 16=0010 64=$key
	3 1 2 0=01210202 16=0014 24=$key 64=aa
	4 1 2 0=01210281 16=0012 64=$key
	5 1 2 0=010a0102 16=0017 24=$key 64=aa
	6 1 2 0=80038081 16=0031 88=$key
	END
	for format in '' -d -j; do
		run -0 show keys $format
		[[ ${output// /} != *5ec2e7* ]]
	done
	prints 'masked, masked, masked' each 'select(.method == 2) | .b_key // .cc_key // .vendor_key' keys
	prints "0x$key" each 'select(.attr == 20) | .cc_key' keys -r
}

@test "GetMulti and GetTraceTable are paired with replies of another attribute" {
	needs jq python3
	craft mads >pairs <<-END
	0 2 1 0=01030214 15=07 17=3a
	40 1 2 0=01030294 15=07 17=35
	50 2 1 0=01030213 15=08 17=35
	80 1 2 0=01030292 15=08 17=39
	END
	prints 'PathRecord 1 30, MultiPathRecord 1 40' each 'select(.event == "summary") |
		"\(.attr_name) \(.replies) \(.max_us)"' pairs summary
}

@test "JSON has either an attribute's fields or its bytes" {
	needs jq python3
	craft mads >both <<-END
	0 1 2 0=01210281 17=18 67=09
	0 1 2 0=01060181 17=70 24=0102
	END
	prints 'time_stamp, bytes' each '.fields | keys | join(" ")' both
	prints '9, 0102' each '.fields | .time_stamp // .bytes[:4]' both
}

@test "a MAD has the keys that every event has" {
	needs jq
	prints '[MAD_REFUSED] rxe0 1 rping 10.9.0.2 nothing listens on that port' \
		each '"\(.event_type) \(.rdma_dev) \(.port) \(.comm) \(.peer) \(.cause)"' "$DIAGS" link rxe0 attr REJ count 1
	prints '[MAD_TIMEOUT] path:0,1,5' each '"\(.event_type) \(.peer)"' "$DIAGS" errors peer path:0,1,5 count 1
	prints '[MAD] null' each '"\(.event_type) \(.cause)"' "$ROCE" count 1
}

@test "a list of GIDs has its commas, whatever was printed before" {
	needs python3
	craft mads >lists <<-END
	0 1 2 0=01030214 17=3a 73=0201 95=01 111=01 127=01
	1 1 2 0=01030214 15=01 17=3a 73=0201 95=01 111=01 127=01
	END
	equal "$(show lists -d | grep -o 'gids .*' | uniq -c | xargs)" '4 gids ::1,::1,::1'
}

@test "a reply to a request that the summary has forgotten makes no row" {
	needs python3 jq
	for reply in 01 81; do
		for attr in {256..555}; do
			printf '0 %s 0=010302%s 14=%04x 16=%04x\n' "$([ $reply = 01 ] && echo 2 1 || echo 1 2)" $reply "$attr" "$attr"
		done
	done | craft mads >many
	prints '' each 'select(.event == "summary" and .requests == 0).attr' many method Get summary
	contains "$(<counts)" 'holds 256 rows'
}
