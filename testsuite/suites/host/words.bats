# SPDX-License-Identifier: GPL-2.0-only
# Options, abbreviations and bad input.

load helpers

@test "help and -V need no kernel, and the rest says what is missing" {
	export SHIM_ABSENT=1
	for words in '' help -h --help -help {dev,link,res,sys,stat,monitor,snoop}' help' \
		'res show help' 'res set' 'sys set' 'stat qp help' 'stat qp set' 'stat mode help' \
		'res set frmr_pools dev x' 'snoop mad help'; do
		# shellcheck disable=SC2086
		contains "$(rdma $words)" 'Usage: rdma '
	done
	for option in -V -Version --version --v; do
		contains "$(rdma $option)" 'rdma utility, iproute2-7.2.0 compatible, version '
	done
	for object in dev link resource system statistic monitor; do
		refuses "no RDMA support loaded. Run 'modprobe ib_core'" rdma $object
	done
	refuses 'no RDMA support' rdma snoop mad
}

@test "usage names the program as it was called, and offers netns with name" {
	ln -s "$TOP/rdma/rdma" other
	contains "$(./other link help)" 'Usage: other link show'
	rdma dev help | grep netns | grep -q name
}

@test "options go anywhere, in bundles, and by unique prefix" {
	needs iproute2
	kernel mlx5
	same <<-END
	dev show smi0 -j
	-jpd dev
	dev -d show -d smi0
	--js --det link
	--oneline --details link
	-for -d link
	-p link
	-j -- resource show mr mrn -6
	fails: -b
	END
}

@test "the single-dash names of the usage text work" {
	needs iproute2
	kernel mlx5
	equal "$(rdma -json -pretty -details -oneline -force dev show smi0)" "$(peer -jpdof dev show smi0)"
	equal "$(rdma -js -det -ra res show cq dev mlx5_0)" "$(peer -jdr res show cq dev mlx5_0)"
	echo dev | tee file atch2 >-json
	for words in '-batch file' -bfile -batch2 '-b -json' --batch=file; do
		# shellcheck disable=SC2086
		equal "$(rdma $words)" "$(peer dev)"
	done
}

