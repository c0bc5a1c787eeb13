/* SPDX-License-Identifier: GPL-2.0-only */
/* The Slurm job, Kubernetes pod or container that a cgroup stands for. */
#ifndef SYS_JOB_H
#define SYS_JOB_H

#include "base/util.h"

#define JOB_NAME_SIZE 64

/* Both return @name, as in "slurm:4711", or NULL after making it empty. */
const char *job_of_cgroup(char name[JOB_NAME_SIZE], const char *path);
const char *job_of_process(char name[JOB_NAME_SIZE], uint32_t pid);

/* An item may lack the kind, and a container's ID may be given in full. @job may be NULL. */
bool job_is_listed(const char *list, const char *job);

#endif
