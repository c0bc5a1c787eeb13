# SPDX-License-Identifier: GPL-2.0-only
# For a guest with systemd and mlx5.

# shellcheck source=testsuite/suites/mlx5/helpers.bash
. "$BATS_TEST_DIRNAME/../mlx5/helpers.bash"
# shellcheck source=testsuite/suites/stock/errors.bash
. "$BATS_TEST_DIRNAME/../stock/errors.bash"

setup()
{
	trace_only_failures
	scratch
	connectx tolerate 1
	if [ ! -e /usr/local/bin/rdma ]; then
		make -s -C "$TOP" -o rdma/rdma install PREFIX=/usr/local
		cp /usr/local/share/doc/rdma/examples/*.{service,timer} /etc/systemd/system/
		systemctl daemon-reload
	fi
	began=$(date '+%F %T.%6N')
}

teardown()
{
	clean_up
	journalctl -q --since "$began" -o short-precise _TRANSPORT=stdout _TRANSPORT=journal | cut -c1-400
	systemctl stop rdma-monitor
}

journal()
{
	journalctl -qu rdma-monitor --since "$began" -o cat "$@"
}

journal_has()
{
	journal -p info | grep -qE "$1"
}