@test "every abbreviation of every keyword means what it means to iproute2" {
	needs jq iproute2
	kernel mlx5
	# Each word in turn is cut to each of its lengths; iproute2 decides what it then is.
	while read -ra words; do
		for i in "${!words[@]}"; do
			[[ ${words[i]} = [a-z]* && ${words[i]} != *[0-9]* ]] || continue
			for ((length = 1; length <= 3 && length < ${#words[i]}; length++)); do
				cut=("${words[@]}")
				cut[i]=${words[i]:0:length}
				theirs=$(peer "${cut[@]}" 2>&1) || continue
				[[ $theirs != *Usage* && $theirs != *Unknown* ]] || continue
				equal "${cut[*]}: $(rdma "${cut[@]}")" "${cut[*]}: $theirs"
			done
		done
	done <<-END
	dev show smi0
	dev list
	link list mlx5_0/1
	system show privileged-qkey
	resource list srq
	resource show pd
	resource show mr mrn 4
	resource show frmr_pools dev mlx5_0 num_dma_blocks 8
	statistic show link mlx5_0/1
	statistic mr
	statistic mode supported link mlx5_0/1
	statistic qp mode link mlx5_0/1
	statistic qp list link mlx5_0/1 cntn 4
	END
	contains "$(rdma '')" 'Usage: rdma [ OPTIONS ]'
	contains "$(rdma sn)" 'Usage: rdma snoop'
}

@test "a short filter key is the first that it abbreviates, and only that" {
	needs jq
	kernel mlx5
	prints '[178]' query 'map(.lqpn)' resource show qp p 1
	prints '[178]' query 'map(.lqpn)' resource show qp r 179
	prints '[178]' query 'map(.lqpn)' resource show qp s 7
	prints '[178,0]' query 'map(.lqpn)' resource show qp l mlx5_0/2
}

@test "a lone word is a device before it is a kind" {
	but 'on GET dump reply DEV_INDEX=0 DEV_NAME=qp PORT_INDEX=1
	on RES_GET reply DEV_INDEX=0 DEV_NAME=qp RES_SUMMARY{ }'
	prints '0: qp: ' rdma resource show qp
}

@test "bad words get one line with the valid ones, before any request" {
	refuses_each <<-END
	bogus | Unknown object 'bogus'. Valid here: help, dev, link, resource, system, statistic, monitor, snoop.
	-z | Unknown option '-z'. Valid here: -Version
	--bogus | Unknown option '--bogus'
	dev rxe0 | Unknown dev command 'rxe0'. Valid here: add, delete, show, list, set, help.
	dev show a b | Unknown parameter 'b'
	dev show a/1 | without a port
	dev set | give a device name
	dev set a | Valid next: name, netns, adaptive-moderation.
	dev set a name | give the device's new name
	dev set a name b c | Unknown parameter 'c'
	dev set a name b name c | 'name' is given twice
	dev set a name b/c | no slash
	dev set a name $(printf %064d 0) | 1 to 63 bytes
	dev set a adaptive-moderation maybe | Valid here: off, on.
	dev set a netns no-such-namespace | Cannot open network namespace "no-such-namespace"
	dev add 0123456789abcdef type smi parent a | 1 to 15 bytes
	dev add a type rxe parent b | Unknown device type 'rxe'. Valid here: smi.
	dev delete | give a device name
	link add a | Valid next: type.
	link add a type rxe | Valid next: netdev.
	link add a type rxe netdev b c | Unknown parameter 'c'
	link delete a b | Unknown parameter 'b'
	link show a/0 | out of range
	link show a/4294967297 | out of range
	link show a/1x | takes a number
	link show a/- | Name a port
	link check a/- | Name a port
	link check a b | Unknown parameter 'b'
	link check wait soon | wait
	link check , | Name a link
	link check a,b/x | the port
	link check ports 0 | ports
	link check rate fast | rate takes Gb/s
	link check rate nan | rate takes Gb/s
	link check mtu 12 | mtu
	link check strict strict | given twice
	link check peer | give a peer's address
	link check peer node17 | has on its RDMA network, not 'node17'
	link check peer 10.0.0.1 10.0.0.0/24 | not '10.0.0.0/24'
	link check peer 224.0.0.1 | not '224.0.0.1'
	link check timeout 3 | timeout is for peer
	link check peer 10.0.0.1 timeout 61 | at most 60 seconds
	system list | Unknown system command 'list'
	system show netns x | Unknown parameter 'x'
	system set netns sh | Valid here: exclusive, shared.
	system set privileged-qkey o | Valid here: off, on.
	system set netns shared x | Unknown parameter 'x'
	res qp | Unknown resource command 'qp'
	res show qp state RTSS | Unknown state 'RTSS'. Valid here: RESET, INIT, RTR, RTS, SQD, SQE, ERR.
	res show qp state , | Unknown state ''
	res show qp colour red | Unknown filter 'colour'. Valid here: link, dev, lqpn, rqpn, pid,
	res show qp lqpn | give a value for lqpn
	res show qp lqpn 1 lqpn x | takes numbers and ranges
	res show qp lqpn , | takes numbers and ranges
	res show qp lqpn 4294967297 | out of range
	res show mr mrlen 18446744073709551616 | out of range
	res show cq dev a/1 | without a port
	res show cm_id src-port 65536 | out of range
	res show cm_id dst-addr 10.9.0.1:80 | without a port
	res set frmr_pools dev a aging 0 | out of range
	res set frmr_pools dev a pinned 1:2:3 4 | Invalid pool key
	res set frmr_pools dev a pinned 1:2:3:2 4 | Invalid pool key
	res set frmr_pools dev a pinned 1:2:3:1:1 4 | Invalid pool key
	res set frmr_pools dev a pinned 1:2:3:1 | give a number for pinned
	stat link | Unknown statistic command 'link'
	stat show link a/1 x | Unknown parameter 'x'
	stat qp bind link a lqpn 1 | Name a port, as in a/1
	stat qp bind pid 1,x | pid
	snoop verbs pid 0 | out of range
	resource show qp peer nowhere | peer
	stat set link a/1 optional-counters , | Name the counters
	stat unset link a/1 optional-counters x | Unknown parameter 'x'
	stat qp set link a/1 auto type on optional-counters | Valid next: off, on.
	stat qp set link a/1 auto type | Valid next: on.
	stat qp set link a/1 auto ty on | Unknown auto mode 'ty'
	stat qp set link a/- auto off | Name a port
	stat qp set mode | Valid next: auto, off.
	stat qp set mode off optional-counters on | Unknown parameter 'optional-counters'
	stat qp set mode auto type,colour | Unknown auto mode 'type,colour'
	stat qp set mode auto optional-counters yes | Valid here: off, on.
	stat qp bind link a/1 lqpn 1-x | lqpn
	stat qp bind link a/1 | Valid next: lqpn, pid.
	stat qp unbind link a/1 cntn 4294967296 | out of range
	monitor x | Unknown monitor command 'x'. Valid here: help, all, dev, link, clients, qp, errors.
	monitor link errors | 'errors' goes alone
	monitor errors qp | Valid here: link, pid, comm, job.
	monitor errors job , | job takes a Slurm job's number
	monitor errors pid 1 pid 2 | 'pid' is given twice
	resource show qp job , | job takes a Slurm job's number
	dev -n | -n option requires an argument
	res show owner state rts | Valid here: dev, pid, comm, job.
	res show qp comm , | comm takes names
	res show cm_id dst-addr 10.9.0.0/33 | prefixes such as
	res show cm_id dst-addr ::/ | prefixes such as
	stat watch interval 0 | interval takes seconds
	stat watch count 0 | out of range
	stat watch qp qp | given twice
	stat watch counters , | counters takes names
	stat export file | give a file to write
	snoop mad x | Valid here: link, qp, class, version, attr, oui, errors, via, count, duration, method, dir, peer, summary, write, read, pid, comm, service, since, until, top, interval, size, files.
	snoop mad class sa,sb | Unknown class 'sb'
	snoop mad class , | Unknown class ','
	snoop mad attr REJ,PathRecord class cm,4 | attribute of class SA
	snoop mad method get,256 | out of range
	snoop mad peer path:1,x | as in path:0,1,3
	snoop mad pid me | pid takes numbers
	snoop mad service 65536 | out of range
	snoop mad service 4420 class sa | keeps only CM messages
	snoop mad since 2h | select from a file
	snoop mad read x since someday | since takes a time such as
	snoop mad read x since 0315 | could be a time of day, a date, an age or seconds since 1970
	snoop mad read x since 09:00-10:00 | could be a time or a zone
	snoop mad read x since 2026-12-28-03:15 | could be a time or a zone
	snoop mad read x since 1h30 | since takes a time such as
	snoop mad read x until 2026-02-30 | until takes a time such as
	snoop mad read x since 25:00 | since takes a time such as
	snoop mad read x since 1h until 2h | 'until' lies before 'since'
	snoop mad interval 2 | goes with 'top'
	snoop mad top interval 2w | or a time in ms, s, m, h or d
	snoop mad top write - | leaves none for 'top'
	snoop mad size 1M | goes with 'write FILE'
	snoop mad write x files 3 | needs 'size'
	snoop mad write x size 1M files 1 | use 2 to 100000
	snoop mad write x size 3k | size takes bytes, from 4000
	snoop mad write x size 1e9 | size takes bytes
	snoop mad method Fetch | Valid here: a number, Get, Set,
	snoop mad dir up | Valid here: tx, rx.
	snoop mad peer node7 | node7
	snoop mad read | give a file to read
	snoop mad read x via bpf | leave it out
	snoop mad write - summary | takes standard output
	snoop mad class 256 | out of range
	snoop mad class sb | Valid here: a number, SMP, SMP-LID, SMP-DR, SA,
	snoop mad class 3 class 4 | given twice
	snoop mad attr 0x10000 | out of range
	snoop mad attr Path class sa | PathRecord
	snoop mad attr PathRecord class cm | attribute of class SA
	snoop mad class sa oui 1 | Only classes 0x30 to 0x4f
	snoop mad oui 0x1000000 | out of range
	snoop mad qp 2 | Valid here: smi, gsi
	snoop mad via pigeon | Valid here: netlink, bpf, trace.
	snoop mad count 0 | out of range
	snoop mad duration 0 | takes seconds
	snoop mad duration nan | takes seconds
	END
	refuses "Unknown object '\\x1b[2J\\x0a'" rdma $'\e[2J\n'
	RDMA_LAYOUT=5 refuses "Unknown RDMA_LAYOUT '5'" rdma dev
	[ ! -e "$SHIM_LOG" ]
}

@test "a wrong device is named beside the right ones, and JSON stays an array" {
	needs iproute2
	kernel mlx5
	refuses_each <<-END
	dev show mlx5 | Wrong device name - mlx5. The devices are: mlx5_0, smi0.
	link show mlx5_0/3 | Wrong device name - mlx5_0/3. The last port of mlx5_0 is 2.
	resource show mlx5 | Unknown device or parameter 'mlx5'
	snoop mad link mlx5_1 | Wrong device name - mlx5_1.
	END
	same '' -j -jp <<-END
	fails: dev show mlx5
	fails: dev set mlx5 name x
	fails: link show mlx5_0/3
	fails: resource show qp link mlx5/1
	fails: statistic show link mlx5/1
	END
}
