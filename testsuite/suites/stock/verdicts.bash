# SPDX-License-Identifier: GPL-2.0-only
# For the tables of nodes and of what link check says of them.

# verdicts <TABLE, whose rows are "SETUP | CHECK | STATUS | FINDING". A row's node is that of the row before,
# after SETUP. A FINDING that begins with ! must be absent.
verdicts()
{
	local setup check status finding text got

	while IFS='|' read -r -u 9 setup check status finding; do
		eval "$setup"
		got=0
		text=$(eval "$check" 2>&1) || got=$?
		if [[ $got != "${status// /}" || ($finding = ' !'* && $text = *"${finding:2}"*) ||
			($finding != ' !'* && $text != *"$finding"*) ]]; then
			printf '%s\n' "$setup |$check|$status|$finding" "got status $got, and:" "$text"
			return 1
		fi
	done 9<&0 </dev/null
}

check()
{
	rdma -v link check "$@"
}

# conf INTERFACE SETTING=VALUE...
conf()
{
	local settings=("${@:2}")

	sysctl -q "${settings[@]/#/net.ipv4.conf.$1.}"
}

is_running()
{
	[[ $(ip -o link show "$1") = *'state UP'* ]]
}

# has_gid DEV IPV4
has_gid()
{
	[[ $(rdma -v link show "$1") = *" ip $2 "* ]]
}

# rail N ADDRESS/LENGTH [MTU]: rxeN on testN, whose other end is otherN.
rail()
{
	ip link add "test$1" mtu "${3:-1500}" type veth peer name "other$1" mtu "${3:-1500}"
	echo "test$1" >>interfaces
	[ -z "$2" ] || ip address add "$2" dev "test$1"
	printf 'link set %s up\n' "test$1" "other$1" | ip -batch -
	await is_running "test$1"
	rdma link add "rxe$1" type rxe netdev "test$1"
}

# carrier N up|down
carrier()
{
	ip link set "other$1" "$2"
	if [ "$2" = up ]; then await is_running "test$1"; else await eval "! is_running test$1"; fi
}

# pci_function PATH VENDOR CLASS [DRIVER [LINK [BEST]]]: a forged one below its bridges. A link reads like 16x8.
pci_function()
{
	local folder=$PWD/devices/$1 link=${5:-} best=${6:-${5:-}}

	mkdir -p "$folder" bus "drivers/${4:-}"
	ln -sfn "$folder" "bus/${1##*/}"
	echo "0x$2" >"$folder/vendor"
	echo "0x$2" >"$folder/device"
	echo "0x${3}00" >"$folder/class"
	rm -f "$folder/driver"
	[ -z "${4:-}" ] || ln -s "$PWD/drivers/$4" "$folder/driver"
	echo "${link%x*}.0 GT/s PCIe" >"$folder/current_link_speed"
	echo "${link#*x}" >"$folder/current_link_width"
	echo "${best%x*}.0 GT/s PCIe" >"$folder/max_link_speed"
	echo "${best#*x}" >"$folder/max_link_width"
}

# with_bus COMMAND...: while the forged functions are all that there are.
with_bus()
{
	unshare -m sh -c 'mount --bind bus /sys/bus/pci/devices && exec "$@"' - "$@"
}

# with_new_file FOLDER FILE TEXT COMMAND...: on the forged bus, while FOLDER has just that file.
with_new_file()
{
	# shellcheck disable=SC2016 # the inner shell expands these
	with_bus sh -c 'mount -t tmpfs none "$0" && mkdir -p "$0/$(dirname "$1")" && echo "$2" >"$0/$1" &&
		shift 2 && exec "$@"' "$@"
}

# given NODE... -- COMMAND...: like a container that has only those of /dev/infiniband.
given()
{
	rm -rf nodes
	mkdir nodes
	while [ "$1" != -- ]; do
		cp -a "/dev/infiniband/$1" nodes
		shift
	done
	without /dev/infiniband sh -c 'cp -a nodes/* /dev/infiniband && exec "$@"' - "${@:2}"
}
