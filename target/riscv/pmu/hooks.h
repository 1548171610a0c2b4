/*
 * RISC-V PMU: the hooks that the rest of the target and its boards call
 *
 * The names use the prefix riscv_vpmu, because QEMU's own PMU code uses
 * riscv_pmu.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_RISCV_PMU_HOOKS_H
#define TARGET_RISCV_PMU_HOOKS_H

#include "cpu.h"

#ifndef CONFIG_USER_ONLY

/*
 * RISCV_VPMU_QUIRK_FIRST_INTERRUPT: the overflow interrupt has the highest
 * priority among the interrupts of its mode, instead of the lowest.  Otherwise
 * a timer interrupt could move the sample.
 */
enum { RISCV_VPMU_QUIRK_FIRST_INTERRUPT = PMU_QUIRK_OF_TARGET };

#define DEFINE_PROP_RISCV_VPMU()                                            \
    DEFINE_PROP_VPMU(RISCVCPU, vpmu),                                       \
    DEFINE_PROP_VPMU_QUIRK("first-interrupt", RISCVCPU, vpmu,               \
                           RISCV_VPMU_QUIRK_FIRST_INTERRUPT)

/* Return true if Sscofpmf and Smcntrpmf are to be enabled by default. */
bool riscv_vpmu_wants_extensions(RISCVCPU *cpu);

/*
 * Create the PMU, after the CPU's extensions are final.  With vpmu=off, do
 * nothing and return true.
 */
bool riscv_vpmu_realize(RISCVCPU *cpu, Error **errp);

/* Describe the events to firmware, in the "riscv,pmu" node at @path of @fdt. */
void riscv_vpmu_describe(RISCVCPU *cpu, void *fdt, const char *path);

/*
 * Bring the counters up to date for a register dump.  A thread other than the
 * vCPU's must hold the BQL.
 */
void riscv_vpmu_synchronize(RISCVCPU *cpu);

/*
 * Return the interrupt to take instead of @chosen, or RISCV_EXCP_NONE to take
 * none yet.
 */
int riscv_vpmu_choose_interrupt(CPURISCVState *env, int chosen);

/* Count a trap or trap return that is about to set the privilege mode. */
void riscv_vpmu_change_mode(CPURISCVState *env);

/*
 * Perform a CSR access that has passed the target's own checks.  The parameters
 * are those of riscv_csrrw().  Return true, with @result set, if vpmu
 * implements @csr.
 */
bool riscv_vpmu_csrrw(CPURISCVState *env, int csr, target_ulong *old_value,
                      target_ulong value, target_ulong mask,
                      RISCVException *result);

/*
 * Access the delegated counter @n through Ssccfg's indirect register @sireg.
 * Return true if vpmu has performed the access.
 */
bool riscv_vpmu_sireg(CPURISCVState *env, int sireg, unsigned n,
                      target_ulong *old_value, target_ulong value,
                      target_ulong mask);

extern const VMStateDescription vmstate_riscv_cpu_vpmu;

#endif

#endif
