/*
 * A job: the command to run and its environment
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_JOB_JOB_H
#define VPMU_INIT_JOB_JOB_H

#include <stddef.h>
#include "../protocol.h"

/**
 * Job: a command and its environment
 * @directory: the working directory, or NULL for the default
 * @shares: the mount points of the --share directories
 * @argc: the length of @argv; 0 to run a shell
 */
typedef struct Job {
    const char *directory;
    const char *shares[MAX_SHARES];
    unsigned share_count;
    char **argv;
    size_t argc;
    JobFlags flags;
    unsigned umask;
} Job;

/*
 * Set PATH, the shares' mount points, the working directory and the umask for
 * @job.
 */
void prepare_job(const Job *job);

/*
 * Tell the launcher that the guest is ready, receive @job, and call
 * prepare_job() on it.
 */
void receive_and_prepare_job(Job *job);

#endif
