/* SPDX-License-Identifier: GPL-2.0-only */
/* Carries the compiled eBPF programs inside the binary. */
	.section .rodata
	.global capture_object, capture_object_end
	.balign 8
capture_object:
	.incbin BPF_OBJECT
capture_object_end:

	.section .note.GNU-stack, "", %progbits
