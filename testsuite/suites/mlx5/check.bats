# SPDX-License-Identifier: GPL-2.0-only
# rdma link check, -v dev and monitor link, on what only an adapter can suffer from.
# bats file_tags=any-kernel,tool-only

load helpers
declare -g started qps

address()
{
	basename "$(realpath /sys/class/infiniband/mlx5_0/device)"
}

# with_pcie SPEED WIDTH COMMAND...: the model has no PCIe link, so sysfs is forged.
with_pcie()
{
	local folder

	folder=pci/$(address)
	mkdir -p "$folder"
	echo 1 >"$folder/numa_node"
	echo "$1 GT/s PCIe" >"$folder/current_link_speed"
	echo "$2" >"$folder/current_link_width"
	echo '16.0 GT/s PCIe' >"$folder/max_link_speed"
	echo 16 >"$folder/max_link_width"
	unshare -m sh -c 'mount --bind pci /sys/bus/pci/devices && exec "$@"' - "${@:3}"
}

# bats test_tags=roce,ib
@test "a healthy port passes every check that the model allows" {
	connectx forget
	prints '[["pcie","unchecked"]]' query 'map(select(.level != "ok") | [.check, .level])' link check mlx5_0
}

# bats test_tags=roce,ib
@test "a link below its capability is a warning" {
	local -A causes=([roce]='eth0 runs at 25 Gb/s, and can do 100 Gb/s.'
		[ib]='The link runs at 1X QDR, and the port can do 4X QDR.')

	connectx slow 1
	run rdma link check mlx5_0
	connectx slow 0
	equal "$status" 0
	contains "$output" "warning speed: ${causes[$MLX5]}"
}

# bats test_tags=roce
@test "-v dev gives the place on the bus, and a slow link in an unknown slot is a warning" {
	prints "$(address)" query '.[0].pci' -v dev show mlx5_0
	prints "$(rdma dev show rxe0)" rdma -v dev show rxe0
	run -0 with_pcie 8.0 16 rdma -v dev show mlx5_0
	equal "${lines[1]}" "    pci $(address) numa_node 1 pcie_speed 8GT/s pcie_width x16 max_pcie_speed 16GT/s max_pcie_width x16 "
	finds 0 "warning pcie: $(address) has a PCIe link of 8 GT/s x16, and can do 16 GT/s x16; what its slot can do is not known." \
		with_pcie 8.0 16 rdma link check mlx5_0
	finds 0 'warning pcie' with_pcie 16.0 4 rdma link check mlx5_0
	finds 0 'ok pcie' with_pcie 16.0 16 rdma -v link check mlx5_0
}

# bats test_tags=roce
@test "error counters that rise, or can rise no more, are a warning" {
	job job 1
	keep_counting count "${qps[0]}" out_of_buffer 1
	await finds 0 'warning errors: Error counters are rising: out_of_buffer +' rdma link check mlx5_0
	stop_counting
	finds 0 'warning errors: Error counters have stopped at their limit: symbol_error.' \
		with_file /sys/class/infiniband/mlx5_0/ports/1/counters/symbol_error 65535 rdma link check mlx5_0
}

# bats test_tags=ib
@test "no cable, no subnet manager and a dead one are told apart; monitor tells of the restart" {
	start_waiting links rdma monitor link
	subnet stop
	finds 1 'fail sa: LID 1 refuses an SA query, with status 0x000c.' rdma link check mlx5_0
	# As udev leaves them.
	chmod 666 /dev/infiniband/{rdma_cm,uverbs*}
	finds 1 'fail sa: LID 1 refuses a query for the path from the port to itself.' as_nobody link check mlx5_0
	connectx unplug
	finds 1 'fail state: The port is polling, and nothing answers it.' rdma link check mlx5_0
	connectx plug
	finds 1 'fail state: The link is up, but no subnet manager has activated the port, which is INIT.' \
		rdma link check mlx5_0
	start check rdma link check mlx5_0 wait 600
	subnet start 0x0200000000000061
	wait "$started"
	ulimit -l unlimited
	finds 0 'ok sa: The SA at LID 1 answers a path query.' as_nobody -v link check mlx5_0
	told links '^\[SM_RESTART\].* mlx5_0 port 1$'
}

# bats test_tags=ib
@test "a port that is disabled, or down for no known reason, fails" {
	subnet stop
	ibportstate -C mlx5_0 -D 0 1 down
	finds 1 'fail state: The port is DOWN, and its physical state LINK_UP.' rdma link check mlx5_0
	ibportstate -C mlx5_0 -D 0 1 disable
	finds 1 'fail state: The port is disabled.' rdma link check mlx5_0
	connectx unplug
	connectx plug
	subnet start 0x0200000000000061
	rdma link check wait 600
}

# bats test_tags=roce
@test "an address with only a RoCE v1 GID is a warning" {
	connectx withhold roce_v2
	reload
	run rdma link check mlx5_0
	connectx withhold
	reload
	equal "$status" 0
	contains "$output" 'warning gid: 10.8.0.1 has only a RoCE v1 GID, at index 1.'
}

# bats test_tags=roce,ib
@test "monitor link tells a crash from an unloading" {
	start_waiting links rdma monitor link dev
	reload
	told links '\[REGISTER.*mlx5_0'
	told links 'PORT_UP.*mlx5_0'
	run ! grep FATAL links.out
	await holds_no_removed_device "$started"
	connectx crash
	told links '^\[DEVICE_FATAL\].* mlx5_0$'
	await has_come_back
	reload
	equal "$(grep -c FATAL links.out)" 1
}

holds_no_removed_device()
{
	local files

	files=$(readlink /proc/"$1"/fd/*)
	[[ $files = *socket* && $files != *uverbs*deleted* ]]
}

has_come_back()
{
	[ "$(grep -c '\[REGISTER.*mlx5_0' links.out)" = 2 ]
}
