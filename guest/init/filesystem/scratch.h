/*
 * The guest's /tmp and HOME, and the export of the command's changes to them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_FILESYSTEM_SCRATCH_H
#define VPMU_INIT_FILESYSTEM_SCRATCH_H

/*
 * Mount an overlay on /tmp that shows the files of @host_directory and records
 * the guest's changes.
 */
void mount_tmp(const char *host_directory);

/* Send the changes in /tmp to the launcher. */
void export_tmp(void);

/* Send the launcher the paths of the files in HOME, which are discarded. */
void report_home_files(void);

#endif
