/* SPDX-License-Identifier: GPL-2.0-only */
/* What the core kernel knows of the current process, and of a file. */
#ifndef PROBE_BPF_CALLER_H
#define PROBE_BPF_CALLER_H

#include "probe/bpf/common.h"
#include "probe/bpf/verbs.h"

#define RLIMIT_NOFILE 7
#define RLIMIT_MEMLOCK 8
#define CAP_IPC_LOCK 14
#define PF_EXITING 4
#define MOST_CONTROLLERS 16
#define DEEPEST_CGROUP 12

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct super_block {
	unsigned long s_magic;
};

struct inode {
	__u32 i_rdev;
	struct super_block *i_sb;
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

struct kernfs_node {
	const char *name;
};

struct cgroup_subsys_state {
	struct cgroup *cgroup;
	struct cgroup_subsys_state *parent;
};

struct cgroup {
	struct cgroup_subsys_state self;
	int level;
	struct kernfs_node *kn;
};

struct css_set {
	struct cgroup_subsys_state *subsys[1];
	struct cgroup *dfl_cgrp;
};

struct task_struct {
	unsigned int flags;
	int exit_code;
	struct css_set *cgroups;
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

/* With cgroup v1 a process has many, and a batch system uses only some of them. */
static __always_inline struct cgroup *deepest_cgroup(struct task_struct *task)
{
	struct css_set *set = BPF_CORE_READ(task, cgroups);
	struct cgroup *deepest = BPF_CORE_READ(set, dfl_cgrp);
	struct cgroup_subsys_state *states[MOST_CONTROLLERS] = {};

	bpf_core_read(states, at_most(bpf_core_field_size(set->subsys), sizeof(states)),
		      &set->subsys);
	for (int i = 0; i < MOST_CONTROLLERS; i++) {
		struct cgroup_subsys_state *state = states[i];
		struct cgroup *cgroup = BPF_CORE_READ(state, cgroup);

		if (BPF_CORE_READ(cgroup, level) > BPF_CORE_READ(deepest, level))
			deepest = cgroup;
	}
	return deepest;
}

/* Returns the size of what it has filled in. */
static __always_inline __u64 describe_caller(struct verb_caller *caller)
{
	struct task_struct *task = current_task();
	struct cgroup *cgroup = bpf_core_field_exists(task->cgroups) ? deepest_cgroup(task) : NULL;
	__u64 length = 0;

	caller->verb = NEWS_OF_CALLER;
	caller->pid = bpf_get_current_pid_tgid() >> 32;
	caller->netns = BPF_CORE_READ(task, nsproxy, net_ns, ns.inum);
	BPF_CORE_READ_STR_INTO(&caller->comm, task, group_leader, comm);
	for (int i = 0; i < DEEPEST_CGROUP && cgroup && length < CGROUP_NAMES_SIZE; i++) {
		__u64 offset = length;

		/* Linux 5.10's verifier loses a pointer on a branch that cannot be taken; a mask has none. */
		barrier_var(offset);
		length += at_most(bpf_probe_read_kernel_str(
					  caller->cgroup + offset % CGROUP_NAMES_SIZE,
					  CGROUP_NAME_SIZE, BPF_CORE_READ(cgroup, kn, name)),
				  CGROUP_NAME_SIZE);
		cgroup = BPF_CORE_READ(cgroup, self.parent, cgroup);
	}
	return __builtin_offsetof(struct verb_caller, cgroup) +
	       at_most(length, sizeof(caller->cgroup));
}

/* -1 unless it is exiting. */
static __always_inline int wait_status(void)
{
	struct task_struct *task = current_task();

	return BPF_CORE_READ(task, flags) & PF_EXITING ? BPF_CORE_READ(task, exit_code) : -1;
}

static __always_inline __u64 pinned_pages(void)
{
	struct task_struct *task = current_task();

	return BPF_CORE_READ(task, mm, pinned_vm.counter);
}

static __always_inline void describe_limits(struct verb_call *call)
{
	struct task_struct *task = current_task();
	struct cred *cred = BPF_CORE_READ(task, cred);
	__u32 capabilities = 0;

	call->memlock_limit = BPF_CORE_READ(task, signal, rlim[RLIMIT_MEMLOCK].rlim_cur);
	call->open_files_limit = BPF_CORE_READ(task, signal, rlim[RLIMIT_NOFILE].rlim_cur);
	/* Two words or one long one, by the kernel's age; little-endian, the first is the same. */
	bpf_core_read(&capabilities, sizeof(capabilities), &cred->cap_effective);
	call->may_pin_any = capabilities >> CAP_IPC_LOCK & 1 &&
			    !BPF_CORE_READ(cred, user_ns, level);
}

#endif
