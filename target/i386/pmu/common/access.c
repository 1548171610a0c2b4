/*
 * x86 PMUs: RDMSR, WRMSR and RDPMC, for every accelerator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/log.h"
#include "qemu/main-loop.h"
#include "hw/core/registerfields.h"
#include "pmu/common/access.h"
#include "pmu/common/counters.h"
#include "pmu/common/model.h"
#include "pmu/common/msr.h"
#include "pmu/common/state.h"
#include "pmu/trace.h"
#include "hw/pmu/core/observer.h"

FIELD(RDPMC, INDEX, 0, 30)
FIELD(RDPMC, FIXED, 30, 1)
FIELD(RDPMC, FAST, 31, 1)

static BQLLockAuto *lock_if_shared(const X86PmuMsr *msr)
{
    return msr && msr->shared ? bql_auto_lock(__FILE__, __LINE__) : NULL;
}

X86PmuAccessResult x86_pmu_rdmsr(X86Pmu *pmu, uint32_t index, uint64_t *value)
{
    unsigned n;
    const X86PmuMsr *msr = x86_pmu_find_msr(pmu, index, &n);
    g_autoptr(BQLLockAuto) lock G_GNUC_UNUSED = lock_if_shared(msr);

    if (!msr) {
        return X86_PMU_ACCESS_UNHANDLED;
    }
    pmu_cpu_sync(&pmu->vcpu);
    *value = msr->read(pmu, n);
    if (msr->after_read) {
        msr->after_read(pmu);
    }
    trace_x86_pmu_rdmsr(CPU(pmu->cpu)->cpu_index, index, *value);
    pmu_cpu_notify_access(&pmu->vcpu, PMU_READ, "msr", index, *value);
    return X86_PMU_ACCESS_OK;
}

static void report_faulting_write(X86Pmu *pmu, uint32_t index, uint64_t value,
                                  PmuRule rule, const char *reason)
{
    qemu_log_mask(LOG_GUEST_ERROR, "vpmu: writing 0x%" PRIx64
                  " to MSR 0x%x faults: %s\n", value, index, reason);
    x86_pmu_report_violation(pmu, rule, index, value);
    pmu_cpu_notify_access(&pmu->vcpu, PMU_FAULTING_WRITE, "msr", index, value);
}

X86PmuAccessResult x86_pmu_wrmsr(X86Pmu *pmu, uint32_t index, uint64_t value)
{
    unsigned n;
    const X86PmuMsr *msr = x86_pmu_find_msr(pmu, index, &n);
    g_autoptr(BQLLockAuto) lock G_GNUC_UNUSED = lock_if_shared(msr);

    if (!msr && !x86_pmu_is_known_msr(index)) {
        return X86_PMU_ACCESS_UNHANDLED;
    }
    trace_x86_pmu_wrmsr(CPU(pmu->cpu)->cpu_index, index, value);
    if (!msr) {
        report_faulting_write(pmu, index, value, PMU_RULE_NO_REGISTER,
                              "this PMU has no such register");
        return X86_PMU_ACCESS_FAULT;
    }
    if (!msr->write ||
        (msr->get_write_mask && (value & ~msr->get_write_mask(pmu)))) {
        report_faulting_write(pmu, index, value, PMU_RULE_RESERVED_BITS,
                              msr->write ? "reserved bits are set"
                                         : "it is read-only");
        return X86_PMU_ACCESS_FAULT;
    }

    pmu_cpu_begin(&pmu->vcpu);
    pmu_cpu_notify_access(&pmu->vcpu, PMU_WRITE, "msr", index, value);
    msr->write(pmu, n, value);
    x86_pmu_reprogram_counters(pmu);
    pmu_cpu_commit(&pmu->vcpu);
    return X86_PMU_ACCESS_OK;
}

/*
 * Return the row of a unit's MSR that RDPMC reads at @index, and set @n to the
 * argument for its accessors.  Return NULL if there is none.
 */
static const X86PmuMsr *find_msr_by_rdpmc_index(X86Pmu *pmu, uint32_t index,
                                                unsigned *n)
{
    for (unsigned table = X86_PMU_UNIT_MSRS; table < X86_PMU_TABLE_COUNT;
         table++) {
        for (const X86PmuMsr *msr = x86_pmu_get_msr_table(pmu, table);
             msr && msr->first; msr++) {
            if (msr->rdpmc_index &&
                x86_pmu_has_features(pmu, msr->required_features) &&
                index - msr->rdpmc_index < x86_pmu_get_msr_count(pmu, msr)) {
                *n = msr->base + index - msr->rdpmc_index;
                return msr;
            }
        }
    }
    return NULL;
}

bool x86_pmu_rdpmc(X86Pmu *pmu, uint32_t index, uint64_t *value)
{
    bool is_fixed = FIELD_EX32(index, RDPMC, FIXED);
    unsigned n = FIELD_EX32(index, RDPMC, INDEX);
    const X86PmuMsr *msr = find_msr_by_rdpmc_index(pmu, index, &n);
    g_autoptr(BQLLockAuto) lock G_GNUC_UNUSED = NULL;

    if (pmu->model->ops->rdpmc) {
        return pmu->model->ops->rdpmc(pmu, index, value);
    }
    if (!msr && (FIELD_EX32(index, RDPMC, FAST) ||
                 n >= (is_fixed ? pmu->fixed_count : pmu->general_count))) {
        return false;
    }
    pmu_cpu_sync(&pmu->vcpu);
    lock = lock_if_shared(msr);
    *value = msr ? msr->read(pmu, n)
                 : x86_pmu_read_counter(pmu,
                                        is_fixed ? pmu->general_count + n : n);
    trace_x86_pmu_rdpmc(CPU(pmu->cpu)->cpu_index, index, *value);
    pmu_cpu_notify_access(&pmu->vcpu, PMU_READ, "pmc", index, *value);
    return true;
}
