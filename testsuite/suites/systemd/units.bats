# SPDX-License-Identifier: GPL-2.0-only
# Our units under systemd, as 'make install' leaves them.

load helpers

UNITS=(rdma-monitor.service rdma-snoop.service rdma-export.timer)
METRICS=/var/lib/prometheus/node-exporter/rdma.prom

# As OFED's does, it unloads every module, and fails if one is in use.
add_openibd()
{
	cat >/etc/systemd/system/openibd.service <<-END
	[Service]
	Type=oneshot
	RemainAfterExit=yes
	Environment=MLX5=roce PATH=$PATH
	ExecStart=sh -ec 'modprobe -a ib_umad rdma_ucm; [ -d /sys/module/mlx5_ib ] || mlx5 up'
	ExecStop=sh -ec 'mlx5 down; modprobe -r ib_umad rdma_ucm; [ ! -d /sys/module/ib_core ] || rmmod ib_uverbs ib_core'
	END
}

# Each unit sees a failure that happens now.
all_work()
{
	local since

	since=$(date +%s.%6N)
	rm -f $METRICS
	(in_job "$1" plant mlx5_0 order)
	madgen -d mlx5_0 -t 30000 fe80::ff:fe00:51
	await journal_has "VERB_ERROR.*slurm:$1 "
	await eval "rdma snoop mad read /var/log/rdma-snoop/mad.pcapng since @$since errors 2>/dev/null | grep -q GetResp"
	systemctl start rdma-export.service
	grep -q 'device="mlx5_0"' $METRICS
}

@test "the units work through a driver reload, a restart of all RDMA modules, and their own restart" {
	rdma link delete rxe0
	rdma link delete rxe1
	rmmod rdma_rxe
	add_openibd
	mkdir -p "${METRICS%/*}"
	systemctl enable -q "${UNITS[@]}"
	systemctl start openibd "${UNITS[@]}"
	await test -s $METRICS
	await test -s /var/log/rdma-snoop/mad.pcapng -o -n "$(ls /var/log/rdma-snoop)"
	all_work 1

	monitor=$(systemctl show -P MainPID rdma-monitor)
	reload
	all_work 2
	prints "$monitor" systemctl show -P MainPID rdma-monitor
	equal "$(journal -p crit | grep -c 'UNREGISTER.*mlx5_0') $(journal -p notice..notice | grep -c '\[REGISTER.*mlx5_0')" '1 1'

	systemctl restart openibd
	await systemctl is-active -q rdma-monitor
	prints success systemctl show -P Result openibd
	[ "$(systemctl show -P MainPID rdma-monitor)" != "$monitor" ]
	await eval 'journalctl -qu rdma-snoop | grep -c listening | grep -q 2'
	all_work 3

	systemctl kill -s KILL --kill-whom=main rdma-monitor
	systemctl restart rdma-monitor
	all_work 4
	# A driver that comes later.
	modprobe rdma_rxe
	rdma link add rxe0 type rxe netdev veth0
	doom_job 5 THEN=exit doomed rxe0 rkey
	send 5
	await journal_has 'QP_ERROR.*rxe0.*slurm:5 '
	systemctl disable -q --now "${UNITS[@]}"
	prints '' systemctl --failed --no-legend
}
