# SPDX-License-Identifier: GPL-2.0-only
# statistic watch and export.

load helpers
declare -g started

SERVERS=$CACHE/servers/usr/bin
PORT=/sys/class/infiniband/rxe0/ports/1

# as_hardware COMMAND...: with the sysfs counters that only real adapters have.
as_hardware()
{
	mkdir -p port/counters/VL15_dropped
	echo 'N/A (no PMA)' >port/counters/port_rcv_errors
	echo 65535 >port/counters/symbol_error
	echo 1000 | tee port/counters/port_{xmit,rcv}_data port/counters/unicast_xmit_packets >/dev/null
	unshare -m sh -c "mount --bind port $PORT && exec \"\$@\"" - "$@"
}

@test "watch measures a transfer of known size, and shows no zero for what it cannot know" {
	add_link 2 9000
	prepare sender 8 1048576 rxe2
	watch_transfer rates sender link rxe2/1
	within 2 "$(total rates tx_packets)" $((8 * 256))
	if kernel_is_at_least 7.3; then
		within 2 "$(total rates tx_bytes)" $((8 << 20))
	else
		prints '[null]' jq -sc 'map(.rates.tx_bytes) | unique' rates.out
		contains "$(rdma statistic watch count 1 interval 0.01)" 'tx_bytes unknown rx_bytes unknown tx_packets 0 '
	fi
}

# bats test_tags=any-kernel
@test "watch goes on through a rename and a replaced device, with no spike" {
	add_link 2
	prepare sender 20 4096 rxe2
	send sender
	kill "$started"
	start_waiting rates rdma -j statistic watch link rxe2 interval 0.1 counters sent_pkts
	rdma dev set rxe2 name z0
	told rates z0
	rdma link delete z0
	told rates 'z0/1 is gone'
	rdma link add rxe2 type rxe netdev test2
	told rates '"rxe2".*null'
	kill -INT "$started"
	wait "$started"
	prints '[null,0]' jq -sc 'map(.rates.sent_pkts) | unique' rates.out
}

@test "an unreadable counter is read ever more seldom, and costs only itself; others' are never read" {
	run -1 --separate-stderr as_hardware strace -e trace=openat,sendto -o calls \
		rdma statistic watch link rxe0 count 3 interval 0.01
	echo "$output" >lines
	equal "$(grep -c ' tx_bytes 0 rx_bytes 0 .* errors 0 VL15_dropped unknown port_rcv_errors unknown symbol_error unknown $' lines)" 3
	# shellcheck disable=SC2154
	equal "$stderr" 'Cannot read VL15_dropped of rxe0/1: Is a directory.
Warning: rxe0/1 does not count port_rcv_errors. It stays unknown.'
	equal "$(grep -c port_rcv_errors calls) $(grep -c VL15 calls) $(grep -c port_xmit_data calls)" '1 3 4'
	run ! grep -E 'rxe1|unicast_xmit_packets' calls
	# The device list and rxe0's counters, for each sample, and once its interface.
	equal "$(grep -c ^sendto calls)" 9
	refuses "Unknown counter 'x'. Valid here: tx_bytes, rx_bytes, tx_packets, rx_packets, errors, sent_pkts" \
		rdma statistic watch counters sent_pkts,x
}

# frames COLUMNS ROWS WORD...: what a terminal of that size is sent.
frames()
{
	TERM=xterm LANG=C.UTF-8 script -qec "stty columns $1 rows $2; rdma statistic watch interval 0.01 ${*:3}" /dev/null
}

# bats test_tags=any-kernel
@test "q leaves the screen" {
	quits_on_q rxe1/1 statistic watch
}

# bats test_tags=any-kernel
@test "on a terminal the table is redrawn in place and fits the window" {
	frames 80 24 count 40 >small
	equal "$(grep -cF $'\e[H' small)" 41
	equal "$(sed 's/\x1b\[[0-9;]*[a-zA-Z]//g; s/\r//' small | LC_ALL=C.UTF-8 wc -L)" 79
	grep -q 'rxe1/1.*▁▁▁' small
	frames 30 6 count 1 -d | sed 's/\x1b\[[0-9;]*[a-zA-Z]//g; s/\r//' >tiny
	equal "$(wc -l <tiny) $(wc -L <tiny)" '10 29'
	grep -q 'quieter lines do not fit' tiny
}

# bats test_tags=any-kernel
@test "a rising error counter is named and highlighted" {
	add_link 2
	start table frames 100 24 link rxe2
	told table rxe2
	start_waiting lines rdma statistic watch link rxe2 interval 0.1
	ip link set test2 down
	told lines 'errors [1-9.][0-9.]* link_downed [1-9.]'
	told table $'\e\\[31m  link_downed \\+1 '
}

scrape()
{
	exec 4<>/dev/tcp/127.0.0.1/9100 && printf 'GET /metrics HTTP/1.0\r\n\r\n' >&4 && cat <&4
}

