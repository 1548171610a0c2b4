/*
 * Relaying the command's standard streams over the channel
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_JOB_RELAY_H
#define VPMU_INIT_JOB_RELAY_H

#include "../protocol.h"

/*
 * Receive a job from the launcher, run it while relaying its streams, and kill
 * all remaining processes.  Store the job's flags in @flags, and return the
 * command's exit status.
 */
int run_relayed(JobFlags *flags);

#endif
