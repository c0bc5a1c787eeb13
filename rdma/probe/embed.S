/* SPDX-License-Identifier: GPL-2.0-only */
/* Carries the compiled eBPF programs of FILE inside the binary, from NAME to NAME_end. */
#define JOIN(name, suffix) name##suffix
#define END_OF(name) JOIN(name, _end)

	.section .rodata
	.global NAME, END_OF(NAME)
	.balign 8
NAME:
	.incbin FILE
END_OF(NAME):

	.section .note.GNU-stack, "", %progbits