# bats test_tags=any-kernel
@test "export passes promtool, and node_exporter serves it" {
	add_link 2
	rdma dev set rxe2 name $'q"\\\xff'
	ip link set test2 down
	start_until ready holder hold rxe0 rc 7
	read -ra command < <(sed -n 's/^ExecStart=//p' "$TOP/examples/rdma-export.service")
	mkdir -p "${command[-1]%/*}"
	(umask 077; run -1 as_hardware "${command[@]}")
	equal "$(stat -c %a "${command[-1]}")" 644
	prints '' "$SERVERS/promtool" check metrics <"${command[-1]}"

	start_until 'Listening on' exporter "$SERVERS/prometheus-node-exporter" --web.listen-address 127.0.0.1:9100 \
		--collector.disable-defaults --collector.textfile --collector.textfile.directory "${command[-1]%/*}"
	(scrape) >served
	while read -r line; do
		grep -qxF "$line" served || { echo "not served: $line"; return 1; }
	done <<-'END'
	node_textfile_scrape_error 0
	rdma_port_up{device="rxe0",port="1"} 1
	rdma_port_up{device="q\"\\\\xff",port="1"} 0
	rdma_resources{device="rxe0",kind="qp"} 8
	rdma_port_transmit_bytes_total{device="rxe0",port="1"} 4000
	rdma_port_errors_total{counter="symbol_error",device="rxe0",port="1"} 65535
	rdma_port_saturated{counter="symbol_error",device="rxe0",port="1"} 1
	rdma_port_unreadable{counter="port_rcv_errors",device="rxe0",port="1"} 1
	END
	prints 8 query '.[] | select(.name == "rdma_resources" and .labels.kind == "qp").value' statistic export link rxe0
}

# bats test_tags=any-kernel
@test "export replaces its file whole or not at all" {
	mkdir small
	mount -t tmpfs -o size=4k none small
	echo old >small/rdma.prom
	refuses 'No space left on device' rdma statistic export file small/rdma.prom
	equal "$(cat small/*)" old
	umount small

	echo old >real
	ln real reader
	ln -s real link
	chmod 640 real
	prints '' rdma statistic export file link
	equal "$(<reader) $(stat -c %a real) $(readlink link)" 'old 640 real'
	grep -q ^rdma_port_up real
	ln -s small/../new dangling
	rdma statistic export file dangling
	[[ -L dangling && -s new ]]
	refuses 'not a regular file' rdma statistic export file small
	refuses 'No such file or directory' rdma statistic export file absent/rdma.prom
}

@test "export gives the summary's maxima where the kernel has them" {
	local maximum='.[] | select(.name == "rdma_resources_max" and .labels.kind == "qp").value' expected=''

	! kernel_is_at_least 7.3 || expected=$(ibv_devinfo -vd rxe0 | awk '$1 == "max_qp:" { print $2 }')
	prints "$expected" query "$maximum" statistic export link rxe0
}

# pretending RULES COMMAND...: with the shim for netlink, and the folders class and net for sysfs.
pretending()
{
	# shellcheck disable=SC2016
	SHIM_RULES=$1 unshare -m sh -c 'mount --bind class /sys/class/infiniband && mount --bind net /sys/class/net &&
		LD_PRELOAD=$0 exec "$@"' "$TOP/build/release/shim.so" "${@:2}"
}

# counter FILE VALUE
counter()
{
	mkdir -p net "class/${1%/*}"
	echo "$2" >"class/$1"
}

exported()
{
	pretending "$1 on STAT_GET dump on RES_GET reply on PORT_GET reply PORT_STATE=4" rdma -j statistic export |
		jq -r '.[] | select(.name | test("_total")) | [.labels.port, .labels.counter // .name, .value] | join(" ")'
}

# bats test_tags=any-kernel
@test "a switchdev function's counters show once, not for each representor" {
	for port in 1 2 3 4; do
		counter mlx5_0/ports/$port/counters/symbol_error 7
	done
	mkdir net/rep net/second
	echo c1pf0vf3 >net/rep/phys_port_name
	echo p1 >net/second/phys_port_name
	prints $'1 symbol_error 7\n2 vport_out_of_buffer 5\n4 symbol_error 7' exported '
		on GET dump reply DEV_INDEX=0 DEV_NAME=mlx5_0 PORT_INDEX=4
		on STAT_GET PORT_INDEX=2 reply STAT_HWCOUNTERS{ STAT_HWCOUNTER_ENTRY{
			STAT_HWCOUNTER_ENTRY_NAME=vport_out_of_buffer STAT_HWCOUNTER_ENTRY_VALUE=5 } }
		on STAT_GET reply
		on PORT_GET PORT_INDEX=3 reply NDEV_NAME=rep
		on PORT_GET PORT_INDEX=4 reply NDEV_NAME=second'
}

# bats test_tags=any-kernel
@test "counters that netlink does not give come from hw_counters, the port's or else the device's" {
	counter hfi1_0/ports/1/hw_counters/RcvHdrOvr50 3
	counter hfi1_0/ports/1/hw_counters/lifespan 10
	prints '1 RcvHdrOvr50 3' exported 'on GET dump reply DEV_INDEX=0 DEV_NAME=hfi1_0 PORT_INDEX=1 on STAT_GET error 90'

	counter cxgb4_0/hw_counters/ip4RetransSegs 4
	mkdir -p class/cxgb4_0/ports/{1,2}
	prints '1 ip4RetransSegs 4' exported '
		on GET dump reply DEV_INDEX=0 DEV_NAME=cxgb4_0 PORT_INDEX=2 on STAT_GET error 22 on STAT_GET_STATUS error 22'
}

# bats test_tags=any-kernel
@test "a watch whose link is deleted for good fails" {
	add_link 2
	start_waiting rates rdma statistic watch link rxe2 interval 0.1
	rdma link delete rxe2
	told rates 'rxe2/1 is gone'
	kill -INT "$started"
	wait "$started" || status=$?
	equal "$status $(tail -n 1 rates.err)" '1 rxe2 has gone, and has not come back.'
}
