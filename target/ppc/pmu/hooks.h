/*
 * PowerPC PMUs: the hooks that the rest of the target calls
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_PPC_PMU_HOOKS_H
#define TARGET_PPC_PMU_HOOKS_H

#include "cpu.h"

#if defined(TARGET_PPC64) && !defined(CONFIG_USER_ONLY)
#define ppc_pmu_requested(cpu) ((cpu)->vpmu.enabled)
#define ppc_pmu_active(env)    (env_archcpu(env)->vpmu_state != NULL)
#else
#define ppc_pmu_requested(cpu) false
#define ppc_pmu_active(env)    false
#endif

void ppc_pmu_class_init(DeviceClass *dc);

/*
 * Call these two functions only if ppc_pmu_requested(), and the functions after
 * them only if ppc_pmu_active().
 */
bool ppc_pmu_check(PowerPCCPU *cpu, Error **errp);
void ppc_pmu_realize(PowerPCCPU *cpu);

void ppc_pmu_unrealize(PowerPCCPU *cpu);
void ppc_pmu_reset(PowerPCCPU *cpu);

/*
 * Return the interrupt to take, given that the CPU's own priority order
 * selected @interrupt.
 */
int ppc_pmu_prioritize(CPUPPCState *env, int interrupt);

/* Clear MMCR0[PMXE] as an MPC7450 takes its performance monitor interrupt. */
void ppc_pmu_7450_interrupt_taken(CPUPPCState *env);

/* Reprogram the counters if a write to the MSR has changed MSR[PMM]. */
void ppc_pmu_msr_changed(CPUPPCState *env);

/* Update the PMU after rfebb has changed BESCR. */
void ppc_pmu_rfebb(CPUPPCState *env);

/* Record that the guest has read or cleared the BHRB. */
void ppc_pmu_bhrb_used(CPUPPCState *env);

/* Return true if translated branches must be able to write to the BHRB. */
bool ppc_pmu_bhrb_armed(CPUPPCState *env);

extern const VMStateDescription vmstate_ppc_cpu_vpmu;

#endif
