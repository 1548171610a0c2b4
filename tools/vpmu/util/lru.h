/*
 * Bounding a cache by evicting its least recently used entries
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_UTIL_LRU_H
#define VPMU_UTIL_LRU_H

#include <glib.h>
#include <sys/types.h>
#include <time.h>

typedef struct LruEntry {
    char *path;
    struct timespec last_use;
    off_t byte_count;
} LruEntry;

/* Return an empty array of LruEntry, which owns the entries' paths. */
GArray *lru_new_array(void);

/*
 * Remove from @entries the most recently used ones that fit in @max_count and
 * @max_bytes.  The entries that remain in the array are those to evict.
 */
void lru_select_evictions(GArray *entries, unsigned max_count, off_t max_bytes);

#endif
