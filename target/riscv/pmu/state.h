/*
 * RISC-V PMU: the state of one hart's counters
 *
 * The model implements Zicntr and Zihpm, with Sscofpmf and Smcntrpmf.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_RISCV_PMU_STATE_H
#define TARGET_RISCV_PMU_STATE_H

#include "hw/pmu/core/cpu.h"
#include "target/riscv/cpu.h"

/*
 * A counter's index in the bank is its architectural number.  Number 1 is the
 * time CSR, which is not part of the PMU.
 */
enum { HPM_CYCLE, HPM_TIME, HPM_INSTRET, HPM_FIRST };

#define HPM_FIXED (BIT(HPM_CYCLE) | BIT(HPM_INSTRET))

/* The privilege levels are in the order of their bits in HPM.INHIBIT. */
enum {
    RISCV_PMU_VU,
    RISCV_PMU_VS,
    RISCV_PMU_U,
    RISCV_PMU_S,
    RISCV_PMU_M,
    RISCV_PMU_LEVEL_COUNT
};

/*
 * These are the fields of mhpmevent.  mcyclecfg and minstretcfg have only the
 * INHIBIT bits.
 */
FIELD(HPM, EVENT, 0, 56)
FIELD(HPM, INHIBIT, 58, RISCV_PMU_LEVEL_COUNT)
FIELD(HPM, VUINH, 58, 1)
FIELD(HPM, VSINH, 59, 1)
FIELD(HPM, UINH, 60, 1)
FIELD(HPM, SINH, 61, 1)
FIELD(HPM, MINH, 62, 1)
FIELD(HPM, OF, 63, 1)

/**
 * RiscvPmu: the state of one hart's PMU
 * @counter_mask: the counters that the hart implements
 * @level_mask: the privilege modes that the hart implements
 * @inhibit: the value of mcountinhibit
 * @config: each counter's mhpmevent, mcyclecfg or minstretcfg
 * @unacknowledged_mask: the counters whose OF bit was set by an overflow, as
 *     opposed to a write by the driver
 * @short_period_mask: the counters whose period may be too short for an LR/SC
 *     loop to complete
 * @short_period_irq_count: the number of consecutive interrupts from such
 *     counters
 * @defer_insn_count: the number of instructions for which the pending interrupt
 *     may still be deferred so that an SC can run
 * @migrated_counters: @counter_mask, in the migration stream
 */
typedef struct RiscvPmu {
    PmuCpu vcpu;
    RISCVCPU *cpu;
    uint32_t counter_mask;
    uint8_t level_mask;
    uint32_t inhibit;
    uint64_t config[PMU_MAX_COUNTERS];
    uint32_t unacknowledged_mask;
    uint32_t short_period_mask;
    uint8_t short_period_irq_count;
    uint8_t defer_insn_count;
    uint32_t migrated_counters;
} RiscvPmu;

static inline RiscvPmu *riscv_vpmu_from_vcpu(PmuCpu *vcpu)
{
    return container_of(vcpu, RiscvPmu, vcpu);
}

static inline bool riscv_vpmu_is_rv32(const RiscvPmu *pmu)
{
    return RISCV_CPU_GET_CLASS(pmu->cpu)->def->misa_mxl_max == MXL_RV32;
}

#endif
