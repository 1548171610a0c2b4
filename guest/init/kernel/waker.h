/*
 * A workaround for the loss of 2^32 events in Linux's sparc64 PMU driver
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_KERNEL_WAKER_H
#define VPMU_INIT_KERNEL_WAKER_H

/*
 * On sparc64, fork a process that causes a context switch ten times per second.
 */
void start_waker(void);

#endif
