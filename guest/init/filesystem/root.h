/*
 * The guest's root directory, assembled from the initramfs, the packages and
 * the host's files
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_FILESYSTEM_ROOT_H
#define VPMU_INIT_FILESYSTEM_ROOT_H

/* Populate / from the host's root directory and the packages. */
void make_host_root(void);

/*
 * Populate / without the host's root directory: from the packages, or else from
 * busybox and the cross compiler's libraries.
 */
void make_minimal_root(void);

/* Refresh the attributes that a boot snapshot has cached for the files in /. */
void revalidate_root_files(void);

#endif
