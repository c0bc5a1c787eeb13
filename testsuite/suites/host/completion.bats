# SPDX-License-Identifier: GPL-2.0-only
# Bash completion.

load helpers

# offers WORD...: for the last word, as bash would ask.
offers()
{
	# shellcheck source=rdma/completion.bash
	. "$TOP/rdma/completion.bash"
	COMP_WORDS=(rdma "$@") COMP_CWORD=$#
	_rdma rdma "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	echo "${COMPREPLY[*]}"
}

@test "completion offers keywords, devices, links, filters and their values" {
	kernel mlx5
	prints 'system statistic snoop' offers s
	prints 'mlx5_0 smi0' offers -j dev set ''
	prints 'mlx5_0/1 mlx5_0/2' offers st watch qp link m
	prints 'mlx5_0 mr' offers res show m
	prints 'sq-psn state subtype' offers res show qp lqpn 7 s
	prints 'RTR RTS' offers res show qp state rt
	prints 'optional-counters' offers stat qp set mode auto pid o
	prints 'PortCounters PortCountersExtended' offers snoop mad class perfmgt attr PortCounters
	prints '--version --verbose' offers link --ver
	prints '' offers dev help ''

	export SHIM_ABSENT=1
	prints 'cm_id cq ctx' offers res show c
	prints '' offers dev show ''
}

@test "completing a whole command, or any start of one, changes nothing" {
	kernel mlx5
	while read -ra words; do
		for ((count = 1; count <= ${#words[@]}; count++)); do
			offers "${words[@]:0:count}"
		done
		offers "${words[@]}" ''
	done >/dev/null <<-END
	link delete mlx5_0
	link add x type rxe netdev eth0
	dev set mlx5_0 name x adaptive-moderation on
	system set netns shared
	resource set frmr_pools dev mlx5_0 aging 5
	statistic qp set link mlx5_0/1 auto type on
	statistic qp unbind link mlx5_0/1 cntn 4
	statistic unset link mlx5_0/1 optional-counters
	statistic export file made
	snoop mad write made
	END
	prints '' changes
	[ ! -e made ]
}

@test "a device's name that the shell would act on is not offered" {
	kernel mlx5
	but 'on GET dump reply DEV_INDEX=1 DEV_NAME=a;reboot reply DEV_INDEX=2 DEV_NAME=ab'
	prints ab offers dev show a
}
