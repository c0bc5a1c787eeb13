# SPDX-License-Identifier: GPL-2.0-only

load helpers
declare -g started

@test "a dump loses and repeats no untouched row when earlier ones go" {
	start_until ready leaving hold rxe0 reset 300
	leaving=$started
	start_until ready staying hold rxe0 reset 2000

	# iproute2 prints as it reads, so a full pipe stops it in mid-dump.
	"$PEER" resource show qp link rxe0/- | {
		read -r _
		kill "$leaving"
		await prints 2001 query '.[0].qp' resource show rxe0 >/dev/null
		cat >listed
	}
	equal "$(grep -c " pid $started " listed)" 2000
	equal "$(grep " pid $started " listed | sort -u | wc -l)" 2000
}

@test "a counter with more QPs than an attribute holds is listed whole, and unbound whole" {
	skip_if_debug 'these 6,000 QPs would take over ten minutes'
	rdma statistic qp set link rxe1 mode auto
	start_until ready crowd hold rxe1 rc 6000 ud 1
	rdma statistic qp set link rxe1 mode off
	prints '[["RC",6000,0],["UD",1,0]]' \
		query 'map([."qp-type", (.lqpn | unique | length), .sent_pkts])' statistic qp show
	read -r counter first < <(query '.[0] | "\(.cntn) \(.lqpn[0])"' statistic qp show)
	prints '[6000]' query 'map(.lqpn | length)' statistic qp show lqpn "$first"
	equal "$(rdma statistic export | grep -c "^rdma_qp_transmit_packets.*cntn=\"$counter\".*pid=\"$started\"")" 1

	for reader in "$PEER" "$OLD_PEER"; do
		"$reader" -j statistic qp show >theirs
		prints 6001 jq 'map(.lqpn) | add | unique | length' theirs
		prints 2 jq 'map(.sent_pkts | values) | length' theirs
	done
	rdma statistic qp unbind link rxe1/1 cntn "$counter"
	prints '["UD"]' query 'map(."qp-type")' statistic qp show
}
