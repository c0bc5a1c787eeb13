# SPDX-License-Identifier: GPL-2.0-only
# Captures from switches, and files in which no MAD is found.

load captures

# The MADs of the RoCE capture, in these layers.
wrapped()
{
	craft reframe ethernet pcap-le-us <"$ROCE" | "$CAPTURES/wrap" "$@" >wrapped.pcap
}

has_the_same_mads()
{
	local what='"\(.src) \(.dst) \(.raw)"'

	prints "$(each "$what" "$ROCE" -r)" each "$what" wrapped.pcap -r
}

tshark_finds()
{
	tshark -r wrapped.pcap -T pdml 2>/dev/null | grep -c 'name="infiniband.mad.transactionid"'
}

# has_no_mad REASON LAYER...
has_no_mad()
{
	wrapped "${@:2}"
	prints '' show wrapped.pcap
	equal "$(tail -n 1 counts)" "0 shown, 0 dropped, 7 other packets skipped; the file has no MAD, only 7 packets $1"
}

@test "RoCE is found in each tunnel, where tshark finds it too" {
	needs python3 tshark
	for layer in erspan{1,2,3,3-platform} gre{,-options,-ipv6,-udp} ipip vxlan{,-gpe} geneve{,-options} \
		mpls{,-control-word,-bare,-udp} sflow{,-wide}; do
		echo "$layer"
		wrapped "$layer"
		has_the_same_mads
		# tshark takes a MAC address that begins with 4 for IP.
		[ "$layer" = mpls-bare ] || prints 7 tshark_finds
	done
}

@test "tunnels may lie eight deep" {
	needs python3
	wrapped mpls vxlan geneve gre-options erspan2 sflow ipip erspan3
	has_the_same_mads
	has_no_mad 'in too many tunnels' vxlan vxlan vxlan vxlan vxlan vxlan vxlan vxlan vxlan
}

@test "sFlow's short samples still show a refusal, and that they are samples" {
	needs python3
	wrapped snap-128 sflow
	contains "$(show wrapped.pcap errors)" 'truncated 10.9.0.2 rejected REQ for TCP port 4420'
	contains "$(<counts)" 'sFlow has sampled as few as one packet in 4096'
}

@test "the closing line says why a file has no MAD" {
	needs python3 tshark
	has_no_mad "cut off within a MAD's header by the snap length" snap-80
	has_no_mad 'cut off by the snap length, too early to tell' erspan2 snap-80
	has_no_mad 'in an unknown kind of tunnel, such as GRE protocol 0x8949' unknown-gre
	has_no_mad 'of neither RDMA nor a known tunnel, such as UDP port 37008' unknown-udp
	editcap -T ieee-802-11 "$ROCE" radio
	show radio
	contains "$(tail -n 1 counts)" 'only 23 packets of an unknown link type, such as link type 105'
	tshark -r "$ROCE" -Y 'infiniband && !infiniband.mad' -w data 2>/dev/null
	show data
	[[ $(<counts) =~ ^'0 shown, 0 dropped, '([0-9]+)' other packets skipped; the file has no MAD, only '([0-9]+)' packets of RDMA data'$ ]]
	equal "${BASH_REMATCH[2]}" "${BASH_REMATCH[1]}"
}

@test "packets that may hide a MAD get a warning even if other MADs show" {
	needs python3 tshark
	wrapped snap-80
	mergecap -w both wrapped.pcap "$ROCE"
	show both >/dev/null
	equal "$(<counts)" "Warning: there may be more MADs in 7 packets cut off within a MAD's header by the snap length.
7 shown, 0 dropped, 23 other packets skipped"
	show "$ROCE" class sa
	equal "$(<counts)" '0 shown, 0 dropped, 16 other packets skipped'
}
