/*
 * Arm PMUv3: the state of one CPU's PMU
 *
 * The control registers stay in env->cp15, where QEMU's access checks and
 * migration expect them.  The bank holds the event counters, then the cycle
 * counter, and last the prescaler, which counts instead of the cycle counter
 * while PMCR.D is set.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_PMU_STATE_H
#define TARGET_ARM_PMU_STATE_H

#include "target/arm/cpu.h"
#include "target/arm/internals.h"
#include "hw/pmu/core/cpu.h"

/*
 * This index denotes the cycle counter in PMSELR, and is its bit number in the
 * set and clear registers.
 */
#define ARM_PMU_CYCLE 31

#define ARM_PMU_EVENT_CHAIN 0x1e

/* The PMU versions have the values of ID_AA64DFR0_EL1.PMUVer. */
typedef enum ArmPmuVersion {
    ARM_PMU_V3 = 1,
    ARM_PMU_V3P1 = 4,
    ARM_PMU_V3P4 = 5,
    ARM_PMU_V3P5 = 6,
} ArmPmuVersion;

/*
 * A register's number has one hexadecimal digit each for CRn, CRm and op2,
 * which are the same in AArch32 and AArch64.
 */
typedef enum ArmPmuRegister {
    PMCR = 0x9c0,
    PMCNTENSET, PMCNTENCLR, PMOVSCLR, PMSWINC, PMSELR, PMCEID0, PMCEID1,
    PMCCNTR = 0x9d0,
    PMXEVTYPER, PMXEVCNTR,
    PMUSERENR = 0x9e0,
    PMINTENSET, PMINTENCLR, PMOVSSET, PMCEID2, PMCEID3,
    PMEVCNTR0 = 0xe80,
    PMEVTYPER0 = 0xec0,
    PMEVTYPER31 = 0xef7,    /* PMCCFILTR */
} ArmPmuRegister;

/* The address of a register in a qtest register space. */
typedef struct ArmPmuRegisterAddress {
    const char *space;
    uint32_t index;
} ArmPmuRegisterAddress;

typedef struct ArmPmuExtension ArmPmuExtension;
typedef struct ArmSpe ArmSpe;

#define ARM_BRBE_REGISTER_COUNT 7

/**
 * ArmBrbe: the state of the Branch Record Buffer Extension
 * @flags_misses: the records report mispredictions in BRBINF.MPRED
 * @source: the CPU state before the exception or exception return in progress
 */
typedef struct ArmBrbe {
    uint64_t reg[ARM_BRBE_REGISTER_COUNT];
    PmuBranchRing ring;
    bool flags_misses;
    struct {
        uint64_t pc;
        unsigned el;
        bool is_a64;
    } source;
} ArmBrbe;

/**
 * ArmPmu: the state of one CPU's PMU
 * @counter_count: the number of event counters, PMCR.N
 * @secure: the Security state below EL3 when the counters were last programmed
 * @tge: the value of HCR_EL2.TGE at that time, if the CPU has an extension
 * @prescaler_active: the prescaler counts instead of the cycle counter
 * @irq_requested: the registers request an interrupt
 * @line: the level of the interrupt line, which equals @irq_requested unless an
 *        injected fault delays or drops the interrupt
 * @high_word: bits 63:32 of each event counter at its last write or overflow
 * @original_cpregs: maps each overridden ARMCPRegInfo to a copy of QEMU's
 *     definition
 * @spe_version: the value of ID_AA64DFR0_EL1.PMSVer; 0 if @spe is NULL
 * @extensions: the CPU's extensions, terminated by NULL
 * @migrated: PMCR's read-only fields and @version, in the migration stream
 */
typedef struct ArmPmu {
    PmuCpu vcpu;
    ARMCPU *cpu;
    ArmPmuVersion version;
    unsigned counter_count;
    bool secure, tge, prescaler_active, irq_requested, line;
    uint32_t high_word[ARM_PMU_CYCLE];
    GHashTable *original_cpregs;
    unsigned spe_version;
    ArmSpe *spe;
    ArmBrbe brbe;
    const ArmPmuExtension *extensions[3];
    struct {
        uint32_t pmcr, version;
    } migrated;
} ArmPmu;

static inline ArmPmu *arm_pmu_from_vcpu(PmuCpu *vcpu)
{
    return container_of(vcpu, ArmPmu, vcpu);
}
/* Return the index of the first counter that MDCR_EL2.HPMN reserves for EL2. */
static inline unsigned arm_pmu_get_hpmn(const ArmPmu *pmu)
{
    CPUARMState *env = &pmu->cpu->env;

    if (!arm_feature(env, ARM_FEATURE_EL2)) {
        return pmu->counter_count;
    }
    return MIN(env->cp15.mdcr_el2 & MDCR_HPMN, pmu->counter_count);
}

#endif
