/*
 * Arm PMUv3: register descriptions for the monitor, gdb and the recorder
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "../extension.h"
#include "../registers.h"
#include "../state.h"
#include "describe.h"

/* A qtest index has op1 in bits 14:12, which is 3 for an EL0 register. */
#define EL0(reg) (0x3000 | (reg))
#define MDCR_EL2 0x4111
#define MDCR_EL3 0x6131

#define KEPT  PMU_REG_RESTORABLE
#define ALIAS PMU_REG_ALIAS

static const PmuField pmcr_fields[] = {
    { "E", 0, 1 }, { "D", 3, 1 }, { "X", 4, 1 }, { "DP", 5, 1 }, { "LC", 6, 1 },
    { "LP", 7, 1 }, { "N", 11, 5 }, { }
};

static const PmuField counter_mask_fields[] = {
    { "P", 0, 31 }, { "C", 31, 1 }, { }
};

static const PmuField evtyper_fields[] = {
    { "evtCount", 0, 16 }, { "M", 26, 1 }, { "NSH", 27, 1 }, { "NSU", 28, 1 },
    { "NSK", 29, 1 }, { "U", 30, 1 }, { "P", 31, 1 }, { }
};

static const PmuField pmuserenr_fields[] = {
    { "EN", 0, 1 }, { "SW", 1, 1 }, { "CR", 2, 1 }, { "ER", 3, 1 }, { }
};

static const PmuField mdcr_el2_fields[] = {
    { "HPMN", 0, 5 }, { "TPMCR", 5, 1 }, { "TPM", 6, 1 }, { "HPME", 7, 1 },
    { "E2PB", 12, 2 }, { "TPMS", 14, 1 }, { "HPMD", 17, 1 }, { "HCCD", 23, 1 },
    { "HLP", 26, 1 }, { }
};

static const PmuField mdcr_el3_fields[] = {
    { "TPM", 6, 1 }, { "NSPB", 12, 2 }, { "SPME", 17, 1 }, { "SCCD", 23, 1 },
    { "SBRBE", 32, 2 }, { }
};

static const PmuRegister control_registers[] = {
    { "PMCCFILTR_EL0", "sysreg", EL0(PMEVTYPER31), evtyper_fields, KEPT },
    { "PMSELR_EL0", "sysreg", EL0(PMSELR), NULL, KEPT },
    { "PMUSERENR_EL0", "sysreg", EL0(PMUSERENR), pmuserenr_fields, KEPT },
    { "PMOVSSET_EL0", "sysreg", EL0(PMOVSSET), counter_mask_fields, KEPT },
    { "PMINTENSET_EL1", "sysreg", PMINTENSET, counter_mask_fields, KEPT },
    { "PMCNTENSET_EL0", "sysreg", EL0(PMCNTENSET), counter_mask_fields, KEPT },
    { "PMCR_EL0", "sysreg", EL0(PMCR), pmcr_fields, KEPT },
    { "PMOVSCLR_EL0", "sysreg", EL0(PMOVSCLR), NULL, ALIAS },
    { "PMINTENCLR_EL1", "sysreg", PMINTENCLR, NULL, ALIAS },
    { "PMCNTENCLR_EL0", "sysreg", EL0(PMCNTENCLR), NULL, ALIAS },
    { "PMSWINC_EL0", "sysreg", EL0(PMSWINC), NULL, ALIAS },
    { "PMXEVTYPER_EL0", "sysreg", EL0(PMXEVTYPER), NULL, ALIAS },
};

void arm_pmu_list_registers(PmuCpu *vcpu, GArray *list)
{
    ArmPmu *pmu = arm_pmu_from_vcpu(vcpu);
    CPUARMState *env = &pmu->cpu->env;

    for (unsigned n = 0; n < pmu->counter_count; n++) {
        unsigned offset = n / 8 << 4 | n % 8;

        pmu_register_add(list, (PmuRegister) {
            "PMEVCNTR#_EL0", "sysreg", EL0(PMEVCNTR0 + offset), NULL, KEPT,
            &vcpu->bank, BIT(n)
        }, n);
        pmu_register_add(list, (PmuRegister) {
            "PMEVTYPER#_EL0", "sysreg", EL0(PMEVTYPER0 + offset),
            evtyper_fields, KEPT
        }, n);
    }
    pmu_register_add(list, (PmuRegister) {
        "PMCCNTR_EL0", "sysreg", EL0(PMCCNTR), NULL, KEPT, &vcpu->bank,
        BIT(pmu->counter_count)
    }, 0);
    pmu_register_add(list, (PmuRegister) {
        "PMXEVCNTR_EL0", "sysreg", EL0(PMXEVCNTR), NULL,
        ALIAS | PMU_REG_INDIRECT, &vcpu->bank, BIT(pmu->counter_count) - 1
    }, 0);
    if (arm_feature(env, ARM_FEATURE_EL3)) {
        pmu_register_add(list, (PmuRegister) {
            "MDCR_EL3", "sysreg", MDCR_EL3, mdcr_el3_fields, KEPT
        }, 0);
    }
    if (arm_feature(env, ARM_FEATURE_EL2)) {
        pmu_register_add(list, (PmuRegister) {
            "MDCR_EL2", "sysreg", MDCR_EL2, mdcr_el2_fields,
            KEPT | PMU_REG_NONZERO_RESET
        }, 0);
    }
    g_array_append_vals(list, control_registers, ARRAY_SIZE(control_registers));
    arm_pmu_list_extension_registers(pmu, list);
}

uint64_t arm_pmu_peek_register(PmuCpu *vcpu, const PmuRegister *reg)
{
    ArmPmu *pmu = arm_pmu_from_vcpu(vcpu);
    uint64_t value;

    if (arm_pmu_peek_extension_register(pmu, reg->index, &value)) {
        return value;
    }
    switch (reg->index) {
    case MDCR_EL2:
        return pmu->cpu->env.cp15.mdcr_el2;
    case MDCR_EL3:
        return pmu->cpu->env.cp15.mdcr_el3;
    default:
        return arm_pmu_read_register(pmu, reg->index & ~EL0(0), true);
    }
}

unsigned arm_pmu_get_selected_counter(PmuCpu *vcpu)
{
    return cpu_env(vcpu->cpu)->cp15.c9_pmselr;
}
