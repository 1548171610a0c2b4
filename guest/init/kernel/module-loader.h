/*
 * Loading the kernel modules of the initramfs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_KERNEL_MODULE_LOADER_H
#define VPMU_INIT_KERNEL_MODULE_LOADER_H

/*
 * Load the modules in the subdirectory @directory of the running kernel's
 * module set, in the order of their file names.  The set is named after the
 * kernel's release, or "chosen" if the user has supplied the kernel.
 */
void load_modules(const char *directory);

#endif
