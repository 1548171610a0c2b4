/*
 * Deferred simulation, which the modes without PMU_INSTR_SYNC use
 *
 * While no counter of modelled events is near its overflow, a miss need not be
 * known when it occurs.  Generated code then only counts mispredictions in
 * CPUPmuState.surprises, appends memory accesses to the access log, and appends
 * taken branches to the branch log.  That work is processed before its results
 * are used, so the results are the same as with PMU_INSTR_SYNC.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_RUNTIME_DEFERRED_H
#define ACCEL_TCG_PMU_RUNTIME_DEFERRED_H

/*
 * Flush the branch log to the branch ring, and add all deferred misses and
 * mispredictions to the pending counts.
 */
void pmu_deferred_process_all(CPUState *cpu);

/*
 * Return true if every selected modelled event has enough headroom for all the
 * misses that can be deferred during one budget.
 */
bool pmu_deferred_has_headroom(CPUState *cpu);

#endif
