/*
 * SPARC PMUs: the hooks that the rest of the target and its boards call
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_SPARC_PMU_HOOKS_H
#define TARGET_SPARC_PMU_HOOKS_H

#include "cpu.h"

#if defined(TARGET_SPARC64) && !defined(CONFIG_USER_ONLY)

#define SPARC_HAS_VPMU

/* Return true if the CPU is any variant of UltraSPARC III, IIIi or IV. */
bool sparc_is_ultra3(const CPUSPARCState *env);

/*
 * On an UltraSPARC III or IV, reset the state that a guest leaves behind and
 * that OpenBIOS does not initialize.
 */
void sparc_ultra3_reset(CPUSPARCState *env);

/*
 * Perform a store to @address in @asi that only an UltraSPARC III or IV
 * supports.  Return false for any other store or CPU.
 */
bool sparc_ultra3_store_asi(CPUSPARCState *env, int asi, uint64_t address);

/*
 * On an UltraSPARC III or IV, make OpenBIOS add the device tree properties that
 * Linux needs.  Call this before the NVRAM is filled.
 */
void sparc_ultra3_amend_firmware(SPARCCPU *cpu);

/* Create the PMU.  With vpmu=off, do nothing and return true. */
bool sparc_pmu_realize(SPARCCPU *cpu, Error **errp);

/* Notify the PMU that @cs is about to take the interrupt in interrupt_index. */
void sparc_pmu_notify_interrupt(CPUState *cs);

extern const VMStateDescription vmstate_sparc_cpu_vpmu;

#endif

#endif
