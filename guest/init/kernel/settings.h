/*
 * Kernel settings for perf and debuggers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_KERNEL_SETTINGS_H
#define VPMU_INIT_KERNEL_SETTINGS_H

/* Apply the sysctl and sysfs settings that docs/reference/launcher.md lists. */
void tune_kernel(void);

#endif
