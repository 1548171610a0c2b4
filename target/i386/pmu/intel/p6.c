/*
 * The PMU of the P6 family: Pentium Pro to Pentium III, and Pentium M
 *
 * This follows Intel's Software Developer's Manual, volume 3B, under
 * "Performance Monitoring (P6 Family Processor)".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/counters.h"
#include "pmu/common/debugctl.h"
#include "pmu/common/features.h"
#include "pmu/common/model.h"
#include "pmu/common/msr.h"
#include "pmu/common/selector.h"
#include "pmu/common/state.h"
#include "pmu/intel/p6.h"
#include "pmu/intel/registers.h"

static uint64_t get_selector_mask(X86Pmu *pmu)
{
    return UINT32_MAX & ~R_EVTSEL_ANY_MASK;
}

/*
 * EVNTSEL0.EN starts both counters.  EVNTSEL1.EN is reserved, but drivers set
 * it, so it is stored and has no effect.
 */
static PmuEventConfig get_event_config(X86Pmu *pmu, unsigned n)
{
    return FIELD_EX64(pmu->state.selector[0], EVTSEL, EN)
               ? pmu->decoded_selector[n]
               : (PmuEventConfig) { 0 };
}

static bool has_enable_bit(X86Pmu *pmu, unsigned n)
{
    return FIELD_EX64(pmu->state.selector[n], EVTSEL, EN);
}

static PmuCounterStatus get_counter_status(X86Pmu *pmu, unsigned n)
{
    PmuCounterStatus status = x86_pmu_get_selector_status(pmu, n);

    /*
     * A driver that relies on EVNTSEL1.EN violates PMU_RULE_P6_ENABLE, which is
     * reported separately.
     */
    pmu_set_stop_reason(&status, !has_enable_bit(pmu, 0),
                        has_enable_bit(pmu, n) ? PMU_RULE_NONE
                                               : PMU_RULE_NOT_ENABLED,
                        "EVNTSEL0 lacks EN, which is for both counters");
    return status;
}

/* Report a driver that expects EVNTSEL1.EN to have started counter 1. */
static void check_counter_read(X86Pmu *pmu, unsigned n)
{
    if (n == 1 && has_enable_bit(pmu, 1) && !has_enable_bit(pmu, 0) &&
        pmu->decoded_selector[1].events) {
        x86_pmu_report_violation(pmu, PMU_RULE_P6_ENABLE, MSR_P6_EVNTSEL0 + 1,
                                 pmu->state.selector[1]);
    }
}

static void write_selector(X86Pmu *pmu, unsigned n, uint64_t value)
{
    /* Report a driver that clears EVNTSEL1.EN to stop counter 1. */
    if (n == 1 && has_enable_bit(pmu, 0) && has_enable_bit(pmu, 1) &&
        pmu->decoded_selector[1].events &&
        (value ^ pmu->state.selector[1]) == R_EVTSEL_EN_MASK) {
        x86_pmu_report_violation(pmu, PMU_RULE_P6_ENABLE, MSR_P6_EVNTSEL0 + 1,
                                 value);
    }
    x86_pmu_write_selector(pmu, n, value);
}

static const X86PmuMsr p6_msrs[] = {
    { MSR_P6_PERFCTR0, "PERFCTR#", X86_PMU_EACH_GENERAL, .is_counter = true,
      .read = x86_pmu_read_counter, .write = x86_pmu_write_counter_32 },
    { MSR_P6_EVNTSEL0, "EVNTSEL#", X86_PMU_EACH_GENERAL,
      .fields = x86_intel_selector_fields,
      .read = x86_pmu_read_selector, .write = write_selector,
      .get_write_mask = get_selector_mask },
    X86_PMU_DEBUGCTL("DEBUGCTLMSR", X86_PMU_EMULATION),
    { }
};

const X86PmuOps x86_pmu_p6_ops = {
    .msrs = p6_msrs,
    .masks_lvtpc = true,
    .get_selector_mask = get_selector_mask,
    .get_event_config = get_event_config,
    .get_counter_status = get_counter_status,
    .handle_overflow = x86_pmu_is_pmi_enabled,
    .check_counter_read = check_counter_read,
};
