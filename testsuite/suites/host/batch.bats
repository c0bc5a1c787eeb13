# SPDX-License-Identifier: GPL-2.0-only

load helpers

clean_file()
{
	printf '%s\n' '# a comment' '' "dev show 'smi0'  # another" "  link sh\\" \
		'ow "mlx5_0/1"' $'\tresource show mlx5_0#' >clean
}

@test "comments, blank lines, quotes and continuations are iproute2's" {
	needs iproute2
	kernel mlx5
	clean_file
	same '' -j -d <<<'-b clean ignored words'
	equal "$(rdma -b - <clean)" "$(peer -b clean)"
}

@test "CRLF, CR, a BOM and no final newline read like a clean file" {
	needs iproute2
	kernel mlx5
	clean_file
	sed 's/$/\r/' clean >crlf
	tr '\n' '\r' <clean >cr
	{ printf '\xef\xbb\xbf'; tail -n +3 crlf; } >bom
	head -c -1 clean >unended
	for file in crlf cr bom unended; do
		prints "$(peer -b clean)" rdma -b $file
	done
}

@test "a failing line stops the run, unless -f, and unknown words are failures" {
	kernel mlx5
	printf 'dev show smi0\r\n\r\nbogus\r\nlink show smi0\r\n' >file
	run -1 rdma -b file
	equal "${#lines[@]} ${lines[2]}" '3 Command failed file:3'
	run -1 rdma -f -b file
	contains "${lines[3]}" 'link smi0/1'
}

@test "lines are independent" {
	needs iproute2
	kernel mlx5
	printf '%s\n' 'res show qp link mlx5_0/2 lqpn 178-179' 'res show qp' 'res show pd' >file
	prints "$(peer res show qp link mlx5_0/2 lqpn 178-179; peer res show qp; peer res show pd)" \
		rdma -b file
}

@test "a file that cannot be read as commands is refused with the cause, even under -f" {
	printf 'dev show "x\nhelp\n' >quote
	printf 'dev show \\\n' >backslash
	printf 'dev\n' | iconv -t UTF-16 >wide
	printf 'x %.0s' {1..513} >words
	refuses_each <<-END
	-f -b quote | quote:1: Unterminated quoted string.
	-f -b backslash | backslash:1: the file ends after a backslash.
	-f -b wide | Save the file as UTF-8
	-f -b words | more than 512 words
	-f -b . | Is a directory
	-f -b absent | Cannot open file "absent"
	END
	refuses 'longer than 65536 bytes' sh -c 'yes | tr -d "\n" | rdma -b -'
	[ ! -e "$SHIM_LOG" ]
}

@test "a line is answered before the next is read" {
	kernel mlx5
	mkfifo commands
	rdma -b - <commands >answers 3>&- &
	exec 7>commands
	echo 'dev show smi0' >&7
	await grep -q smi0 answers
	exec 7>&-
	wait $!
}
