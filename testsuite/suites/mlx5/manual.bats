# SPDX-License-Identifier: GPL-2.0-only
# bats file_tags=roce,series,tool-only

load helpers
declare -g started

# The lab's names in place of those of the reader's node. Moving the device ends its QPs, so that comes last.
localise()
{
	sed -e "s/pid 4711,4712/pid $1/; s/pid PID/pid $1/; s/link \(add\|delete\) rxe0/link \1 rxe9/" \
		-e 's/wireshark.*/cat/; s/| grep -v.*//' \
		-e 's/dev set mlx5_3 netns job17/dev set mlx5_0 netns job17; rdma -n job17 dev set mlx5_0 netns 1/' \
		-e '/netns/{h;d}' -e "\$G"
}

waits_or_is_gone()
{
	local pid

	is_gone "$started" || { pid=$(pgrep -xs "$started" rdma) && grep -qs poll "/proc/$pid/wchan"; }
}

# One that runs until it is interrupted must get as far as waiting.
succeeds()
{
	cp "$TOP/testsuite/data/captures/format-1.pcapng" lab.pcapng
	cp "$TOP/testsuite/data/captures/format-2.pcapng" diags.pcapng
	cp diags.pcapng mad.pcapng
	start example setsid bash -eo pipefail -c "$1"
	if [[ $1 =~ monitor|snoop|watch ]]; then
		await waits_or_is_gone
		pkill -TERM -xs "$started" rdma || true
	fi
	wait "$started" || { echo "$1"; cat example.err; return 1; }
}

@test "every command that the README and the manual pages give succeeds" {
	job job 2
	owner=$started
	gzip <"$TOP/testsuite/data/captures/roce.pcap" >roce.pcap.gz
	await rdma system set netns exclusive
	ip netns add job17
	mapfile -t examples < <("$TOP/testsuite/suites/examples" list | localise "$owner")
	[ ${#examples[@]} -gt 40 ]

	for example in "${examples[@]}"; do
		succeeds "$example"
		if [[ $example = *'statistic qp '[sb]* ]]; then
			printf 'statistic qp %s\n' 'set mode off' "unbind pid $owner" | rdma -f -b - 2>/dev/null || true
		fi
	done
	rdma statistic unset optional-counters
	ip netns delete job17
	await rdma system set netns shared
}
