/*
 * A model's access to samples and branch records
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_SAMPLE_H
#define HW_PMU_CORE_SAMPLE_H

#include "hw/pmu/core/cpu.h"

/*
 * Return the instruction that caused the current overflow.  Call this from
 * PmuCpuOps.overflow or PmuCpuOps.deliver_pmi.  With @needs_physical the result
 * includes the physical address of the data access, which costs a page walk.
 */
PmuSample pmu_cpu_get_sample(PmuCpu *pmu, bool needs_physical);

/* Return the physical address for virtual @address, or PMU_NO_ADDRESS. */
uint64_t pmu_cpu_translate_address(PmuCpu *pmu, uint64_t address);

/*
 * Have samples report @events, a combination of the PMU_SAMPLE_* sets; each
 * adds run-time overhead.  Unless @last_addresses is NULL, keep it up to date,
 * which costs more again.  Call this inside a transaction.
 */
void pmu_cpu_request_samples(PmuCpu *pmu, PmuEventSet events,
                             PmuLastAddresses *last_addresses);

/*
 * Record taken branches in @ring, or stop recording if @ring is NULL.  Call
 * this inside a transaction.
 */
void pmu_cpu_set_branch_ring(PmuCpu *pmu, PmuBranchRing *ring);

/*
 * Count a load that misses as PMU_EV_SLOW_LOAD if its latency is at least
 * @cycles.  Call this inside a transaction.
 */
void pmu_cpu_set_load_threshold(PmuCpu *pmu, unsigned cycles);

/* Record a @branch that no instruction caused, such as an interrupt entry. */
void pmu_cpu_record_branch(PmuCpu *pmu, const PmuBranch *branch);

/* For qtest: give the sampler a synthetic @access, if it tracks accesses. */
void pmu_cpu_inject_access(PmuCpu *pmu, const PmuDataAccess *access);

#endif
