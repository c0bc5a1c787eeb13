# SPDX-License-Identifier: GPL-2.0-only
# Bash completion for rdma(8). The program reads the words so far as it would
# for a command, and prints what its tables allow next.

_rdma()
{
	local current=$2 previous=$3

	COMPREPLY=()
	case $previous in
	-b | -batch | --batch | read | write | file)
		compopt -o default 2>/dev/null || true
		;;
	-n | -netns | --netns | netns)
		mapfile -t COMPREPLY < <(cd /var/run/netns 2>/dev/null && compgen -f -- "$current")
		compopt -o filenames 2>/dev/null || true
		;;&
	*)
		mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(
			"$1" --complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$current" 2>/dev/null
		)
		;;
	esac
}

complete -F _rdma rdma
