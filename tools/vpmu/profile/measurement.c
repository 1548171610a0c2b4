/*
 * The event counts of a command, and their distribution over call stacks
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "profile/measurement.h"

GHashTable *count_table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

int64_t count_table_get(GHashTable *table, const char *name)
{
    const int64_t *count = g_hash_table_lookup(table, name);

    return count ? *count : 0;
}

void count_table_add(GHashTable *table, const char *name, int64_t count)
{
    int64_t sum = (int64_t)((uint64_t)count_table_get(table, name) + count);

    g_hash_table_insert(table, g_strdup(name), g_memdup2(&sum, sizeof(sum)));
}

static void free_count(void *opaque)
{
    EventCount *count = opaque;

    g_free(count->event);
    g_hash_table_unref(count->stack_counts);
    g_free(count);
}

Measurement *measurement_new(const char *machine)
{
    Measurement *measurement = g_new(Measurement, 1);

    measurement->machine = g_utf8_make_valid(machine, -1);
    measurement->counts = g_ptr_array_new_with_free_func(free_count);
    return measurement;
}

void measurement_free(Measurement *measurement)
{
    g_free(measurement->machine);
    g_ptr_array_unref(measurement->counts);
    g_free(measurement);
}

EventCount *measurement_add_count(Measurement *measurement, const char *event,
                                  int64_t value)
{
    EventCount *count = g_new(EventCount, 1);

    *count = (EventCount) { g_strdup(event), value, count_table_new() };
    g_ptr_array_add(measurement->counts, count);
    return count;
}

EventCount *measurement_find_count(const Measurement *measurement,
                                   const char *event)
{
    for (unsigned i = 0; i < measurement->counts->len; i++) {
        EventCount *count = measurement->counts->pdata[i];

        if (g_str_equal(count->event, event)) {
            return count;
        }
    }
    return NULL;
}
