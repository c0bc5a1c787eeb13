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
	refuses 'Cannot start eBPF capture' as_nobody snoop verbs
}
