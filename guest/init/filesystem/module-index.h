/*
 * An index of the kernel's modules in /lib/modules, without the module files
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_FILESYSTEM_MODULE_INDEX_H
#define VPMU_INIT_FILESYSTEM_MODULE_INDEX_H

/*
 * Write the index of the running kernel into @library_directory/modules, unless
 * one exists there.
 */
void write_module_index(const char *library_directory);

#endif
