# SPDX-License-Identifier: GPL-2.0-only
# Signals, stalled readers, and files that must survive.

load captures

teardown()
{
	[ -z "${reader:-}" ] || kill -KILL "$reader" 2>/dev/null || true
}

is_in()
{
	grep -qE "$1" "/proc/$reader/wchan"
}

has_taken_its_signals()
{
	! grep -qE '^(Sig|Shd)Pnd:.*[1-9a-f]' "/proc/$reader/status"
}

# stall WORD...: reads more than a pipe holds into the FIFO on descriptor 4.
stall()
{
	rdma -jr snoop mad read "$LAB" 2>/dev/null | craft repeat 3000 >long
	mkfifo pipe
	rdma snoop mad read long "$@" >pipe 2>counts 3>&- &
	reader=$!
	exec 4<pipe
	await is_in pipe_write
}

@test "after any number of signals a reading still prints its summary and its count, and says that they are partial" {
	needs python3
	stall summary
	for signal in TERM TERM INT HUP; do
		kill -$signal "$reader"
		await has_taken_its_signals
	done
	cat <&4 >lines
	wait "$reader" || status=$?
	contains "$status $(<counts)" '1 A signal has ended the reading'
	grep -q '^class  *attribute' lines
	contains "$(<counts)" "$(grep -c ' tid ' lines) shown"
}

@test "one SIGTERM ends a write to a pipe that nobody reads" {
	needs python3
	stall
	kill "$reader"
	wait "$reader" || status=$?
	equal "$status" 1
	contains "$(<counts)" 'Cannot write to standard output: its reader has stalled.'
}

@test "one SIGTERM ends the wait for the other end of a FIFO" {
	mkfifo fifo
	for verb in read write; do
		words=(read fifo)
		[ $verb = read ] || words=(read "$LAB" write fifo)
		rdma snoop mad "${words[@]}" >lines 2>counts 3>&- &
		reader=$!
		await is_in 'wait_for_partner|fifo_open'
		kill "$reader"
		status=0
		wait "$reader" || status=$?
		equal "$status $(cat lines counts)" "1 Cannot ${verb/write/write to} fifo: Interrupted system call."
		[ -p fifo ]
	done
}

@test "a second capture into one file is refused" {
	mkfifo fifo
	rdma snoop mad read fifo write shared 2>counts 3>&- &
	reader=$!
	exec 4>fifo
	cat "$LAB" >&4
	await test -s shared
	refuses 'another program has locked it' rdma snoop mad read "$ROCE" write shared
	exec 4>&-
	wait "$reader"
	diff <(show "$LAB") <(show shared)
}

@test "a file survives being its own input, an input that breaks off, and a second stream" {
	needs python3
	rdma -jr snoop mad read "$LAB" 2>/dev/null | craft repeat 3000 >file
	# shellcheck disable=SC2002,SC2094
	cat file | rdma snoop mad read - write file
	equal "$(show file | wc -l)" 3000

	cp file kept
	head -c 3001 "$LAB" >short
	run -1 rdma snoop mad read short write file
	contains "$output" 'file stays as it was.'
	refuses 'is the file that is being read' sh -c 'rdma snoop mad read file >>file'
	refuses "leaves none for 'summary'" sh -c "rdma snoop mad read $LAB summary write /dev/stdout >>file"
	cmp file kept
	prints '' find . -name 'file.*'

	run -1 sh -c "rdma snoop mad read $LAB write both 2>both"
	contains "$(<both)" 'would damage the capture'
}

@test "a link that the file lacks is answered with those that it has" {
	prints '' show "$LAB" link nope
	contains "$(<counts)" 'The file has no packet on nope. Its links are: sim'
	show "$LAB" link sim1 >/dev/null
	equal "$(wc -l <counts)" 1
}
