/*
 * Presenting the difference between a measurement and its baseline
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_PROFILE_REPORT_H
#define VPMU_PROFILE_REPORT_H

#include "profile/measurement.h"

/**
 * Comparison:
 * @baseline: the reference, or NULL if there is none for this machine
 * @tolerance: the largest increase that is not a regression, in percent
 */
typedef struct Comparison {
    const Measurement *baseline;
    const Measurement *current;
    double tolerance;
} Comparison;

/*
 * Return true if @count, an element of @comparison->current, exceeds the
 * baseline's count by more than the tolerance.
 */
bool is_regression(const Comparison *comparison, const EventCount *count);

/*
 * Print the table of counts, marking each regression if @marks_regressions is
 * true, and warn of any count that has decreased suspiciously.
 */
void report_print_counts(const Comparison *comparison, bool marks_regressions);

/* Print the functions in which the sampled @count has increased most. */
void report_print_functions(const Comparison *comparison,
                            const EventCount *count);

/* Write a differential flame graph of the sampled @count to @path, as SVG. */
bool report_write_flame_graph(const Comparison *comparison,
                              const EventCount *count, const char *path,
                              GError **error);

#endif
