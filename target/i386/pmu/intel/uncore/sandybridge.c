/*
 * The uncore PMU of Sandy Bridge and Ivy Bridge client CPUs
 *
 * The bank holds the clock counter, the arbiter's two counters, and two
 * counters for each C-box.
 *
 * This follows Intel's Software Developer's Manual, volume 3B, on the uncore in
 * the section on performance monitoring for Sandy Bridge.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/model.h"
#include "pmu/common/msr.h"
#include "pmu/common/selector.h"
#include "pmu/common/state.h"
#include "pmu/intel/uncore/package.h"
#include "pmu/intel/uncore/sandybridge.h"

#define FIRST_ARB  1
#define FIRST_CBOX 3
#define CBOX_COUNT 4

FIELD(CONTROL, PMI_CORES, 0, 4)
FIELD(CONTROL, EN, 29, 1)
FIELD(CONTROL, WAKE, 30, 1)
FIELD(CONTROL, FREEZE, 31, 1)

FIELD(STATUS, CLOCK, 0, 1)
FIELD(STATUS, ARB, 1, 1)
FIELD(STATUS, CBOX, 3, 1)

static const PmuEventCode arb_events[] = {
    { 0x0181, PMU_EVS_LLC_MISS },                   /* TRK_REQUESTS */
    { 0x2081, PMU_EV(LLC_STORE_MISS) },
    { }
};

/*
 * UNC_CBO_CACHE_LOOKUP selects a request type, and a line state: any, invalid
 * or valid.
 */
static const PmuEventCode cbox_events[] = {
    { 0x8f34, PMU_EVS_L2_MISS },
    { 0x8834, PMU_EVS_LLC_MISS },
    { 0x8734, PMU_EVS_L2_MISS, PMU_EVS_LLC_MISS },
    { 0x1f34, PMU_EV(L2_LOAD_MISS) | PMU_EV(L2_FETCH_MISS) },
    { 0x1834, PMU_EV(LLC_LOAD_MISS) | PMU_EV(LLC_FETCH_MISS) },
    { 0x2f34, PMU_EV(L2_STORE_MISS) },
    { 0x2834, PMU_EV(LLC_STORE_MISS) },
    { }
};

static const PmuEventCode *get_event_table(unsigned n)
{
    return n < FIRST_CBOX ? arb_events : cbox_events;
}

/*
 * Each core uses one C-box.  Hardware selects the C-box by a hash of the
 * address, which gives the same sum over all C-boxes.
 */
static bool is_core_counted(unsigned n, unsigned core)
{
    return n < FIRST_CBOX || (n - FIRST_CBOX) / 2 == core % CBOX_COUNT;
}

static bool is_enabled(const X86Package *package, unsigned n)
{
    return FIELD_EX64(package->control, CONTROL, EN) &&
           FIELD_EX64(package->selector[n], EVTSEL, EN);
}

static bool is_pmi_enabled(const X86Package *package, unsigned n)
{
    return FIELD_EX64(package->selector[n], EVTSEL, INT);
}

static uint64_t get_status_flags(unsigned n, bool raises_pmi)
{
    if (n == UNCORE_CLOCK) {
        return R_STATUS_CLOCK_MASK;
    }
    return n < FIRST_CBOX ? R_STATUS_ARB_MASK : R_STATUS_CBOX_MASK;
}

/* The number of C-boxes in MSR_UNC_CBO_CONFIG includes that of the graphics. */
static uint64_t read_cbox_config(X86Pmu *pmu, unsigned n)
{
    return CBOX_COUNT + 1;
}

#define CBOX_SELECTORS(n)                                                   \
    { 0x700 + 0x10 * (n), "MSR_UNC_CBO_" #n "_PERFEVTSEL#", .count = 2,     \
      .base = FIRST_CBOX + 2 * (n), UNCORE_SELECTORS }
#define CBOX_COUNTERS(n)                                                    \
    { 0x706 + 0x10 * (n), "MSR_UNC_CBO_" #n "_PERFCTR#", .count = 2,        \
      .base = FIRST_CBOX + 2 * (n), UNCORE_COUNTERS }

static const PmuField control_fields[] = {
    PMU_FIELD(CONTROL, PMI_CORES), PMU_FIELD(CONTROL, EN),
    PMU_FIELD(CONTROL, WAKE), PMU_FIELD(CONTROL, FREEZE), { }
};

static const PmuField status_fields[] = {
    PMU_FIELD(STATUS, CLOCK), PMU_FIELD(STATUS, ARB), PMU_FIELD(STATUS, CBOX),
    { }
};

static const X86PmuMsr msrs[] = {
    { 0x391, "MSR_UNC_PERF_GLOBAL_CTRL", .fields = control_fields,
      UNCORE_ACCESS(control) },
    { 0x392, "MSR_UNC_PERF_GLOBAL_STATUS", .fields = status_fields,
      .shared = true,
      .read = x86_uncore_read_status, .write = x86_uncore_clear_status },
    { 0x394, "MSR_UNC_PERF_FIXED_CTRL", UNCORE_SELECTORS },
    { 0x395, "MSR_UNC_PERF_FIXED_CTR", UNCORE_COUNTERS },
    { 0x396, "MSR_UNC_CBO_CONFIG", .read = read_cbox_config },
    { 0x3b0, "MSR_UNC_ARB_PERFCTR#", .count = 2, .base = FIRST_ARB,
      UNCORE_COUNTERS },
    { 0x3b2, "MSR_UNC_ARB_PERFEVTSEL#", .count = 2, .base = FIRST_ARB,
      UNCORE_SELECTORS },
    CBOX_SELECTORS(0), CBOX_COUNTERS(0), CBOX_SELECTORS(1), CBOX_COUNTERS(1),
    CBOX_SELECTORS(2), CBOX_COUNTERS(2), CBOX_SELECTORS(3), CBOX_COUNTERS(3),
    { }
};

static const X86UncoreLayout layout = {
    .counter_count = FIRST_CBOX + 2 * CBOX_COUNT,
    .width = 44,
    .clock_control_mask = R_EVTSEL_EN_MASK | R_EVTSEL_INT_MASK,
    .selector_mask = 0x1fd4ffff,
    .control_mask = R_CONTROL_PMI_CORES_MASK | R_CONTROL_EN_MASK |
                    R_CONTROL_WAKE_MASK | R_CONTROL_FREEZE_MASK,
    .status_mask = R_STATUS_CLOCK_MASK | R_STATUS_ARB_MASK | R_STATUS_CBOX_MASK,
    .pmi_cores_shift = R_CONTROL_PMI_CORES_SHIFT,
    .freeze_mask = R_CONTROL_FREEZE_MASK,
    .enable_mask = R_CONTROL_EN_MASK,
    .is_enabled = is_enabled,
    .is_pmi_enabled = is_pmi_enabled,
    .get_status_flags = get_status_flags,
    .get_event_table = get_event_table,
    .is_core_counted = is_core_counted,
};

static void init_unit(PmuUnit *unit, PmuCpu *first)
{
    x86_uncore_init(unit, first, &layout);
}

static const PmuUnitOps unit_ops = UNCORE_OPS(init_unit);

const X86PmuUnitType x86_sandybridge_uncore_unit = { &unit_ops, msrs };
