/*
 * RISC-V PMU: register descriptions and counter status
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "../csr-table.h"
#include "../registers.h"
#include "../state.h"
#include "describe.h"

uint64_t riscv_vpmu_peek_register(PmuCpu *vcpu, const PmuRegister *reg)
{
    return riscv_vpmu_get_csr_value(riscv_vpmu_from_vcpu(vcpu), reg->index);
}

PmuCounterStatus riscv_vpmu_get_counter_status(PmuCpu *vcpu, unsigned n)
{
    const RiscvPmu *pmu = riscv_vpmu_from_vcpu(vcpu);
    bool masked = FIELD_EX64(pmu->config[n], HPM, OF) &&
                  !(pmu->unacknowledged_mask & BIT(n));
    /*
     * mcycle and minstret have fixed events, so their selection is 0 whether or
     * not a driver uses them.
     */
    PmuCounterStatus status = {
        .selection = FIELD_EX64(pmu->config[n], HPM, EVENT),
        .interrupts = !masked && (riscv_vpmu_get_config_write_mask(pmu, n) &
                                  R_HPM_OF_MASK),
    };

    pmu_set_stop_reason(&status, !(pmu->counter_mask & BIT(n)), PMU_RULE_NONE,
                        n == HPM_TIME ? "this number is the time's"
                                      : "pmu-mask leaves it out");
    pmu_set_stop_reason(&status, !riscv_vpmu_get_event_code(pmu, n),
                        PMU_RULE_NONE, "its mhpmevent has no event");
    pmu_set_stop_reason(&status, pmu->inhibit & BIT(n), PMU_RULE_NOT_ENABLED,
                        "its bit of mcountinhibit is set");
    pmu_set_stop_reason(&status, !riscv_vpmu_get_counting_levels(pmu, n),
                        PMU_RULE_NO_MODE, "it is inhibited in every mode");
    return status;
}

static const PmuField *get_csr_fields(const RiscvPmu *pmu,
                                      const RiscvPmuCsrRange *range)
{
    static const PmuField rv64_fields[] = {
        PMU_FIELD(HPM, EVENT), PMU_FIELD(HPM, VUINH), PMU_FIELD(HPM, VSINH),
        PMU_FIELD(HPM, UINH), PMU_FIELD(HPM, SINH), PMU_FIELD(HPM, MINH),
        PMU_FIELD(HPM, OF), { }
    };
    static const PmuField rv32_high_fields[] = {
        { "VUINH", 26, 1 }, { "VSINH", 27, 1 }, { "UINH", 28, 1 },
        { "SINH", 29, 1 }, { "MINH", 30, 1 }, { "OF", 31, 1 }, { }
    };

    if (range->kind != CSR_KIND_CONFIG) {
        return NULL;
    }
    if (riscv_vpmu_is_rv32(pmu)) {
        return range->is_high_half ? rv32_high_fields : NULL;
    }
    return range->first < HPM_FIRST ? rv64_fields + 1 : rv64_fields;
}

static bool is_range_implemented(const RiscvPmu *pmu,
                                 const RiscvPmuCsrRange *range)
{
    const RISCVCPUConfig *cfg = &pmu->cpu->cfg;

    if (range->is_high_half && !riscv_vpmu_is_rv32(pmu)) {
        return false;
    }
    if (range->kind == CSR_KIND_CONFIG && range->first < HPM_FIRST) {
        return cfg->ext_smcntrpmf;
    }
    return cfg->ext_sscofpmf ||
           !(range->kind == CSR_KIND_OVERFLOW ||
             (range->kind == CSR_KIND_CONFIG && range->is_high_half));
}

void riscv_vpmu_list_registers(PmuCpu *vcpu, GArray *list)
{
    const RiscvPmu *pmu = riscv_vpmu_from_vcpu(vcpu);

    for (const RiscvPmuCsrRange *range = riscv_vpmu_csr_ranges; range->name;
         range++) {
        uint32_t range_mask =
            MAKE_64BIT_MASK(range->first, riscv_vpmu_get_range_length(range));

        PMU_FOREACH(n, is_range_implemented(pmu, range)
                       ? range_mask & pmu->counter_mask : 0) {
            PmuRegister reg = {
                range->name, "csr", range->csr + n - range->first,
                get_csr_fields(pmu, range),
                (range->is_shadow ? PMU_REG_ALIAS :
                 range->kind == CSR_KIND_OVERFLOW ? 0 : PMU_REG_RESTORABLE) |
                (n >= HPM_FIRST ? PMU_REG_SPARSE : 0),
            };

            if (range->kind == CSR_KIND_COUNTER) {
                reg.bank = &vcpu->bank;
                reg.counters = BIT(n);
            }
            pmu_register_add(list, reg, n);
        }
    }
}
