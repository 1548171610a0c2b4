/*
 * Bounding a cache by evicting its least recently used entries
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "util/lru.h"
#include "util/tree.h"

static void clear_entry(void *entry)
{
    g_free(((LruEntry *)entry)->path);
}

GArray *lru_new_array(void)
{
    GArray *entries = g_array_new(false, false, sizeof(LruEntry));

    g_array_set_clear_func(entries, clear_entry);
    return entries;
}

static int compare_last_use(const void *a, const void *b)
{
    return compare_times(((const LruEntry *)a)->last_use,
                         ((const LruEntry *)b)->last_use);
}

void lru_select_evictions(GArray *entries, unsigned max_count, off_t max_bytes)
{
    unsigned kept_count = 0;
    off_t kept_bytes = 0;

    g_array_sort(entries, compare_last_use);
    for (unsigned i = entries->len; i-- && kept_count < max_count; ) {
        off_t byte_count = g_array_index(entries, LruEntry, i).byte_count;

        if (kept_bytes + byte_count <= max_bytes) {
            kept_bytes += byte_count;
            kept_count++;
            g_array_remove_index_fast(entries, i);
        }
    }
}
