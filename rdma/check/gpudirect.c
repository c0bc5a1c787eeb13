// SPDX-License-Identifier: GPL-2.0-only
/* On a node with an NVIDIA GPU: whether NCCL and UCX will let the adapters reach its memory. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "check/check.h"
#include "kernel/verbs.h"
#include "sys/textfile.h"

#define VENDOR_NVIDIA 0x10de
#define CLASS_DISPLAY 0x0300
#define CLASS_3D 0x0302
#define LOAD_PEERMEM "Run 'modprobe nvidia-peermem', which needs OFED"

enum {
	NCCL = 1,
	UCX = 2,
	BOTH = NCCL | UCX
};

struct gpus {
	struct pci_function *all;
	size_t count;
	bool has_compute_gpu;
};

/* The libraries that find a module for peer memory. */
static unsigned int find_peer_memory(void)
{
	static const struct name files[] = {
		{ BOTH, "/sys/module/nvidia_peermem/version" },
		{ BOTH, "/sys/kernel/mm/memory_peers/nv_mem/version" },
		{ NCCL, "/sys/kernel/mm/memory_peers/nv_mem_nc/version" },
		{ UCX, "/sys/module/nv_peer_mem/version" },
	};
	unsigned int libraries = 0;

	for_each_in(file, files, ARRAY_SIZE(files))
		libraries |= path_exists("%s", file->text) ? file->value : 0;
	return libraries;
}

/* The libraries that would use dma-buf, or -1 if that cannot be tried. */
static int find_dmabuf(const struct checked_port *checked)
{
	const char *reason;
	struct ibv_context *context = verbs_open(checked->device, &reason);
	int err;

	if (!context)
		return -1;
	err = verbs_try_dmabuf(context);
	verbs.close_device(context);
	if (err < 0)
		return -1;
	return err == EBADF ? BOTH : err == EOPNOTSUPP || err == EPROTONOSUPPORT ? 0 : NCCL;
}

/* NVIDIA exports dma-bufs only from its open kernel modules. */
static bool has_closed_driver(void)
{
	char version[256];

	return !textfile_read(version, sizeof(version), "/proc/driver/nvidia/version") &&
	       !strstr(version, "Open Kernel Module");
}

/* Returns whether the port has GPUDirect for either library, as far as can be told. */
static bool judge(struct checked_port *checked, unsigned int peer_memory)
{
	int dmabuf = peer_memory == BOTH || has_closed_driver() ? 0 : find_dmabuf(checked);
	unsigned int libraries = peer_memory | dmabuf;

	if (peer_memory == BOTH)
		found(checked, LEVEL_OK, "NCCL and UCX find a module for peer memory.");
	else if (dmabuf < 0)
		found(checked, LEVEL_UNCHECKED,
		      "Cannot test for dma-buf, which takes the device and a PD.");
	else if (!libraries)
		found(checked, LEVEL_OK, "The port has no GPUDirect, for want of dma-buf.");
	else if (libraries != BOTH)
		cure(found(checked, LEVEL_WARNING, "%s would use GPUDirect, but %s would not.",
			   libraries == NCCL ? "NCCL" : "UCX", libraries == NCCL ? "UCX" : "NCCL"),
		     LOAD_PEERMEM ".");
	else
		found(checked, LEVEL_OK,
		      "The adapter takes dma-bufs. The GPU's half, which needs CUDA 11.7, was not tried.");
	return libraries;
}

/* How many bridges above the adapter the nearest is that also has a GPU below it; 0 for none. */
static size_t steps_to_gpu(const struct pci_path *own, const struct gpus *gpus)
{
	size_t nearest = 0;
	struct pci_path other;

	for_each_in(gpu, gpus->all, gpus->count) {
		pci_path_read(&other, gpu->address);
		for (size_t i = 1; i < (nearest ?: own->count); i++)
			for (size_t j = 1; j < other.count; j++)
				if (!strcmp(own->functions[i], other.functions[j]))
					nearest = i;
	}
	return nearest;
}

/* Neither library looks at the IOMMU or at ACS, and a virtual machine needs both. */
static void show_policy(struct checked_port *checked, const struct gpus *gpus)
{
	struct pci_path path;
	int redirects = 0;
	char iommu[32];
	size_t steps;

	pci_path_read(&path, pci_physical(&checked->place));
	steps = steps_to_gpu(&path, gpus);
	textfile_read(iommu, sizeof(iommu), SYSFS_PCI "iommu_group/type", checked->place.address);
	for (size_t i = 1; i < (steps ?: path.count) && !redirects; i++)
		redirects = pci_redirects(path.functions[i]);
	found(checked, LEVEL_OK,
	      "The adapter shares a PCIe switch with %s. The IOMMU is %s. ACS %s.",
	      steps ? "a GPU" : "no GPU, which NCCL by default asks for",
	      !*iommu			 ? "off" :
	      !strcmp(iommu, "identity") ? "in pass-through" :
					   "translating",
	      redirects < 0 ? "can be read only by root" :
	      redirects	    ? "sends its peer-to-peer traffic up to the root" :
			      "leaves its traffic alone");
}

/* One that is passed on to a guest is not this node's. */
static struct gpus find_gpus(void)
{
	struct gpus gpus = { 0 };
	int count = pci_functions_list(&gpus.all);
	char driver[BUS_NAME_SIZE];

	for_each_in(each, gpus.all, count) {
		if (each->vendor != VENDOR_NVIDIA ||
		    (each->class != CLASS_DISPLAY && each->class != CLASS_3D) ||
		    strcmp(path_target(driver, sizeof(driver), SYSFS_PCI "driver", each->address),
			   "nvidia") != 0)
			continue;
		gpus.has_compute_gpu |= each->class == CLASS_3D;
		gpus.all[gpus.count++] = *each;
	}
	return gpus;
}

/* A port for management may lack it, so only a node that lacks it on all ports has a fault. */
static void check_gpudirect(struct checked_node *node)
{
	unsigned int peer_memory = find_peer_memory();
	bool has_ports = false, has_it = false;
	struct gpus gpus = find_gpus();

	for_each_working_port(checked, node)
	{
		if (!gpus.count)
			break;
		has_ports = true;
		has_it |= judge(checked, peer_memory);
		if (node->expected->shows_policy && *checked->place.address)
			show_policy(checked, &gpus);
	}
	if (has_ports && !has_it)
		cure(found(&node->whole, gpus.has_compute_gpu ? LEVEL_FAIL : LEVEL_WARNING,
			   "There is no GPUDirect: no module for peer memory is loaded, and %s.",
			   has_closed_driver() ? "the GPU's closed kernel modules have no dma-buf" :
						 "no port takes dma-bufs"),
		     LOAD_PEERMEM ", or use the GPU's open modules, Linux 5.12 and rdma-core 34.");
	free(gpus.all);
}

const struct check gpudirect_check = { .of_node = check_gpudirect };
