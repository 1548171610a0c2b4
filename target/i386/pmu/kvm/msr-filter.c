/*
 * x86 PMUs under KVM: interception of the PMU's MSRs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include <linux/kvm.h>
#include "qapi/error.h"
#include "system/kvm.h"
#include "kvm/kvm_i386.h"
#include "pmu/common/access.h"
#include "pmu/common/msr.h"
#include "pmu/common/selector.h"
#include "pmu/common/state.h"
#include "pmu/hooks.h"
#include "pmu/kvm/msr-filter.h"

/*
 * Every MSR of a PMU is in one of these ranges.  A clear bit in a range's
 * bitmap makes an access to that MSR exit to QEMU.
 */
#define RANGE_SIZE 0x1000

static const uint32_t range_bases[] = { 0, 0xc0000000, 0xc0010000 };
static uint8_t bitmaps[ARRAY_SIZE(range_bases)][RANGE_SIZE / 8];
static bool has_msr_filter;

static bool is_selector_msr(X86Pmu *pmu, uint32_t index)
{
    unsigned n;
    const X86PmuMsr *msr = x86_pmu_find_msr(pmu, index, &n);

    return msr && msr->read == x86_pmu_read_selector;
}

static bool is_msr_intercepted(X86Pmu *pmu, uint32_t index)
{
    unsigned table = x86_pmu_find_msr_table(pmu, index);

    if (table != X86_PMU_CORE_MSRS) {
        return table != X86_PMU_TABLE_COUNT;
    }
    /*
     * KVM does not report an event that its filter denies, so QEMU intercepts
     * the selectors to report it.
     */
    return pmu->kvm_mode != X86_PMU_KVM_NATIVE ||
           (pmu->has_event_filter && is_selector_msr(pmu, index));
}

bool x86_kvm_install_msr_filter(X86Pmu *pmu, Error **errp)
{
    int ret;

    memset(bitmaps, 0xff, sizeof(bitmaps));
    for (size_t i = 0; i < ARRAY_SIZE(range_bases); i++) {
        for (unsigned n = 0; n < RANGE_SIZE; n++) {
            if (is_msr_intercepted(pmu, range_bases[i] + n)) {
                bitmaps[i][n / 8] &= ~BIT(n % 8);
                has_msr_filter = true;
            }
        }
    }

    ret = has_msr_filter ? kvm_install_msr_filters(kvm_state) : 0;
    if (ret < 0) {
        error_setg_errno(errp, -ret, "KVM cannot pass MSRs on to QEMU, which "
                         "needs Linux 5.10 or later");
    }
    return ret >= 0;
}

void x86_pmu_kvm_msr_ranges(struct kvm_msr_filter_range *ranges, int used)
{
    for (size_t i = 0; has_msr_filter && i < ARRAY_SIZE(range_bases); i++) {
        assert(used < KVM_MSR_FILTER_MAX_RANGES);
        ranges[used++] = (struct kvm_msr_filter_range) {
            .flags = KVM_MSR_FILTER_READ | KVM_MSR_FILTER_WRITE,
            .nmsrs = RANGE_SIZE,
            .base = range_bases[i],
            .bitmap = bitmaps[i],
        };
    }
}

bool x86_pmu_kvm_msr_exit(X86CPU *cpu, struct kvm_run *run)
{
    X86Pmu *pmu = cpu->vpmu_state;
    uint64_t value = run->msr.data;
    X86PmuAccessResult result = run->exit_reason == KVM_EXIT_X86_RDMSR
                                ? x86_pmu_rdmsr(pmu, run->msr.index, &value)
                                : x86_pmu_wrmsr(pmu, run->msr.index, value);

    run->msr.data = value;
    run->msr.error = result == X86_PMU_ACCESS_FAULT;
    return result != X86_PMU_ACCESS_UNHANDLED;
}
