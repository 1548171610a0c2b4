/*
 * Bounding perf's build ID cache
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_ARTIFACTS_BUILD_IDS_H
#define VPMU_ARTIFACTS_BUILD_IDS_H

/* Evict the least recently used programs from the cache in @directory. */
void build_ids_prune(const char *directory);

#endif
