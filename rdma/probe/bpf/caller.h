/* SPDX-License-Identifier: GPL-2.0-only */
/* What the core kernel knows of the current process, and of a file. */
#ifndef PROBE_BPF_CALLER_H
#define PROBE_BPF_CALLER_H

#include "probe/bpf/common.h"
#include "probe/bpf/verbs.h"

#define RLIMIT_MEMLOCK 8
#define CAP_IPC_LOCK 14

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct inode {
	__u32 i_rdev;
};

struct file {
	struct inode *f_inode;
	void *private_data;
};

struct rlimit {
	unsigned long rlim_cur;
};

struct signal_struct {
	struct rlimit rlim[16];
};

struct mm_struct {
	struct {
		__s64 counter;
	} pinned_vm;
};

struct user_namespace {
	int level;
};

struct cred {
	struct {
	} cap_effective;
	struct user_namespace *user_ns;
};

struct ns_common {
	unsigned int inum;
};

struct net {
	struct ns_common ns;
};

struct nsproxy {
	struct net *net_ns;
};

struct task_struct {
	struct task_struct *group_leader;
	char comm[16];
	struct mm_struct *mm;
	struct signal_struct *signal;
	struct cred *cred;
	struct nsproxy *nsproxy;
};
#pragma clang attribute pop

static __always_inline struct task_struct *current_task(void)
{
	return (void *)bpf_get_current_task();
}

static __always_inline __u32 node_of(struct file *file)
{
	return BPF_CORE_READ(file, f_inode, i_rdev);
}

static __always_inline bool is_kernel_thread(void)
{
	struct task_struct *task = current_task();

	return !BPF_CORE_READ(task, mm);
}

static __always_inline void describe_caller(struct verb_call *call)
{
	struct task_struct *task = current_task();
	__u64 thread = bpf_get_current_pid_tgid();

	call->pid = thread >> 32;
	call->thread = thread;
	BPF_CORE_READ_STR_INTO(&call->comm, task, group_leader, comm);
	call->netns = BPF_CORE_READ(task, nsproxy, net_ns, ns.inum);
}

static __always_inline void describe_pinning(struct verb_call *call)
{
	struct task_struct *task = current_task();
	struct cred *cred = BPF_CORE_READ(task, cred);
	__u32 capabilities = 0;

	call->memlock_limit = BPF_CORE_READ(task, signal, rlim[RLIMIT_MEMLOCK].rlim_cur);
	call->pinned_pages = BPF_CORE_READ(task, mm, pinned_vm.counter);
	/* Two words or one long one, by the kernel's age; little-endian, the first is the same. */
	bpf_core_read(&capabilities, sizeof(capabilities), &cred->cap_effective);
	call->may_pin_any = capabilities >> CAP_IPC_LOCK & 1 &&
			    !BPF_CORE_READ(cred, user_ns, level);
}

#endif
