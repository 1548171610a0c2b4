/*
 * The cache of boot snapshots
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_ARTIFACTS_SNAPSHOT_CACHE_H
#define VPMU_ARTIFACTS_SNAPSHOT_CACHE_H

/*
 * Store a copy of the sparse file @fd at @path, and evict old snapshots.  A
 * failure, such as a full disk, is ignored.
 */
void snapshot_cache_write(const char *path, int fd);

/*
 * Open the snapshot at @path.  Return -1 if it does not exist, belongs to
 * another user or has been modified.
 */
int snapshot_cache_open(const char *path);

#endif
