/*
 * The watcher that lets a signal interrupt a lock wait in a shared directory
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_FILESYSTEM_LOCK_WATCHER_H
#define VPMU_INIT_FILESYSTEM_LOCK_WATCHER_H

/* Fork the watcher.  @share_path is the mount point of any virtiofs share. */
void start_lock_watcher(const char *share_path);

#endif
