/*
 * The uncore PMU of Nehalem and Westmere
 *
 * This follows Intel's Software Developer's Manual, volume 3B, on the uncore in
 * the section on performance monitoring for Nehalem.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/model.h"
#include "pmu/common/msr.h"
#include "pmu/common/selector.h"
#include "pmu/intel/uncore/nehalem.h"
#include "pmu/intel/uncore/package.h"

#define GENERAL_COUNT 8

/* The following are the fields of MSR_UNCORE_FIXED_CTR_CTRL. */
FIELD(CLOCK, EN, 0, 1)
FIELD(CLOCK, PMI, 2, 1)

/* The following are the fields of the global control and status registers. */
FIELD(UNCORE, GENERAL, 0, GENERAL_COUNT)
FIELD(UNCORE, CLOCK, 32, 1)
FIELD(UNCORE, PMI_CORES, 48, 4)
FIELD(UNCORE, OVF_PMI, 61, 1)
FIELD(UNCORE, FREEZE, 63, 1)
FIELD(UNCORE, CHANGED, 63, 1)

#define COUNTER_MASK (R_UNCORE_GENERAL_MASK | R_UNCORE_CLOCK_MASK)

#define READS       (PMU_EV(L2_LOAD_MISS) | PMU_EV(L2_FETCH_MISS))
#define READ_MISSES (PMU_EV(LLC_LOAD_MISS) | PMU_EV(LLC_FETCH_MISS))

/* A store that misses counts as one read of its line and one write-back. */
static const PmuEventCode event_codes[] = {
    { 0x0108, READS, READ_MISSES },                 /* L3_HITS */
    { 0x0208, PMU_EV(L2_STORE_MISS), PMU_EV(LLC_STORE_MISS) },
    { 0x0308, PMU_EVS_L2_MISS, PMU_EVS_LLC_MISS },
    { 0x0109, READ_MISSES },                        /* L3_MISS */
    { 0x0209, PMU_EV(LLC_STORE_MISS) },
    { 0x0309, PMU_EVS_LLC_MISS },
    { 0x0f0a, PMU_EVS_LLC_MISS },                   /* L3_LINES_IN */
    { 0x1020, PMU_EVS_LLC_MISS },                   /* QHL_REQUESTS.LOCAL_* */
    { 0x2020, PMU_EV(LLC_STORE_MISS) },
    { 0x072c, PMU_EVS_LLC_MISS },                   /* QMC_NORMAL_READS */
    { 0x0f2c, PMU_EVS_LLC_MISS },
    { 0x072f, PMU_EV(LLC_STORE_MISS) },             /* QMC_WRITES.FULL */
    { 0x0f2f, PMU_EV(LLC_STORE_MISS) },
    { }
};

static const PmuEventCode *get_event_table(unsigned n)
{
    return event_codes;
}

static uint64_t get_global_bit(unsigned n)
{
    return n == UNCORE_CLOCK ? R_UNCORE_CLOCK_MASK : BIT_ULL(n - 1);
}

static bool is_enabled(const X86Package *package, unsigned n)
{
    return (package->control & get_global_bit(n)) &&
           (package->selector[n] & (n == UNCORE_CLOCK ? R_CLOCK_EN_MASK
                                                      : R_EVTSEL_EN_MASK));
}

static bool is_pmi_enabled(const X86Package *package, unsigned n)
{
    return package->selector[n] & (n == UNCORE_CLOCK ? R_CLOCK_PMI_MASK
                                                     : R_EVTSEL_INT_MASK);
}

static uint64_t get_status_flags(unsigned n, bool raises_pmi)
{
    return get_global_bit(n) | R_UNCORE_CHANGED_MASK |
           (raises_pmi ? R_UNCORE_OVF_PMI_MASK : 0);
}

static const PmuField clock_fields[] = {
    PMU_FIELD(CLOCK, EN), PMU_FIELD(CLOCK, PMI), { }
};

static const PmuField control_fields[] = {
    PMU_FIELD(UNCORE, GENERAL), PMU_FIELD(UNCORE, CLOCK),
    PMU_FIELD(UNCORE, PMI_CORES), PMU_FIELD(UNCORE, FREEZE), { }
};

static const PmuField status_fields[] = {
    PMU_FIELD(UNCORE, GENERAL), PMU_FIELD(UNCORE, CLOCK),
    PMU_FIELD(UNCORE, OVF_PMI), PMU_FIELD(UNCORE, CHANGED), { }
};

static const X86PmuMsr msrs[] = {
    { 0x391, "MSR_UNCORE_PERF_GLOBAL_CTRL", .fields = control_fields,
      UNCORE_ACCESS(control) },
    { 0x392, "MSR_UNCORE_PERF_GLOBAL_STATUS", .fields = status_fields,
      .shared = true, .read = x86_uncore_read_status },
    { 0x393, "MSR_UNCORE_PERF_GLOBAL_OVF_CTRL", .flags = PMU_REG_ALIAS,
      .shared = true,
      .read = x86_pmu_read_zero, .write = x86_uncore_clear_status },
    { 0x394, "MSR_UNCORE_FIXED_CTR0", UNCORE_COUNTERS },
    { 0x395, "MSR_UNCORE_FIXED_CTR_CTRL", .fields = clock_fields,
      UNCORE_ACCESS(selector) },
    { 0x3b0, "MSR_UNCORE_PMC#", .count = GENERAL_COUNT, .base = 1,
      UNCORE_COUNTERS },
    { 0x3c0, "MSR_UNCORE_PERFEVTSEL#", .count = GENERAL_COUNT, .base = 1,
      UNCORE_SELECTORS },
    { }
};

static const X86UncoreLayout layout = {
    .counter_count = 1 + GENERAL_COUNT,
    .width = 48,
    .clock_control_mask = R_CLOCK_EN_MASK | R_CLOCK_PMI_MASK,
    .selector_mask = UINT32_MAX & ~(R_EVTSEL_USR_MASK | R_EVTSEL_PC_MASK |
                                    R_EVTSEL_ANY_MASK),
    .control_mask = COUNTER_MASK | R_UNCORE_PMI_CORES_MASK |
                    R_UNCORE_FREEZE_MASK,
    .status_mask = COUNTER_MASK | R_UNCORE_OVF_PMI_MASK | R_UNCORE_CHANGED_MASK,
    .pmi_cores_shift = R_UNCORE_PMI_CORES_SHIFT,
    .freeze_mask = R_UNCORE_FREEZE_MASK,
    .enable_mask = COUNTER_MASK,
    .is_enabled = is_enabled,
    .is_pmi_enabled = is_pmi_enabled,
    .get_status_flags = get_status_flags,
    .get_event_table = get_event_table,
};

static void init_unit(PmuUnit *unit, PmuCpu *first)
{
    x86_uncore_init(unit, first, &layout);
}

static const PmuUnitOps unit_ops = UNCORE_OPS(init_unit);

const X86PmuUnitType x86_nehalem_uncore_unit = { &unit_ops, msrs };
