# SPDX-License-Identifier: GPL-2.0-only
# Reading and writing capture files.

load captures

CONNECTIONS='REQ, REP, RTU, DREQ, DREP, REQ, REJ'

tshark_counts()
{
	tshark -r "$1" -Y infiniband.mad 2>/dev/null | wc -l
}

@test "a file of format 1 opens whole" {
	needs jq tshark
	show "$LAB" -jr >all
	equal "$(<counts)" "$(tshark_counts "$LAB") shown, 0 dropped, 0 other packets skipped"
	prints 'rxe0/1 rx, rxe0/1 tx, rxe1/1 rx, rxe1/1 tx, sim0/1 rx, sim0/1 tx, sim1/1 rx, sim1/1 tx' \
		jq -rs 'map("\(.ifname)/\(.port) \(.dir)") | unique | join(", ")' all
	prints '1798200020.447410 timeout null, 1798200020.461261 send-error Input/output error' \
		each 'select(.event != "mad") | "\(.time) \(.event) \(.error)"' "$LAB"
}

@test "a file of format 2 opens whole" {
	needs jq tshark
	show "$DIAGS" -j >all
	equal "$(<counts)" "$(tshark_counts "$DIAGS") shown, 0 dropped, 0 other packets skipped"
	prints 'ibccquery 4, ibnetdiscover 16, ibqueryerrors 31, opensm 177, perfquery 36, rping 11, saquery 55, smpquery 28' \
		jq -rs 'map(.comm // empty) - ["osmtest"] | group_by(.) | map("\(.[0]) \(length)") | join(", ")' all
	prints 'sim1 tx timeout 375 smpquery' \
		each '"\(.ifname) \(.dir) \(.event) \(.pid) \(.comm)"' "$DIAGS" class smp-dr errors
}

@test "what is written reads the same, needs no RDMA kernel, and is private" {
	needs python3 tshark
	export SHIM_ABSENT=1
	craft scrambled >noise
	install -m 644 /dev/null copy
	for file in "$LAB" "$DIAGS" "$ROCE" noise; do
		prints '' show "$file" write copy
		diff <(show "$file" -jr) <(show copy -jr)
		equal "$(tshark_counts copy)" "$(tshark_counts "$file")"
	done
	prints 600 stat -c %a copy
	show - errors write - <"$LAB" >piped
	prints 6 tshark_counts - <piped
}

@test "every framing gives the same MADs" {
	needs jq python3 tshark
	each .raw "$ROCE" -r >expected
	equal "$(<counts)" '7 shown, 0 dropped, 16 other packets skipped'
	for framing in ethernet vlan qinq ipv6 rocev1 cooked cooked2 erf infiniband; do
		craft reframe $framing pcap-le-us <"$ROCE" >$framing.pcap
		prints "$(<expected)" each .raw $framing.pcap -r
		# tshark does not know link type 247.
		[ $framing = infiniband ] || prints 7 tshark_counts $framing.pcap
	done
	prints 2001:db8::a09:2 each .src ipv6.pcap errors
	prints 2001:db8::a09:2 each .src rocev1.pcap errors
	prints lid:1 each .src infiniband.pcap errors
}

@test "pcap and pcapng open in either byte order and resolution" {
	needs python3
	show "$ROCE" -j >expected
	for container in {pcap,pcapng}-{le,be}-{us,ns}; do
		craft reframe ethernet "$container" <"$ROCE" >saved
		show - -j <saved | diff expected -
	done
}

@test "a file may have several interfaces and sections" {
	needs jq python3 tshark
	craft reframe cooked pcapng-be-ns <"$ROCE" >first
	craft reframe erf pcapng-le-us <"$ROCE" >second
	mergecap -a -w merged "$ROCE" first
	prints "$CONNECTIONS, $CONNECTIONS" each .attr_name merged
	prints 'if0, if1' each .ifname merged errors
	cat first second >joined
	prints "$CONNECTIONS, $CONNECTIONS" each .attr_name joined
}

@test "a cut file gives everything up to the cut, and says where that is" {
	needs jq tshark
	for file in "$LAB" "$ROCE"; do
		head -c 3001 "$file" >short
		run -1 show short
		contains "$(<counts)" 'short is cut short at byte 3001'
		equal "$output" "$(show "$file" count "$(tshark_counts short)")"
	done
	editcap -s 150 "$ROCE" snapped
	prints 'true' each .truncated snapped attr REJ
}

