/*
 * Running the user's command under perf, to count or to sample its events
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_PROFILE_BENCHMARK_H
#define VPMU_PROFILE_BENCHMARK_H

#include "profile/measurement.h"
#include "qemu/context.h"

/**
 * Benchmark: a command that is run several times with the same input
 * @context: the context of every run; its options hold the command
 * @input: what the first run read from standard input; NULL before that run
 *
 * Only the first run shows its output, and only it is traced or recorded.  Each
 * function below returns an exit status for the launcher, which is 0 on
 * success.
 */
typedef struct Benchmark {
    const RunContext *context;
    GString *input;
} Benchmark;

/* Count @events, and add their counts to @measurement. */
int benchmark_count_events(Benchmark *benchmark, char **events,
                           Measurement *measurement, GError **error);

/*
 * Sample the event of @count to fill in its stacks, unless it has them already
 * or its value is below the sampling period.
 */
int benchmark_sample_event(Benchmark *benchmark, EventCount *count,
                           GError **error);

#endif
