/*
 * x86 PMUs: lookup in a model's MSR tables
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/features.h"
#include "pmu/common/model.h"
#include "pmu/common/msr.h"
#include "pmu/common/state.h"

unsigned x86_pmu_get_msr_count(X86Pmu *pmu, const X86PmuMsr *msr)
{
    switch (msr->repeat) {
    case X86_PMU_REPEAT_COUNT:
        return msr->count ?: 1;
    case X86_PMU_EACH_LEGACY:
        return MIN(X86_PMU_LEGACY_COUNTERS, pmu->general_count);
    case X86_PMU_EACH_LBR:
        return pmu->model->lbr.depth;
    case X86_PMU_EACH_GENERAL:
        return pmu->general_count;
    case X86_PMU_EACH_FIXED:
        return pmu->fixed_count;
    case X86_PMU_EACH_OFFCORE:
        return !!pmu->model->offcore.codes[0] + !!pmu->model->offcore.codes[1];
    }
    g_assert_not_reached();
}

const X86PmuMsr *x86_pmu_get_msr_table(X86Pmu *pmu, unsigned table)
{
    const X86PmuUnitType *unit;

    if (table == X86_PMU_CORE_MSRS) {
        return pmu->model->ops->msrs;
    }
    if (table == X86_PMU_LBR_MSRS) {
        return pmu->has_lbr ? pmu->model->lbr.ops->msrs : NULL;
    }
    if (table == X86_PMU_PRECISE_MSRS) {
        return pmu->features & X86_PMU_PRECISE ? pmu->model->ops->precise_msrs
                                               : NULL;
    }
    unit = pmu->units[table - X86_PMU_UNIT_MSRS];
    return unit ? unit->msrs : NULL;
}

static const X86PmuMsr *find_msr_in_table(X86Pmu *pmu, unsigned table,
                                          uint32_t index, unsigned *n)
{
    for (const X86PmuMsr *msr = x86_pmu_get_msr_table(pmu, table);
         msr && msr->first; msr++) {
        uint32_t offset = index - msr->first;
        unsigned stride = msr->stride ?: 1;

        if (offset < x86_pmu_get_msr_count(pmu, msr) * stride &&
            offset % stride == 0 &&
            x86_pmu_has_features(pmu, msr->required_features)) {
            *n = msr->base + offset / stride;
            return msr;
        }
    }
    return NULL;
}

const X86PmuMsr *x86_pmu_find_msr(X86Pmu *pmu, uint32_t index, unsigned *n)
{
    const X86PmuMsr *msr = NULL;

    for (unsigned table = 0; table < X86_PMU_TABLE_COUNT && !msr; table++) {
        msr = find_msr_in_table(pmu, table, index, n);
    }
    return msr;
}

bool x86_pmu_is_known_msr(uint32_t index)
{
    switch (index) {
    case 0x40 ... 0x47:             /* legacy LBR addresses */
    case 0x60 ... 0x67:
    case 0xc1 ... 0xc8:             /* general counters */
    case 0x186 ... 0x18f:           /* event selectors */
    case 0x1a6 ... 0x1a7:           /* offcore response */
    case 0x1c8 ... 0x1c9:           /* LBR_SELECT, LBR_TOS and others */
    case 0x1da ... 0x1de:
    case 0x300 ... 0x3f0:           /* fixed, global, uncore, CCCRs, ESCRs */
    case 0x4c1 ... 0x4c8:           /* full-width counters */
    case 0x680 ... 0x6df:           /* LBR addresses */
    case 0x700 ... 0x7ff:           /* uncore */
    case 0xdc0 ... 0xddf:           /* LBR_INFO and architectural LBR */
    case 0x1200 ... 0x16ff:
    case 0xc0000300 ... 0xc0000303: /* PerfMonV2 */
    case 0xc0010000 ... 0xc0010007: /* legacy selectors and counters */
    case 0xc0010200 ... 0xc001025f: /* core extension, L3 and data fabric */
    case 0xc0010300 ... 0xc001031f: /* LbrExtV2 */
    case 0xc0011030 ... 0xc001103d: /* IBS */
        return true;
    default:
        return false;
    }
}

unsigned x86_pmu_find_msr_table(X86Pmu *pmu, uint32_t index)
{
    unsigned table = 0, n;

    while (table < X86_PMU_TABLE_COUNT &&
           !find_msr_in_table(pmu, table, index, &n)) {
        table++;
    }
    return table;
}

uint64_t x86_pmu_read_zero(X86Pmu *pmu, unsigned n)
{
    return 0;
}