@test "a long file reads as it does through a pipe" {
	needs python3
	rdma -jr snoop mad read "$LAB" 2>counts | craft repeat 6000 >long
	# Large tables, a warning in the middle, and an error at the end.
	{ craft flood segments 3000; craft flood tables 300 | tail -c +25; tail -c +25 long; echo cut; } >mixed
	for words in '' -d -j 'count 4000' 'class sa summary'; do
		read -ra words <<<"$words"
		diff <(rdma snoop mad read mixed "${words[@]}" 2>&1) \
			<(rdma snoop mad read - "${words[@]}" < <(cat mixed) 2>&1 | sed 's/^Standard input/mixed/')
	done

	equal "$(show long | wc -l)" 6000
	run -1 bash -c 'ulimit -f 400; exec rdma snoop mad read long >lines'
	contains "$output" 'Cannot write to standard output: File too large.'
}

@test "what is no capture is named, and changes no file" {
	needs xz
	gzip <"$ROCE" >packed
	xz <"$ROCE" >packed.xz
	echo 'these are notes, not packets' >notes
	: >empty
	cp "$ROCE" kept
	{ head -c 32 "$ROCE"; printf '\0\0\0\x7f\0\0\0\x7f'; } >huge
	refuses_each <<-END
	snoop mad read packed write kept | packed is compressed with gzip
	snoop mad read packed.xz | compressed with xz
	snoop mad read notes write kept | not a pcap or pcapng capture
	snoop mad read empty | empty is empty
	snoop mad read missing write kept | Cannot read missing: No such file
	snoop mad read . | Is a directory
	snoop mad read huge | the limit is 4194304
	snoop mad read kept write ./kept | is the file that is being read
	snoop mad read kept write nowhere/file | Cannot write to nowhere/file
	snoop mad read kept write /dev/full | No space left on device
	END
	cmp kept "$ROCE"
}

@test "a damaged file never crashes the sanitized build" {
	for offset in {0..600..13}; do
		cp "$LAB" damaged
		printf '\xff\x7f' | dd of=damaged bs=1 seek="$offset" conv=notrunc status=none
		run show damaged -d count 20
		[ "$status" -le 1 ]
	done
}

@test "captures from real hardware give the known answers" {
	[ -n "${RDMA_CAPTURES:-}" ] || skip 'RDMA_CAPTURES names no folder of public captures'
	while read -r file shown skipped; do
		show "$RDMA_CAPTURES/$file" >/dev/null
		equal "$(<counts)" "$shown shown, 0 dropped, $skipped other packets skipped"
		prints '' show "$RDMA_CAPTURES/$file" errors
	done <<-END
	ib-2008-smp-sa-cm.pcap 17 26
	rocev2-cm-read.pcap 5 11
	rocev2-dc-not-mads.pcap 0 29
	END
}

@test "times that editcap has shifted read as in tshark" {
	needs jq python3 tshark
	craft reframe erf pcap-le-us <"$ROCE" >dump
	editcap -t 3600 dump shifted
	editcap -t 3600 "$LAB" ours
	for file in dump shifted ours; do
		prints "$(tshark -r $file -c 1 -T fields -e frame.time_epoch 2>/dev/null | cut -d. -f1)" \
			each '.time | floor' $file count 1
	done
	equal $(($(each '.time | floor' shifted count 1) - $(each '.time | floor' dump count 1))) 3600
}

@test "what an ERF record says was lost counts as dropped" {
	needs python3
	craft mads <<<'0 1 2 0=01030201' >lossy
	printf '\1\2' | dd of=lossy bs=1 seek=52 conv=notrunc status=none
	show lossy >/dev/null
	equal "$(<counts)" '1 shown, 258 dropped, 0 other packets skipped'
}

@test "two hosts' links of one name are paired apart, also after a rewrite" {
	needs tshark
	resends=$(show "$LAB" | grep -c ' resend')
	cp "$LAB" other
	mergecap -I none -w merged "$LAB" other
	show merged write rewritten
	for file in merged rewritten; do
		prints $((2 * resends)) grep -c ' resend' <(show $file)
	done
}
