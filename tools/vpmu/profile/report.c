/*
 * Presenting the difference between a measurement and its baseline
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include "artifacts/host-tools.h"
#include "profile/report.h"
#include "profile/samples.h"

/*
 * A decrease by more than this percentage suggests that the benchmark did no
 * work.
 */
#define SUSPICIOUS_DECREASE 50

#define MAX_PRINTED_FUNCTIONS 10

/*
 * The difference of two estimates can be wrong by this many samples: one at
 * each end of a function, in each of the two measurements.
 */
#define NOISE_SAMPLES 4

/*
 * Return the baseline's count for the event of @count, or @count if there is
 * none.
 */
static const EventCount *find_reference(const Comparison *comparison,
                                        const EventCount *count)
{
    if (!comparison->baseline) {
        return count;
    }
    return measurement_find_count(comparison->baseline, count->event) ?: count;
}

static double get_change_percent(const Comparison *comparison,
                                 const EventCount *count)
{
    int64_t reference = find_reference(comparison, count)->value;

    return count->value == reference
           ? 0 : (double)(count->value - reference) * 100 / (double)reference;
}

bool is_regression(const Comparison *comparison, const EventCount *count)
{
    int64_t reference = find_reference(comparison, count)->value;

    return (double)(count->value - reference) * 100 >
           (double)reference * comparison->tolerance;
}

void report_print_counts(const Comparison *comparison, bool marks_regressions)
{
    const GPtrArray *counts = comparison->current->counts;

    printf("%-24s %15s %15s %9s\n", "EVENT", "BASELINE", "NOW", "CHANGE");
    for (unsigned i = 0; i < counts->len; i++) {
        const EventCount *count = counts->pdata[i];
        bool is_marked = marks_regressions && is_regression(comparison, count);

        printf("%-24s %15" PRId64 " %15" PRId64 " %+8.2f%%%s\n", count->event,
               find_reference(comparison, count)->value, count->value,
               get_change_percent(comparison, count),
               is_marked ? "  too much" : "");
    }
    fflush(stdout);
    for (unsigned i = 0; i < counts->len; i++) {
        const EventCount *count = counts->pdata[i];
        double decrease = -get_change_percent(comparison, count);

        if (decrease > SUSPICIOUS_DECREASE) {
            g_printerr("vpmu: %s decreased by %.2f%%: the benchmark may have "
                       "stopped working\n", count->event, decrease);
        }
    }
}

/*
 * For each stack of @count, add its count times @sign to the entry of its
 * innermost function in the count table @functions.
 */
static void add_function_counts(GHashTable *functions, const EventCount *count,
                                int sign)
{
    g_autoptr(GList) stacks = g_hash_table_get_keys(count->stack_counts);

    for (const GList *stack = stacks; stack; stack = stack->next) {
        const char *separator = strrchr(stack->data, ';');
        int64_t value = count_table_get(count->stack_counts, stack->data);

        count_table_add(functions, separator ? separator + 1 : stack->data,
                        sign * value);
    }
}

static int compare_descending(const void *a, const void *b, void *table)
{
    int64_t first = count_table_get(table, a);
    int64_t second = count_table_get(table, b);

    return first == second ? strcmp(a, b) : first < second ? 1 : -1;
}

void report_print_functions(const Comparison *comparison,
                            const EventCount *count)
{
    const EventCount *reference = find_reference(comparison, count);
    g_autoptr(GHashTable) increases = count_table_new();
    g_autoptr(GList) names = NULL;
    int64_t noise = NOISE_SAMPLES * samples_get_period(count->value);
    unsigned printed_count = 0;

    add_function_counts(increases, count, 1);
    add_function_counts(increases, reference, -1);
    names = g_list_sort_with_data(g_hash_table_get_keys(increases),
                                  compare_descending, increases);
    printf("\nFunctions with more %s, by their samples:\n", count->event);
    for (const GList *name = names;
         name && printed_count < MAX_PRINTED_FUNCTIONS &&
         count_table_get(increases, name->data) > noise;
         name = name->next, printed_count++) {
        printf("  %+15" PRId64 "  %s\n", count_table_get(increases, name->data),
               (const char *)name->data);
    }
    if (!printed_count) {
        printf("  none by more than %" PRId64 "\n", noise);
    }
}

/*
 * Each line for flamegraph.pl has a stack and its old and new counts.  A
 * frame's width comes from the new count, and its colour from the difference.
 */
bool report_write_flame_graph(const Comparison *comparison,
                              const EventCount *count, const char *path,
                              GError **error)
{
    const EventCount *reference = find_reference(comparison, count);
    g_autofree char *event = g_markup_escape_text(count->event, -1);
    const char *arguments[] = {
        "--title", "Red has grown since the baseline, and blue has shrunk",
        "--countname", event, NULL
    };
    g_autoptr(GList) stacks = g_hash_table_get_keys(count->stack_counts);
    g_autoptr(GString) input = g_string_new(NULL);
    g_autofree char *svg = NULL;

    for (const GList *stack = stacks; stack; stack = stack->next) {
        g_string_append_printf(
            input, "%s %" PRId64 " %" PRId64 "\n", (const char *)stack->data,
            count_table_get(reference->stack_counts, stack->data),
            count_table_get(count->stack_counts, stack->data));
    }
    if (!stacks) {
        g_string_append(input, "[too few to sample] 1 1\n");
    }
    svg = host_tool_run("flamegraph", arguments, input, error);
    return svg && g_file_set_contents(path, svg, -1, error);
}
