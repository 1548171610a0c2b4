/*
 * PowerPC PMUs: register descriptions and counter status, for all models
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "../registers.h"
#include "../state.h"
#include "describe.h"

/* Append the user-mode alias of the last register in @list, if it has one. */
static void add_user_alias(PpcPmu *pmu, GArray *list)
{
    PmuRegister reg = g_array_index(list, PmuRegister, list->len - 1);
    g_autofree char *name = g_strconcat("U", reg.name, NULL);

    if ((reg.index & PPC_PMU_SPR_PRIV_BIT) &&
        ppc_pmu_has_spr(pmu, reg.index - PPC_PMU_SPR_PRIV_BIT)) {
        reg.name = g_intern_string(name);
        reg.space = "user-spr";
        reg.index -= PPC_PMU_SPR_PRIV_BIT;
        reg.flags = PMU_REG_ALIAS;
        g_array_append_val(list, reg);
    }
}

void ppc_pmu_list_registers(PmuCpu *vcpu, GArray *list)
{
    PpcPmu *pmu = ppc_pmu_from_vcpu(vcpu);
    const PpcPmuRegisterOps *ops = pmu->model->ops;

    pmu_register_add(list, (PmuRegister) {
        "MSR_PMM", "mark", 0, NULL, PMU_REG_RESTORABLE
    }, 0);
    for (unsigned n = 0; n < PPC_PMU_COUNTER_COUNT; n++) {
        pmu_register_add(list, (PmuRegister) {
            "PMC#", "spr", ops->pmcs[n], NULL, PMU_REG_RESTORABLE, &vcpu->bank,
                      BIT(n)
        }, n + 1);
        add_user_alias(pmu, list);
    }
    for (const PmuRegister *reg = ops->descriptions; reg->name; reg++) {
        if (ppc_pmu_has_spr(pmu, reg->index) || reg->index == SPR_CTRL ||
            (reg->flags & PMU_REG_ALIAS)) {
            g_array_append_val(list, *reg);
            add_user_alias(pmu, list);
        }
    }
}

uint64_t ppc_pmu_peek_register(PmuCpu *vcpu, const PmuRegister *reg)
{
    PpcPmu *pmu = ppc_pmu_from_vcpu(vcpu);

    if (reg->counters) {
        return ppc_pmu_find_counter(pmu, reg->index)->value;
    }
    return g_str_equal(reg->space, "mark") ? pmu->msr_pmm
                                           : pmu->spr[reg->index];
}

PmuCounterStatus ppc_pmu_get_counter_status(PmuCpu *vcpu, unsigned n)
{
    PpcPmu *pmu = ppc_pmu_from_vcpu(vcpu);
    const PpcPmuRegisterOps *ops = pmu->model->ops;
    uint64_t mmcr0 = pmu->spr[ops->mmcr0];
    PmuCounterStatus status = {
        .interrupts = (ppc_pmu_get_enabled_conditions(pmu) & BIT(n)) &&
                      (FIELD_EX64(mmcr0, PM0, PMAE) ||
                       ops->is_alert_pending(pmu)),
        .cascades = n == 0 && FIELD_EX64(mmcr0, PM0, TRIGGER),
    };

    ops->get_counter_status(pmu, n, &status);
    pmu_set_stop_reason(&status, FIELD_EX64(mmcr0, PM0, FC),
                        PMU_RULE_NOT_ENABLED, "MMCR0 has FC");
    pmu_set_stop_reason(&status, n > 0 && FIELD_EX64(mmcr0, PM0, TRIGGER),
                        PMU_RULE_NONE,
                        "MMCR0 has TRIGGER, and PMC1 has not fired");
    pmu_set_stop_reason(&status,
                        mmcr0 &
                        (pmu->msr_pmm ? R_PM0_FCM1_MASK : R_PM0_FCM0_MASK),
                        PMU_RULE_NONE, "MMCR0 freezes it for this MSR[PMM]");
    return status;
}
