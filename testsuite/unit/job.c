// SPDX-License-Identifier: GPL-2.0-only
/* The names of jobs, from cgroups as Slurm, the kubelet and the container runtimes make them. */
#include "check.h"
#include "sys/job.h"

#define ID "4f1c2b7a9d03e5566778899aabbccddeeff00112233445566778899aabbccdde"
#define UID "0b5f3c1e-7d42-4a8e-9c11-2f6d8e0a7b34"
#define SLICE "0b5f3c1e_7d42_4a8e_9c11_2f6d8e0a7b34.slice"

static void test_names(void)
{
	static const char *const cases[][2] = {
		{ "/slurm/uid_1000/job_4711/step_0/task_3", "slurm:4711" },
		{ "/slurm_node7/uid_0/job_9/step_batch", "slurm:9" },
		{ "/system.slice/slurmstepd.scope/job_4711/step_extern/user/task_0", "slurm:4711" },
		{ "/system.slice/n1_slurmstepd.scope/s5K1KKYAYG5D00/step_0",
		  "slurm:s5K1KKYAYG5D00" },
		{ "/kubepods/burstable/pod" UID "/" ID, "pod:" UID },
		{ "/kubepods.slice/kubepods-pod" SLICE "/crio-" ID ".scope", "pod:" UID },
		{ "/kubepods.slice/kubepods-besteffort.slice/kubepods-besteffort-pod" SLICE
		  "/cri-containerd-" ID ".scope",
		  "pod:" UID },
		{ "/kubepods/pod" UID "/" ID "/system.slice/slurmstepd.scope/job_5/step_0",
		  "slurm:5" },
		{ "/docker/" ID "/kubepods/pod" UID "/" ID, "pod:" UID },
		{ "/docker/" ID, "container:4f1c2b7a9d03" },
		{ "/system.slice/docker-" ID ".scope", "container:4f1c2b7a9d03" },
		{ "/machine.slice/libpod-" ID ".scope/container", "container:4f1c2b7a9d03" },
		{ "/lxc.payload.train_7/system.slice", "container:train_7" },
		{ "/system.slice/slurmstepd.scope/system", "" },
		{ "/system.slice/slurmd.service", "" },
		{ "/kubepods.slice/kubepods-burstable.slice", "" },
		{ "/user.slice/user-1000.slice/session-12.scope", "" },
		{ "/batch/job_12", "" },
		{ "/", "" },
		{ "", "" },
	};
	char name[JOB_NAME_SIZE];

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		CHECK(!job_of_cgroup(name, cases[i][0]) == !*cases[i][1]);
		CHECK_TEXT(name, cases[i][1]);
	}
}

static void test_lists(void)
{
	CHECK(job_is_listed("12,4711", "slurm:4711") && job_is_listed("slurm:4711", "slurm:4711"));
	CHECK(!job_is_listed("471,47110,pod:4711,slurm:", "slurm:4711"));
	CHECK(job_is_listed(ID, "container:4f1c2b7a9d03"));
	CHECK(job_is_listed("container:" ID, "container:4f1c2b7a9d03"));
	CHECK(job_is_listed(UID, "pod:" UID) && !job_is_listed("4711", NULL));
}

int main(void)
{
	test_names();
	test_lists();
	return 0;
}
