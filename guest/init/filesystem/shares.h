/*
 * Mounting the directories that the launcher shares
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_FILESYSTEM_SHARES_H
#define VPMU_INIT_FILESYSTEM_SHARES_H

#include <stdbool.h>

/*
 * Mount all shares and assemble /.  This precedes the boot snapshot, so it must
 * not read the contents of the shares' files.
 */
void mount_shares(void);

/*
 * Move the share of the working directory to @cwd, and those of --share to the
 * @share_count @share_paths.  Then change to the working directory.  @cwd may
 * be NULL.
 */
void enter_shared_directories(const char *cwd, const char *const *share_paths,
                              unsigned share_count);

/*
 * Write back the mapped pages of all writable shares.  Return false with errno
 * set if any write failed.
 */
bool sync_shared_directories(void);

/*
 * In lockstep mode, copy perf's build ID cache to the host's.  The files are
 * published by hard links, so that no concurrent run sees a partial file.
 */
void save_build_ids(void);

#endif
