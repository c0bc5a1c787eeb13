# SPDX-License-Identifier: GPL-2.0-only
# link check peer on soft-RoCE, which works only in the first namespace. So the peers that answer are this node's own.

load helpers
load errors
load verdicts

# pair [MTU]: rxe2 at 10.9.2.1, cabled to rxe3 at 10.9.2.2.
pair()
{
	rail 2 10.9.2.1/23 "$@"
	ip address add 10.9.2.2/23 dev other2
	conf test2 arp_ignore=1 arp_announce=2
	conf other2 arp_ignore=1 arp_announce=2
	rdma link add rxe3 type rxe netdev other2
}

# lose PROTOCOL MATCH...: on the way to rxe3, and without a word to the sender.
lose()
{
	tc qdisc replace dev other2 clsact
	tc filter add dev other2 ingress protocol "$1" u32 match "${@:2}" action drop
}

# to_pod N ADDRESS/LENGTH: otherN moves there.
to_pod()
{
	ip link set "other$1" netns pod
	printf '%s\n' "address add $2 dev other$1" "link set other$1 up" | ip -n pod -batch -
	await is_running "test$1"
	rdma link delete "rxe$1"
	rdma link add "rxe$1" type rxe netdev "test$1"
}

@test "a peer answers a user without privilege, and that is no error at either end" {
	chmod 666 /dev/infiniband/{rdma_cm,uverbs*}
	watch_errors errors
	snoop failures errors
	snoop all class cm
	run --separate-stderr as_nobody -j link check rxe0 peer 10.9.0.2 10.9.0.1,10.9.0.77 timeout 3
	equal "$(jq -c 'map(select(.peer) | [.ifname, .peer, .level, .round_trip_us > 0])' <<<"$output")" \
		'[["rxe0","10.9.0.2","ok",true],["rxe0","10.9.0.77","fail",false],[null,"10.9.0.1","ok",false]]'
	told all SIDR_REP
	refused_get
	told errors MAD_REFUSED
	told failures madgen\|Get
	for name in errors failures; do
		finish $name
		run ! grep -E 'SIDR|VERB_ERROR|COUNTERS' $name.out
	done
}

# bats test_tags=any-kernel
@test "no route, no neighbour and no RDMA answer are told apart" {
	new_pod
	rail 2 10.9.2.1/24
	to_pod 2 10.9.2.2/24
	ip link add test3 type dummy
	echo test3 >>interfaces
	printf '%s\n' 'address add 10.77.0.1/24 dev test3' 'link set test3 up' | ip -batch -
	verdicts <<-'END'
	| check peer 10.9.0.2 | 0 | - ok peer: An answer proves one way there and back. It does not prove
	| check peer 10.9.0.2 | 0 | !rxe2/1 ok peer
	| check peer 10.66.0.1 | 1 | - fail peer: There is no route to 10.66.0.1 from any port.
	| check rxe2 peer 10.9.0.9 | 1 | - fail peer: There is no route to 10.9.0.9 from any port that was named.
	ip route add default via 10.9.2.2 | check peer 10.77.0.9 | 1 | - fail peer: The route to 10.77.0.9 is on test3, which has no working RDMA port.
	| check peer 10.9.2.9 timeout 1 | 1 | rxe2/1 fail peer: 10.9.2.9 gives no neighbour reply on test2.
	| check peer 10.9.2.2 timeout 1 | 1 | rxe2/1 fail peer: 10.9.2.2 is there, but gives no RDMA answer.
	| check peer 10.66.0.1 timeout 1 | 1 | rxe2/1 fail peer: 10.66.0.1 answers neither RDMA nor IP.
	ip netns exec pod sysctl -q net.ipv4.ip_forward=1 | check peer 10.66.0.1 timeout 1 | 1 | fail peer: The router 10.9.2.2 says that it cannot reach 10.66.0.1.
	ip route replace default via 10.9.2.8 | check peer 10.66.0.1 timeout 1 | 1 | fail peer: The gateway 10.9.2.8, on the way to 10.66.0.1, gives no neighbour reply on test2.
	ip neighbour replace 10.9.2.7 dev test2 lladdr 02:00:00:00:00:07 nud stale | check peer 10.9.2.7 timeout 1 | 1 | !is there
	| given uverbs0 -- rdma link check peer 10.9.0.2 | 1 | - fail peer: No peer was probed. Cannot open /dev/infiniband/rdma_cm: No such file or directory.
	END
}

# bats test_tags=any-kernel
@test "a path that drops packets of the port's MTU is found, behind a switch or a router, and by IPv6 too" {
	pair 9000
	ip address add fd00::1/64 dev test2
	ip address add fd00::2/64 dev other2
	await has_gid rxe3 fd00::2
	far=$(rdma -jv link show rxe3 | jq -r '.[0].gids[0].ip')
	new_pod
	verdicts <<-END
	| check rxe2 peer 10.9.2.2 | 0 | ms, and packets of the port's MTU reach it.
	| check rxe2 peer $far%test2 | 0 | ms, and packets of the port's MTU reach it.
	lose ip u16 0x1000 0xf000 at 2 | check rxe2 peer 10.9.2.2 | 1 | fail peer: The path to 10.9.2.2 carries small packets, but drops the port's of 4160 bytes.
	lose ipv6 u16 0x1000 0xf000 at 4 | check rxe2 peer $far | 1 | fail peer: The path to $far carries small packets, but drops the port's of 4180 bytes.
	lose ip ip dport 33434 0xfffe | check rxe2 peer 10.9.2.2 | 0 | unchecked peer: Whether packets of 4160 bytes reach 10.9.2.2 is not known, since it answers no UDP probes
	END
	rail 4 10.9.4.1/24 9000
	rail 5 10.9.5.1/24
	to_pod 4 10.9.4.2/24
	to_pod 5 10.9.5.2/24
	ip netns exec pod sysctl -q net.ipv4.ip_forward=1
	ip route add 10.9.5.0/24 via 10.9.4.2 metric 9
	ip route add 10.9.4.0/24 via 10.9.5.2 metric 9
	finds 1 "fail peer: The port's packets of 4160 bytes do not reach 10.9.5.1: the router 10.9.4.2 has an MTU of 1500." \
		check rxe4 peer 10.9.5.1
}

# One after another, the silent ones alone would take longer than the suite may.
# bats test_tags=any-kernel
@test "hundreds of peers are probed at once" {
	pair
	printf 'address add 10.9.2.%s/23 dev other2\n' {3..101} | ip -batch -
	await has_gid rxe3 10.9.2.101
	run -1 --separate-stderr rdma -j link check rxe2 peer 10.9.2.{2..101} 10.9.3.{1..200} timeout 30
	equal "$(jq -c 'map(select(.peer and .level != "unchecked")) | group_by(.level) | map([.[0].level, length])' <<<"$output")" \
		'[["fail",200],["ok",100]]'
}
