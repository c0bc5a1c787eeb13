# SPDX-License-Identifier: GPL-2.0-only
# Snooping under a security policy. Only the debug kernel has the hooks for InfiniBand.

load ../fabric/helpers
declare -g started

SELINUX=/sys/fs/selinux

may_manage()
{
	echo "$1" >$SELINUX/booleans/may_manage
	echo 1 >$SELINUX/commit_pending_bools
}

# A change of policy also has each SMI agent checked again, so there are some already.
denials()
{
	dmesg | grep -c 'denied  { manage_subnet }' || true
}

@test "a listener that may not manage a port's subnet gets none of its MADs, and is told" {
	mount -t selinuxfs selinuxfs $SELINUX
	secilc -o policy -f /dev/null "$BATS_TEST_DIRNAME/policy.cil"
	cat policy >$SELINUX/load
	echo 1 >$SELINUX/enforce

	snoop all via netlink class perfmgt
	refused=$started
	snoop permitted via netlink class perfmgt link sim0
	snoop roce via netlink link rxe0
	perfquery -C sim0 -t 30000 2
	await has_seen all '"sim1".*GetResp'

	may_manage 0
	before=$(denials)
	perfquery -C sim0 -t 30000 -x 2
	await is_gone "$refused"
	status=0
	wait "$refused" || status=$?
	equal $status 1
	contains "$(<all.err)" 'Permission denied: cannot read MADs. The security policy'
	run -1 has_seen all '"sim1".*PortCountersExt'
	prints $((before + 1)) denials

	await has_seen permitted 'GetResp.*PortCountersExt'
	refused_get
	await has_seen roce GetResp
}
