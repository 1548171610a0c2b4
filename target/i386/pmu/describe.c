/*
 * x86 PMUs: the list of registers for the monitor, gdb and recordings
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/i386/apic_internal.h"
#include "pmu/amd/core.h"
#include "pmu/amd/ibs.h"
#include "pmu/common/access.h"
#include "pmu/common/features.h"
#include "pmu/common/lvt.h"
#include "pmu/common/model.h"
#include "pmu/common/msr.h"
#include "pmu/common/state.h"
#include "pmu/describe.h"

static const PmuField lvt_fields[] = {
    { "VECTOR", 0, 8 }, { "DELIVERY_MODE", 8, 3 }, { "MASK", 16, 1 }, { }
};

/* SVME is the only bit of EFER that affects the PMU. */
static const PmuField efer_fields[] = { { "SVME", 12, 1 }, { } };

static const PmuBank *get_bank(X86Pmu *pmu, unsigned table)
{
    const PmuUnitOps *unit = table >= X86_PMU_UNIT_MSRS
                             ? pmu->units[table - X86_PMU_UNIT_MSRS]->ops
                             : pmu->model->ops->counter_unit;

    return unit ? &pmu_cpu_find_unit(&pmu->vcpu, unit)->bank : &pmu->vcpu.bank;
}

/* Append an alias of the last register in @list, for RDPMC at @index. */
static void add_rdpmc_alias(GArray *list, uint32_t index)
{
    PmuRegister reg = g_array_index(list, PmuRegister, list->len - 1);
    g_autofree char *name = g_strconcat("RDPMC:", reg.name, NULL);

    reg.name = g_intern_string(name);
    reg.space = "pmc";
    reg.index = index;
    reg.flags = PMU_REG_ALIAS;
    g_array_append_val(list, reg);
}

static void add_msr_range(X86Pmu *pmu, GArray *list, unsigned table,
                          const X86PmuMsr *msr)
{
    bool is_fixed = msr->repeat == X86_PMU_EACH_FIXED;
    bool is_legacy_alias = msr->repeat == X86_PMU_EACH_LEGACY &&
                           (pmu->features & X86_PMU_CORE_EXT);
    bool is_primary = !is_legacy_alias && !(msr->flags & PMU_REG_ALIAS);

    for (unsigned i = 0; i < x86_pmu_get_msr_count(pmu, msr); i++) {
        unsigned n = msr->base + i;
        unsigned counter = n + (is_fixed ? pmu->general_count : 0);

        pmu_register_add(list, (PmuRegister) {
            .name = msr->name,
            .space = "msr",
            .index = msr->first + i * (msr->stride ?: 1),
            .fields = msr->fields,
            .flags = msr->flags |
                     (is_primary && msr->write ? PMU_REG_RESTORABLE : 0) |
                     (is_legacy_alias ? PMU_REG_ALIAS : 0),
            .bank = msr->is_counter ? get_bank(pmu, table) : NULL,
            .counters = msr->is_counter ? BIT(counter) : 0,
        }, msr->number + i);
        if (msr->rdpmc_index) {
            add_rdpmc_alias(list, msr->rdpmc_index + i);
        } else if (msr->is_counter && is_primary &&
                   table == X86_PMU_CORE_MSRS) {
            add_rdpmc_alias(list, (is_fixed ? X86_PMU_RDPMC_FIXED : 0) + n);
        }
    }
}

static void add_lvt_entry(GArray *list, const char *name, uint32_t first,
                          unsigned n)
{
    pmu_register_add(list, (PmuRegister) {
        name, "apic", first + 16 * n, lvt_fields,
        PMU_REG_RESTORABLE | PMU_REG_NONZERO_RESET | PMU_REG_EXTERNAL
    }, n);
}

void x86_pmu_list_registers(PmuCpu *vcpu, GArray *list)
{
    X86Pmu *pmu = x86_pmu_from_vcpu(vcpu);

    add_lvt_entry(list, "LVTPC", X86_PMU_LVTPC, 0);
    for (unsigned n = 0; x86_ibs_find_eilvt(pmu, X86_PMU_EILVT0 + 16 * n);
         n++) {
        add_lvt_entry(list, "EILVT#", X86_PMU_EILVT0, n);
    }
    if (x86_pmu_has_svme(pmu)) {
        pmu_register_add(list, (PmuRegister) {
            "EFER", "efer", 0, efer_fields,
            PMU_REG_RESTORABLE | PMU_REG_SPARSE | PMU_REG_EXTERNAL
        }, 0);
    }
    for (unsigned table = 0; table < X86_PMU_TABLE_COUNT; table++) {
        for (const X86PmuMsr *msr = x86_pmu_get_msr_table(pmu, table);
             msr && msr->first; msr++) {
            if (x86_pmu_has_features(pmu, msr->required_features)) {
                add_msr_range(pmu, list, table, msr);
            }
        }
    }
}

uint64_t x86_pmu_peek_register(PmuCpu *vcpu, const PmuRegister *reg)
{
    X86Pmu *pmu = x86_pmu_from_vcpu(vcpu);
    APICCommonState *apic = pmu->cpu->apic_state;
    const X86PmuMsr *msr;
    unsigned n;

    if (g_str_equal(reg->space, "efer")) {
        return pmu->svme ? MSR_EFER_SVME : 0;
    }
    if (g_str_equal(reg->space, "apic") && reg->index != X86_PMU_LVTPC) {
        return *x86_ibs_find_eilvt(pmu, reg->index);
    }
    if (g_str_equal(reg->space, "apic")) {
        return apic ? APIC_COMMON(apic)->lvt[APIC_LVT_PERFORM] : 0;
    }
    /*
     * Bypass the accessor of a core counter, because it can have side effects.
     */
    if (reg->counters &&
        x86_pmu_find_msr_table(pmu, reg->index) == X86_PMU_CORE_MSRS) {
        return reg->bank->counter[ctz32(reg->counters)].value;
    }
    msr = x86_pmu_find_msr(pmu, reg->index, &n);
    return msr->read(pmu, n);
}
