# SPDX-License-Identifier: GPL-2.0-only
# Who sends what: processes, the filters that take lists, top, and unanswered requests.

load captures

kinds()
{
	show "${@:2}" -j | jq -rs "map($1) | unique | join(\", \")"
}

widest()
{
	sed 's/\x1b\[[0-9]*[A-Za-z]//g; s/\r//' | wc -L
}

@test "processes show, and pid and comm choose by them" {
	needs jq
	pid=$(each .pid "$DIAGS" errors peer path:0,1,5 count 1)
	contains "$(show "$DIAGS" pid "$pid" errors)" " path 0,1,5 pid $pid comm smpquery timeout"
	prints 'opensm, rping' kinds .comm "$DIAGS" comm rping,opensm
	prints smpquery kinds .comm "$DIAGS" pid "1,$pid"
	prints '' kinds .comm "$DIAGS" comm rpin
	prints osmtest kinds .comm "$DIAGS" link sim1 method GetMulti
}

@test "a reply, a timeout and a connection inherit their process, and any name survives a file" {
	needs jq python3
	craft hosted >capture <<-END
	tx pid=7,comm=a%20timeout%25%1b 0=01030201 15=01 17=35
	rx - 0=01030281 15=01 17=35
	tx timeout 0=01030201 15=01 17=35
	rx - 0=01070203 17=10 27=0a
	tx pid=8,comm=a_name_of_15_by 0=01070203 17=13 27=0b 31=0a
	rx - 0=01070203 17=14 27=0a 31=0b
	tx pid=9,comm=rmmod 0=01070203 17=15 27=0b 31=0a
	END
	prints '7, 7, 7, null, 8, 8, 8' each '"\(.pid)"' capture
	show capture dir rx write received
	prints '"a timeout%\u001b mad", "null mad", "a_name_of_15_by mad"' each '"\(.comm) \(.event)" | tojson' received
	contains "$(show received -v)" 'comm a timeout%\x1b'
	prints '8, 8, 8' each .pid capture comm a_name_of_15_bytes_and_more
}

@test "class, attr and method take lists" {
	needs jq
	prints 'CM, PerfMgt' kinds .class_name "$LAB" class cm,4
	prints 'SA, SMP-DR, SMP-LID' kinds .class_name "$LAB" class smp,sa
	prints 'NodeInfo, REJ' kinds .attr_name "$LAB" attr nodeinfo,REJ
	prints 'NodeInfo, NodeRecord, REJ' kinds .attr_name "$LAB" attr 0x11,REJ
	prints 'GetTable, Set' kinds .method_name "$LAB" method set,0x12
	prints 'REJ' kinds .attr_name "$LAB" peer 9,10.9.0.0/30 errors
}

@test "service keeps a whole exchange" {
	needs jq
	prints 'REQ, REP, RTU, DREQ, DREP' each .attr_name "$LAB" link rxe0 service 7100
	prints 'REJ' each .attr_name "$LAB" link rxe0 service 4400-4500 errors
	prints '' each .attr_name "$LAB" service 1
}

@test "a refusing SIDR_REP or APR is an error, and the former names its service" {
	needs jq python3
	craft mads >refusals <<-END
	0 1 2 0=01070203 17=18 27=01 28=01 36=0000000001110016
	0 1 2 0=01070203 17=18 27=02
	0 1 2 0=01070203 17=1a 33=03
	0 1 2 0=01070203 17=1a
	END
	prints 'SIDR_REP 22, APR null' each '"\(.attr_name) \(.service_port)"' refusals errors
	contains "$(show refusals service 22)" 'UDP port 22'
}

@test "a port without a subnet manager is named, but not an SA that refuses a Set" {
	needs jq python3
	craft mads >refusals <<-END
	0 1 2 0=01030281 4=000c 15=01 17=35
	0 2 1 0=01030202 15=02 17=35
	0 1 2 0=01030281 4=000c 15=02 17=35
	0 1 2 0=01030281 4=000c 15=03 17=39
	0 1 2 0=01040181 4=000c 15=04 17=11
	END
	prints 'no subnet manager seems to run on that port, -, -, -' each '.hint // "-"' refusals errors
	prints '' each '.hint // empty' "$DIAGS" class sa
}

@test "top counts each interval of a file's own time, and lays a wire's replies to who asked" {
	needs jq python3
	craft mads >load <<-END
	0 5 1 0=01030201 15=01 17=35
	100 1 5 0=01030281 15=01 17=35
	200 5 1 0=01030201 15=02 17=35
	500 1 5 0=01030281 4=0300 15=02 17=35
	600 4 1 0=01030212 15=03 17=11
	7000000 4 1 0=01030212 15=04 17=11
	END
	prints '1700000000 2 5, 1700000006 1 1' each '"\(.time | floor) \(.interval) \(.mads)"' load top interval 2s
	prints 'lid:5 4 2 1 1 0.5 200 300, lid:4 1 1 0 0.5 0 null null' each 'select(.mads == 5).peers[] |
		"\(.peer) \(.mads) \(.requests) \(.errors) \(.request_rate) \(.error_rate) \(.mean_us) \(.max_us)"' \
		load top interval 2
	prints 'PathRecord, NodeRecord, NodeRecord' each '.attributes[].attr_name' load top
	contains "$(show load top interval 2 | tr -s ' ')" $'PEER MAD/s REQ/s ERR/s MEAN WORST\nlid:5 2.00 1.00 0.50 200us 300us'
	prints osmtest each '.processes[0].comm' "$DIAGS" link sim1 top interval 1h
}

@test "top follows a clock that was set back" {
	needs jq python3
	printf '%s 5 1 0=01030201\n' 1200000000 60000000 61000000 600000000 | craft mads >stepped
	prints '1200 1, 60 1, 61 1, 600 1' each '"\(.time - 1700000000 | floor) \(.mads)"' stepped top
}

@test "top finds a busy newcomer among more peers than it can hold" {
	needs jq python3
	{ craft flood askers 20000; yes '1 60000 1 0=01030201' | head -n 50 | craft mads | tail -c +25; } >crowd
	prints 'lid:60000 50 10' each '"\(.peers[0].peer) \(.peers[0].mads) \(.peers | length)"' crowd top
	contains "$(<counts)" 'forgets the quieter half'
}

@test "the summary counts the requests that got no reply, whatever the filter keeps" {
	needs jq python3
	craft mads >lossy <<-END
	0 2 1 0=01030201 15=01 17=35
	1 2 1 0=01030201 15=01 17=35
	2 2 1 0=01030201 15=02 17=35
	3 1 2 0=01030281 15=02 17=35
	4 1 2 0=01030281 15=02 17=35
	5 1 2 0=01030281 15=03 17=35
	END
	prints '2 1' each 'select(.event == "summary") | "\(.requests) \(.unanswered)"' lossy summary
	prints 1 each 'select(.event == "summary").unanswered' lossy summary method get
	prints 0 each 'select(.event == "summary").unanswered' lossy summary method getresp
	contains "$(show lossy summary | tr -s ' ')" $'unanswered median p99 worst 10us...1s\nSA PathRecord 1 1us'
}

@test "top and the summary fit 80 columns" {
	[ "$(show "$DIAGS" -d top | widest)" -le 80 ]
	show "$DIAGS" summary write /dev/null >tables
	contains "$(<tables)" '10us...1s'
	[ "$(widest <tables)" -le 80 ]
}
