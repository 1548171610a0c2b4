/*
 * The event counts of a command, and their distribution over call stacks
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_PROFILE_MEASUREMENT_H
#define VPMU_PROFILE_MEASUREMENT_H

#include <glib.h>
#include <stdint.h>

/**
 * EventCount: the count of one event
 * @stack_counts: a count table that maps "OUTERMOST;...;INNERMOST" to the
 *                estimated part of @value in that stack; empty if the event has
 *                not been sampled
 */
typedef struct EventCount {
    char *event;
    int64_t value;
    GHashTable *stack_counts;
} EventCount;

/**
 * Measurement:
 * @machine: the machine's name, followed by the options that affect its counts
 * @counts: an array of EventCount
 */
typedef struct Measurement {
    char *machine;
    GPtrArray *counts;
} Measurement;

Measurement *measurement_new(const char *machine);
void measurement_free(Measurement *measurement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measurement, measurement_free)

/* Append a count of @value for @event, and return it. */
EventCount *measurement_add_count(Measurement *measurement, const char *event,
                                  int64_t value);

/* Return the count of @event, or NULL if @measurement has none. */
EventCount *measurement_find_count(const Measurement *measurement,
                                   const char *event);

/*
 * A count table maps strings to 64-bit counts.  A missing key has the count 0.
 */
GHashTable *count_table_new(void);
void count_table_add(GHashTable *table, const char *name, int64_t count);
int64_t count_table_get(GHashTable *table, const char *name);

#endif
