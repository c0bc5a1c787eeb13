# SPDX-License-Identifier: GPL-2.0-only
# Who holds what.

load helpers
declare -g started

@test "a leaker comes first, with all its threads' objects, and the rows add up to the summary" {
	start_until ready modest hold rxe0 rc 2
	start_until ready leaker hold rxe1 name a-leaker-of-long-name rc 40 mr 3 srq 1 thread 2 orphan 1
	prints "dev rxe1 pid $started comm a-leaker-of-lon pd 1 cq 4 qp 41 cm_id 0 mr 3 ctx 1 srq 1 mr_bytes 12288 " \
		rdma resource show owner comm a-leaker-of-long-name
	prints "[\"process\",$started]" query '.[0] | [.owner, .pid]' resource show owner
	prints '[["kernel",1]]' query 'map([.owner, .qp])' resource show owner dev rxe0 comm '[ib_core]'
	counts='[(map(.pd), map(.cq), map(.qp), map(.cm_id), map(.mr), map(.ctx), map(.srq)) | add]'
	prints "$(query "$counts" resource show)" query "$counts" resource show owner
}

# bats test_tags=any-kernel
@test "-d names the cgroup" {
	mkdir cgroups
	mount -t cgroup2 none cgroups
	mkdir cgroups/job_17
	start_until ready job hold rxe0
	echo "$started" >cgroups/job_17/cgroup.procs
	umount cgroups
	prints /job_17 query '.[0].cgroup' -d resource show owner pid "$started"
	prints null query '.[0].cgroup' resource show owner pid "$started"
}

@test "owners outside the PID namespace are marked, and kept apart" {
	start_until ready one hold rxe0 rc 5
	start_until ready other hold rxe0 rc 3
	unshare --pid --fork --mount-proc rdma resource show owner dev rxe0 >rows
	equal "$(grep -oE 'owner other-pid-namespace ctxn [0-9]+ pd 1 cq 1 qp [0-9]' rows | awk '{ print $NF }' | xargs)" '5 3'
}

# bats test_tags=any-kernel
@test "every kind is filtered by comm" {
	start_until ready one hold rxe0 name wanted srq 1 mr 1
	start_until ready other hold rxe0 name wanted2 srq 1 mr 1
	for kind in qp cq mr pd ctx srq; do
		echo "resource show $kind comm WANTED,absent"
	done | rdma -j -b - >rows
	prints wanted,wanted,wanted,wanted,wanted,wanted jq -rs 'map(.[].comm) | join(",")' rows
	prints '["GSI","GSI"]' query 'map(.type)' resource show qp comm ib_core
}

has_a_listener()
{
	[ -n "$(rdma resource show cm_id state listen)" ]
}

# bats test_tags=any-kernel
@test "addresses match by prefix and in any spelling" {
	start server rping -s -a 10.9.0.1 -p 7300
	await has_a_listener
	for address in 10.9.0.0/24 10.8.0.0/15 0.0.0.0/0 ::ffff:10.9.0.1 '[0:0::FFFF:a09:1]' ::ffff:a09:0/120 \
		10.9.0.2/31 10.9.1.0/24 ::/0 fe80::1%veth0; do
		echo "resource show cm_id comm rping src-addr $address"
	done | rdma -j -b - >rows
	prints '[1,1,1,1,1,1,0,0,0,0]' jq -sc 'map(length)' rows
}
