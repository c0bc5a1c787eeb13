# SPDX-License-Identifier: GPL-2.0-only
# snoop verbs.

load helpers
load mistakes
declare -g started

@test "each mistake in a verb is one line with its cause, and a healthy program is none" {
	snoop_verbs errors errors
	plant_mistakes rxe0
	plant rxe0 gid 7
	plant rxe0 peer 10.9.0.77
	plant rxe0 resolve 10.9.0.78
	plant rxe0 resolve 192.0.2.1
	finish errors
	equal "$(causes errors)" "$(
		common_causes rxe0
		cat <<-END
		modify_qp 61 GID index 7 of rxe0/1 is empty; the valid ones are 0 (RoCEv2 $(short_gid rxe0 0)), 1 (RoCEv2 10.9.0.1).
		modify_qp 110 10.9.0.77 gave no neighbour reply on veth0.
		resolve_addr 110 10.9.0.78 gave no neighbour reply on veth0.
		resolve_addr 101 There is no route to 192.0.2.1.
		END
	)"
	contains "$(<errors.err)" '0 dropped'
}

@test "a healthy program's verbs show in order, with its process, the path and the time taken" {
	snoop_verbs all
	start_until listening text rdma snoop verbs link rxe0 count 6
	text=$started
	plant rxe1 resolve 10.9.0.2
	start healthy plant rxe0 none
	wait "$started" "$text"
	finish all
	prints 'resolve_addr resolve_route' jq -rs 'map(select(.errno == 0) | .verb | select(startswith("res"))) | join(" ")' all.out
	jq -c "select(.pid == $started)" all.out >own
	prints 'open_device create_cq create_qp modify_qp modify_qp modify_qp destroy_qp reg_mr create_srq destroy_srq destroy_cq' \
		jq -rs 'map(.verb) | join(" ")' own
	prints '[["plant","rxe0",0,null,"number"]]' jq -cs 'map([.comm, .ifname, .errno, .cause, (.time | type)]) | unique' own
	grep -E "^[0-9:.]+ rxe0 pid $started comm plant modify_qp lqpn [0-9]+ type RC from INIT state RTR peer 10.9.0.1 rqpn 1 gid_index 1 mtu 1024 tclass 104 sl 1 took [0-9.]+ ?[mu]?s$" text.out
	equal "$(wc -l <text.out)" 6
}

# bats test_tags=any-kernel
@test "a QP that is refused is an error unless the library then gets one with less" {
	snoop_verbs errors errors
	snoop_verbs all
	prints 0 plant rxe0 inline 9
	prints 22 plant rxe0 inline 2
	finish errors
	finish all
	prints '[[4096,false],[2048,false]]' jq -cs 'map([.max_inline_data, .expected])' errors.out
	prints '[true,true,true,false,false]' jq -cs 'map(select(.errno == 22).expected)' all.out
}

# bats test_tags=any-kernel
@test "pid keeps one process's verbs, whichever of its threads makes them" {
	mkfifo go
	start job sh -c 'read -r _ <go; exec doomed rxe0 rnr'
	job=$started
	snoop_verbs one pid "$job"
	plant rxe0 none
	echo >go
	told job ready
	finish one
	prints "[[$job,\"doomed\"]]" jq -cs 'map([.pid, .comm]) | unique' one.out
	refuses 'Cannot watch verbs' as_nobody snoop verbs
}

@test "ranks that fail together all show" {
	# Reading rxe's 1,024 GIDs for each cause would take the emulator a minute.
	start_until listening errors unshare -m sh -c \
		'mount -t tmpfs none /sys/class/infiniband; exec rdma -j snoop verbs errors'
	echo "$started" >errors.pid
	plant rxe0 ranks 512
	finish errors
	prints '512 110' jq -rs '"\(length) \(map(.errno) | unique[])"' errors.out
	equal "$(tail -n 1 errors.err)" '512 shown, 0 dropped'
	prints '' cat /sys/kernel/tracing/kprobe_events
}

# bats test_tags=any-kernel
@test "without tracefs the calls that get no return probe are counted" {
	start_until listening errors unshare -m sh -c \
		'umount -l /sys/kernel/tracing /sys/kernel/debug; exec rdma snoop verbs errors'
	plant rxe0 ranks 30
	kill -INT "$started"
	wait "$started"
	read -r shown _ dropped _ < <(tail -n 1 errors.err)
	[ "$shown" -lt 30 ] && [ $((shown + dropped)) -ge 30 ]
}

# bats test_tags=any-kernel
@test "a capture takes precedence unless told otherwise, and its tables have room for every CPU" {
	start_until listening nice nice -n 3 rdma snoop mad
	prints 3 cut -d ' ' -f 19 "/proc/$started/stat"
	for command in mad verbs; do
		start_until listening $command rdma snoop $command
		prints -5 cut -d ' ' -f 19 "/proc/$started/stat"
		# Type 9 is an LRU map. Each is declared with a multiple of 1024 entries.
		prints $((256 * $(nproc))) sh -c "awk '/^map_type/ { type = \$2 } /^max_entries/ && type == 9 { print \$2 % 1024 }' \
			/proc/$started/fdinfo/* | sort -u"
	done
}

# bats test_tags=any-kernel
@test "link follows its device through a rename, and leaves the one that takes its name" {
	add_link 2
	add_link 3
	snoop_verbs named link rxe2/1
	rdma dev set rxe2 name z0
	rdma dev set rxe3 name rxe2
	for device in z0 rxe2; do
		plant $device order
	done
	finish named
	prints 'z0 open_device create_cq create_qp modify_qp' jq -rs '(map(.ifname) | unique) + map(.verb) | join(" ")' named.out
}

# bats test_tags=any-kernel
@test "a route is looked up as the kernel does, with the source; an empty peer is named" {
	add_link 2
	ip rule add from 10.9.2.1 lookup 152
	ip route add default via 10.9.2.254 dev test2 table 152
	snoop_verbs errors errors
	plant rxe2 peer 10.22.0.7
	SOURCE=10.9.2.1 plant rxe2 resolve 10.22.0.7
	ip rule delete from 10.9.2.1
	plant rxe2 peer none
	finish errors
	equal "$(jq -r '"\(.ifname) \(.verb) \(.cause)"' errors.out)" "$(
		cat <<-END
		rxe2 modify_qp The gateway 10.9.2.254, on the way to 10.22.0.7, gave no neighbour reply on test2.
		rxe2 resolve_addr The gateway 10.9.2.254, on the way to 10.22.0.7, gave no neighbour reply on test2.
		rxe2 modify_qp The peer's GID is empty; check the GID index that the peer has taken it from.
		END
	)"
}
