/*
 * Mounting the guest's virtual file systems, and the basic system setup
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_FILESYSTEM_SYSTEM_H
#define VPMU_INIT_FILESYSTEM_SYSTEM_H

/* Mount /proc, /sys and /dev. */
void mount_kernel_filesystems(void);

/*
 * Mount the remaining virtual file systems, install the busybox applets, and
 * apply the kernel settings.
 */
void set_up_system(void);

#endif
