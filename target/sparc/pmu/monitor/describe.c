/*
 * SPARC PMUs: register descriptions and counter status
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "../registers.h"
#include "../state.h"
#include "describe.h"

uint64_t sparc_pmu_peek_register(PmuCpu *vcpu, const PmuRegister *reg)
{
    return sparc_pmu_get_asr_value(sparc_pmu_from_vcpu(vcpu), reg->index);
}

void sparc_pmu_list_registers(PmuCpu *vcpu, GArray *list)
{
    static const PmuField pic_fields[] = {
        { "PICL", 0, 32 }, { "PICU", 32, 32 }, { }
    };
    const PmuRegister registers[] = {
        { "PIC", "asr", ASR_PIC, pic_fields, PMU_REG_RESTORABLE, &vcpu->bank,
          BIT(PIC_LOWER) | BIT(PIC_UPPER) },
        { "PCR", "asr", ASR_PCR, sparc_pmu_from_vcpu(vcpu)->model->pcr_fields,
          PMU_REG_RESTORABLE },
    };

    g_array_append_vals(list, registers, ARRAY_SIZE(registers));
}

/*
 * Clearing the mode bits is the only way to stop the counters, so it violates
 * no rule.
 */
PmuCounterStatus sparc_pmu_get_counter_status(PmuCpu *vcpu, unsigned n)
{
    const SparcPmu *pmu = sparc_pmu_from_vcpu(vcpu);
    const SparcPmuFields *fields = &pmu->model->fields[n];
    PmuCounterStatus status = {
        .selection = pmu->pcr & fields->select,
        .interrupts = !fields->irq_enable || (pmu->pcr & fields->irq_enable),
        .allows_any_period = true,
    };

    pmu_set_stop_reason(&status, !(pmu->pcr & pmu->model->mode_bits),
                        PMU_RULE_NONE, "PCR has neither ST nor UT");
    pmu_set_stop_reason(&status, pmu->model->zero_is_idle && fields->select &&
                                 !status.selection,
                        PMU_RULE_NONE, "PCR gives it no event");
    return status;
}
