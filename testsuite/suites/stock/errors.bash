# SPDX-License-Identifier: GPL-2.0-only
# For the tests of monitor errors.

declare -g started

CGROUPS=/sys/fs/cgroup

# watch_errors NAME [FILTER]...: in JSON.
watch_errors()
{
	start_waiting "$1" rdma -j monitor errors "${@:2}"
	echo "$started" >"$1.pid"
}

mount_cgroups()
{
	[ -e $CGROUPS/cgroup.procs ] || mount -t cgroup2 none $CGROUPS
}

# in_cgroup FOLDER COMMAND...: it becomes the command, so call it in a subshell or through start.
in_cgroup()
{
	mount_cgroups
	mkdir -p "$CGROUPS/$1"
	echo $BASHPID >"$CGROUPS/$1/cgroup.procs"
	exec env "${@:2}"
}

in_job()
{
	in_cgroup "slurm/uid_0/job_$1/step_0" "${@:2}"
}

# doom_job NUMBER [VARIABLE=VALUE]... doomed ARGUMENT...: as that Slurm job, and under that name.
doom_job()
{
	start_until ready "$1" in_job "$@"
	echo "$started" >"$1.pid"
}

# meets_fate NUMBER ...: the same, and waits until the monitor named errors has told of it.
meets_fate()
{
	doom_job "$@"
	send "$1"
	told errors "QP_ERROR.*slurm:$1\""
}

# fail_together: jobs 1 and 2 meet their fates between two samples of the monitor named errors.
fail_together()
{
	kill -STOP "$(<errors.pid)"
	send 1
	send 2
	kill -CONT "$(<errors.pid)"
	told errors slurm:1
	told errors slurm:2
}

# lines_of TYPE JQ_EXPRESSION [NAME]: its value for each line whose type has that word.
lines_of()
{
	jq -rc "select(.event_type | contains(\"$1\")) | $2" "${3:-errors}.out"
}

cause_of()
{
	lines_of QP_ "select(.job == \"slurm:$1\").cause" | sort | head -n 1
}
