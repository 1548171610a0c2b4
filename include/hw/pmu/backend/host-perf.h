/*
 * Counting with the host's perf events, under KVM
 *
 * Each guest counter is backed by a perf event on the vCPU's thread, which
 * counts only in guest mode.  An overflow interrupts KVM_RUN, and the target
 * then collects the counts.  A target builds its PmuBackend from these
 * functions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_BACKEND_HOST_PERF_H
#define HW_PMU_BACKEND_HOST_PERF_H

#include "hw/pmu/core/cpu.h"

typedef struct PmuHostPerf PmuHostPerf;

/**
 * PmuHostPerfConfig: the target's parameters for a PmuHostPerf
 * @kernel_level, @user_level: the guest privilege levels that correspond to
 *     perf's kernel and user modes
 * @references, @misses: the events that PERF_COUNT_HW_CACHE_REFERENCES and
 *     PERF_COUNT_HW_CACHE_MISSES count on this host
 * @excluded_bank: a bank that another backend implements; may be NULL
 */
typedef struct PmuHostPerfConfig {
    unsigned kernel_level, user_level;
    PmuEventSet references, misses;
    const PmuBank *excluded_bank;
} PmuHostPerfConfig;

/* Return true if QEMU can open the perf events that @options requires. */
bool pmu_host_perf_probe(const PmuOptions *options, Error **errp);

PmuHostPerf *pmu_host_perf_new(PmuCpu *pmu, const PmuHostPerfConfig *config);
void pmu_host_perf_free(PmuHostPerf *perf);

/* These functions implement the PmuBackend callbacks of the same names. */
void pmu_host_perf_collect(PmuHostPerf *perf);
void pmu_host_perf_rearm(PmuHostPerf *perf);
void pmu_host_perf_reset(PmuHostPerf *perf);

/* Return true if at least one host event is enabled. */
bool pmu_host_perf_is_active(const PmuHostPerf *perf);

#endif
