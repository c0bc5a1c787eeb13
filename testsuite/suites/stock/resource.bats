# SPDX-License-Identifier: GPL-2.0-only

load helpers
declare -g started

setup_file()
{
	scratch
	start_until ready first hold rxe0 rc 3 reset 2 ud 1 mr 3 srq 3 name first
	export FIRST=$started
	start_until ready second hold rxe1 reset 1 rc 2 mr 1 srq 0
	start_until ready connection connect 10.9.0.1 10.9.0.2 7000
}

@test "every kind prints as in iproute2" {
	same '' -dd -j '-jp -dd' <<-END
	resource
	resource show rxe1
	resource show qp
	resource show cm_id
	resource show cq
	resource show mr
	resource show pd
	resource show ctx
	resource show srq
	END
}

@test "every filter keeps what iproute2's keeps" {
	read -r qp pd < <(query '.[1] | "\(.lqpn) \(.pdn)"' resource show qp link rxe0/1 type rc)
	read -r portless < <(query '.[0].lqpn' resource show qp link rxe0/-)
	read -r rqpn rq sq < <(query '.[0] | "\(.rqpn) \(."rq-psn") \(."sq-psn")"' res show qp state rts type rc)
	read -r id idqp < <(query '.[0] | "\(."cm-idn") \(.lqpn)"' resource show cm_id state connect)
	read -r cq ctx < <(query '.[0] | "\(.cqn) \(.ctxn)"' resource show cq pid "$FIRST")
	read -r mr < <(query '.[1].mrn' resource show mr)
	read -r srq shared < <(query '.[0] | "\(.srqn) \(.lqpn[0] | sub(".*-"; ""))"' res show srq)
	same <<-END
	res show qp link rxe0
	res show qp link rxe0/
	res show qp link rxe0/1
	res show qp link rxe0/-
	res show qp lqpn 1
	res show qp lqpn $qp
	res show qp lqpn $portless
	res show qp lqpn ,1,$qp-$((qp + 2)), link rxe0/1 lqpn 5
	res show qp lqpn $((qp + 2))-$qp
	res show qp rqpn $rqpn rq-psn $rq sq-psn $sq
	res show qp pid $FIRST pdn $pd type ud,Gsi state init
	res show qp path-mig-state migrated type rc
	none: res show qp lqpn 99999
	none: res show qp link rxe0/1 lqpn $portless
	none: res show qp link rxe0/- lqpn $qp
	none: res show qp pid 0
	res show cm_id link rxe1/1
	res show cm_id link rxe1/-
	res show cm_id dev rxe1
	res show cm_id cm-idn $id
	res show cm_id lqpn $idqp qp-type rc ps tcp
	res show cm_id state listen src-port 7001
	res show cm_id src-addr 10.9.0.1 dst-addr 10.9.0.2 dst-port 7000
	none: res show cm_id ps udp
	none: res show cm_id pid $FIRST
	res show cq cqn $cq
	res show cq dev rxe0 ctxn $ctx pid $FIRST users 1-100
	res show mr mrn $mr
	res show mr dev rxe0 pdn $pd pid $FIRST mrlen 4096
	none: res show mr mrlen 4095
	res show pd pdn $pd
	res show pd dev rxe0 ctxn $ctx pid $FIRST users 5-100
	res show ctx ctxn $ctx
	res show ctx dev rxe0 pid $FIRST
	res show srq srqn $srq
	res show srq dev rxe0 pid $FIRST pdn $pd type basic lqpn $shared
	none: res show srq cqn 1
	END
}

# bats test_tags=any-kernel
@test "filters that iproute2 gets wrong are right" {
	read -r mr key < <(query '.[1] | "\(.mrn) \(.lkey)"' resource show mr dev rxe0)
	prints "[$mr]" query 'map(.mrn)' resource show mr dev rxe0 lkey "0x$key"
	prints "[$mr]" query 'map(.mrn)' resource show mr dev rxe0 lkey $((16#$key))
	prints '' rdma resource show mr rkey 0xffffffff
	prints '' rdma resource show mr mrlen 4294971392
	prints '["RC"]' query 'map(.type) | unique' resource show qp path-mig-state migrated
	prints '' rdma resource show cm_id qp-type smi
	prints '["CONNECT"]' query 'map(.state) | unique' resource show cm_id dst-addr 10.9.0.1,10.9.0.2
}

@test "the MAD layer's CQ is on the unbound workqueue" {
	prints '["ib_core"]' query 'map(.comm)' resource show cq dev rxe0 poll-ctx unbound_workqueue
}

@test "an SRQ's scattered QPs are all listed" {
	start_until ready scatter hold rxe1 scatter 120
	prints 120 query '.[0].lqpn | length' resource show srq pid "$started"
	[[ $(rdma resource show srq pid "$started") =~ lqpn\ ([0-9]+,){119}[0-9]+\ pdn ]]
}

# bats test_tags=any-kernel
@test "a process name stays text" {
	start_until ready odd hold rxe1 name $'\e[2J\r\n"\xff\xc3\xa9'
	contains "$(rdma resource show ctx pid "$started")" 'comm \x1b[2J\x0d\x0a"\xffé '
	prints '["\u001b[2J\r\n\"\\xffé"]' query 'map(.comm)' resource show ctx pid "$started"
}

@test "an unprivileged user sees no keys, and another pid namespace no owners" {
	contains "$(rdma resource show mr)" lkey
	run -0 as_nobody resource show mr
	[[ $output = *mrlen* && $output != *key* ]]
	run -0 unshare --pid --fork --mount-proc rdma resource show ctx
	[[ $output = *ctxn* && $output != *pid* && $output != *comm* ]]
}

@test "a listing takes one socket, one dump a device and one name a process" {
	start_until ready many hold rxe1 rc 700
	strace -o calls -e trace=socket,sendto,recvmsg,openat,write rdma resource show qp >listed
	equal "$(grep -c "pid $started " listed)" 700
	# The device list, and a count and a dump for each device.
	equal "$(grep -c '^socket' calls) $(grep -c '^sendto' calls)" '1 5'
	equal "$(grep -c '/comm"' calls)" 4
	[ "$(grep -c '^recvmsg' calls)" -lt 18 ]
	[ "$(grep -c '^write' calls)" -le 2 ]
	same <<<'resource show qp'
}

@test "what the driver or the kernel lacks is said" {
	refuses 'The driver has no raw dump' rdma -r resource show qp link rxe0/1 lqpn "$(
		query '.[0].lqpn' resource show qp link rxe0/1 type ud)"
	refuses 'The driver has no raw dump' rdma -r resource show cq dev rxe0
	refuses 'CAP_NET_ADMIN' as_nobody -r resource show cq
	refuses 'FRMR pools' rdma resource set frmr_pools dev rxe0 aging 5
	if kernel_is_at_least 7.3; then
		same '' -j <<<'none: resource show frmr_pools'
	else
		refuses 'This kernel has no FRMR pools' rdma resource show frmr_pools
	fi
}
