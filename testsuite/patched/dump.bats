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

@test "a counter with too many QPs for one message is an error, not an endless dump" {
	rdma statistic qp set link rxe1 mode auto
	start_until ready crowd hold rxe1 rc 3000
	rdma statistic qp set link rxe1 mode off
	refuses 'too many QPs' timeout 120 rdma statistic qp show
}
