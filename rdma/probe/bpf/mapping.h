/* SPDX-License-Identifier: GPL-2.0-only */
/* Which mapping has kept memory from being pinned, seen before the caller can exit. */
#ifndef PROBE_BPF_MAPPING_H
#define PROBE_BPF_MAPPING_H

#include <asm-generic/errno.h>

#include "probe/bpf/caller.h"

#define PAGES_SEARCHED 256
#define SMALLEST_PAGE 4096
#define MAPPINGS_SEARCHED 16

#define VM_READ 0x1
#define VM_WRITE 0x2
#define VM_SHARED 0x8
#define VM_PFNMAP 0x400
#define VM_IO 0x4000
#define VM_HUGETLB 0x400000
#define TMPFS_MAGIC 0x01021994

/* Local and remote write, atomics, and binding windows. */
#define ACCESS_THAT_WRITES 0x1b

struct vm_area_struct {
	unsigned long vm_end, vm_flags;
	struct file *vm_file;
} __attribute__((preserve_access_index));

struct area {
	__u64 end, flags, filesystem;
};

/* Pinning has brought in every page before the one at which it failed. */
static __always_inline void find_unreadable_page(struct verb_call *call)
{
	__u64 address = call->mr.address, end = address + call->mr.length;
	char byte;

	for (int i = 0; i < PAGES_SEARCHED && address < end; i++) {
		if (bpf_probe_read_user(&byte, 1, (void *)address)) {
			call->mr.fault = address;
			call->mr.mapping = MAPPING_IS_UNREADABLE;
			return;
		}
		address = (address | (SMALLEST_PAGE - 1)) + 1;
	}
}

static long take_area(struct task_struct *task __attribute__((unused)), struct vm_area_struct *vma,
		      struct area *area)
{
	area->end = BPF_CORE_READ(vma, vm_end);
	area->flags = BPF_CORE_READ(vma, vm_flags);
	area->filesystem = BPF_CORE_READ(vma, vm_file, f_inode, i_sb, s_magic);
	return 0;
}

static __always_inline enum mapping judge_area(const struct area *area, bool writes)
{
	if (area->flags & (VM_IO | VM_PFNMAP))
		return MAPPING_IS_OF_DEVICE;
	if (!(area->flags & VM_READ))
		return MAPPING_HAS_NO_ACCESS;
	if (writes && !(area->flags & VM_WRITE))
		return MAPPING_IS_READ_ONLY;
	return writes && (area->flags & (VM_SHARED | VM_HUGETLB)) == VM_SHARED &&
			       area->filesystem != TMPFS_MAGIC ?
		       MAPPING_IS_OF_SHARED_FILE :
		       MAPPING_IS_USABLE;
}

/* It needs Linux 5.17, and finds nothing while another thread changes the mappings. */
static __always_inline void find_bad_mapping(struct verb_call *call)
{
	__u64 address = call->mr.address, end = address + call->mr.length;
	enum mapping mapping = MAPPING_IS_USABLE;
	struct area area = {};

	for (int i = 0; i < MAPPINGS_SEARCHED && address < end; i++) {
		long err = bpf_find_vma(bpf_get_current_task_btf(), address, take_area, &area, 0);

		if (err && err != -ENOENT)
			return;
		mapping = err ? MAPPING_IS_ABSENT :
				judge_area(&area, call->mr.access & ACCESS_THAT_WRITES);
		if (mapping != MAPPING_IS_USABLE)
			break;
		address = area.end;
	}
	if (mapping != MAPPING_IS_USABLE || address >= end) {
		call->mr.fault = address;
		call->mr.mapping = mapping;
	}
}

#endif
