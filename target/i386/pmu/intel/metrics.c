/*
 * Intel's PERF_METRICS: the top-down breakdown of the slots in fixed counter 3
 *
 * This follows Intel's Software Developer's Manual, volume 3B, under
 * "Performance Metrics".  Each byte of the register is a fraction of all slots,
 * in units of 1/255.  The fractions are computed from the counters of a unit
 * that the guest cannot access.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/host-utils.h"
#include "migration/vmstate.h"
#include "pmu/common/counters.h"
#include "pmu/common/features.h"
#include "pmu/common/model.h"
#include "pmu/common/msr.h"
#include "pmu/common/state.h"
#include "pmu/intel/metrics.h"
#include "pmu/intel/registers.h"
#include "hw/pmu/core/vmstate.h"

#define MSR_PERF_METRICS 0x329
#define RDPMC_METRICS    BIT(29)

#define FRACTION_SCALE 255

/*
 * These values index the unit's counters.  The first four are the level 1
 * metrics, whose sum is the total number of slots.
 */
enum { RETIRING, BAD_SPECULATION, FRONT_END, BACK_END, HEAVY, TOTAL_COUNT };

static const PmuEventConfig total_configs[TOTAL_COUNT] = {
    [RETIRING] = { PMU_EVS_BUSY },
    [BAD_SPECULATION] = { PMU_EV(RECOVERY) },
    [FRONT_END] = { PMU_FETCH_STALL },
    [BACK_END] = { PMU_EV(BACKEND_STALL) },
    [HEAVY] = { PMU_EV(STRING_CYCLE) },
};

static PmuUnit *get_unit(X86Pmu *pmu)
{
    return pmu_cpu_find_unit(&pmu->vcpu, x86_metrics_unit.ops);
}

static unsigned get_slots_index(X86Pmu *pmu)
{
    return pmu->general_count + X86_PMU_FIXED_SLOTS;
}

static uint64_t sum_slots(const PmuCounter *total)
{
    return total[RETIRING].value + total[BAD_SPECULATION].value +
           total[FRONT_END].value + total[BACK_END].value;
}

static uint64_t scale_fraction(uint64_t slots, uint64_t slot_sum)
{
    return slot_sum ? MIN((slots * FRACTION_SCALE + slot_sum / 2) / slot_sum,
                          FRACTION_SCALE)
                    : 0;
}

static uint64_t get_metrics_mask(X86Pmu *pmu)
{
    return MAKE_64BIT_MASK(0, 8 * pmu->model->metric_count);
}

/*
 * Rounding the running sum makes the level 1 fractions add up to 255.  At level
 * 2, each stall belongs entirely to the first subcategory of its parent: branch
 * mispredictions, fetch latency or memory bound.
 */
static uint64_t read_metrics(X86Pmu *pmu, unsigned unused)
{
    const PmuCounter *total = get_unit(pmu)->bank.counter;
    uint64_t slot_sum = sum_slots(total), sum = 0, level1 = 0, level2;

    for (unsigned n = RETIRING; n <= BACK_END; n++) {
        level1 |= (scale_fraction(sum + total[n].value, slot_sum) -
                   scale_fraction(sum, slot_sum)) << 8 * n;
        sum += total[n].value;
    }
    level2 = deposit64(level1, 0, 8,
                       scale_fraction(total[HEAVY].value, slot_sum));
    return (level2 << 32 | level1) & get_metrics_mask(pmu);
}

static void write_metrics(X86Pmu *pmu, unsigned unused, uint64_t value)
{
    PmuCounter *total = get_unit(pmu)->bank.counter;
    uint64_t slots = x86_pmu_get_counter(pmu, get_slots_index(pmu))->value;

    /*
     * At each task switch, Linux writes back the value that it read.  Keep the
     * exact totals in that case, instead of the rounded ones.
     */
    if (slots == sum_slots(total) && value == read_metrics(pmu, 0)) {
        return;
    }
    for (unsigned n = 0; n < TOTAL_COUNT; n++) {
        pmu_counter_write(&total[n], slots * extract64(value, 8 * (int)n, 8) /
                                     FRACTION_SCALE);
    }
}

static const PmuField metrics_fields[] = {
    { "RETIRING", 0, 8 }, { "BAD_SPECULATION", 8, 8 },
    { "FRONTEND_BOUND", 16, 8 }, { "BACKEND_BOUND", 24, 8 },
    { "HEAVY_OPERATIONS", 32, 8 }, { "BRANCH_MISPREDICTS", 40, 8 },
    { "FETCH_LATENCY", 48, 8 }, { "MEMORY_BOUND", 56, 8 }, { }
};

static const X86PmuMsr msrs[] = {
    { MSR_PERF_METRICS, "PERF_METRICS", .fields = metrics_fields,
      .rdpmc_index = RDPMC_METRICS, .read = read_metrics,
      .write = write_metrics, .get_write_mask = get_metrics_mask },
    { }
};

static PmuEventConfig get_event_config(PmuUnit *unit, PmuCpu *member,
                                       unsigned n)
{
    X86Pmu *pmu = x86_pmu_from_vcpu(member);
    PmuEventConfig slots = pmu->model->ops->get_event_config(pmu,
                                                             get_slots_index(
                                                                 pmu));

    if (!FIELD_EX64(pmu->state.global_ctrl, GLOBAL, METRICS)) {
        return (PmuEventConfig) { 0 };
    }
    return (PmuEventConfig) { total_configs[n].events, total_configs[n].minus,
                              slots.levels, slots.slots };
}

static void init_unit(PmuUnit *unit, PmuCpu *first)
{
    pmu_bank_init(&unit->bank, TOTAL_COUNT, pmu_make_wrapping_format(48));
}

static int restore_unit(void *opaque, int version_id)
{
    pmu_unit_post_load(opaque);
    return 0;
}

static const VMStateDescription vmstate_metrics = {
    .name = "vpmu-intel-metrics",
    .version_id = 1,
    .minimum_version_id = 1,
    .post_load = restore_unit,
    .fields = (const VMStateField[]) {
        VMSTATE_PMU_BANK(bank, PmuUnit),
        VMSTATE_END_OF_LIST()
    },
};

static const PmuUnitOps unit_ops = {
    .scope = PMU_SCOPE_THREAD,
    .size = sizeof(PmuUnit),
    .vmsd = &vmstate_metrics,
    .init = init_unit,
    .get_event_config = get_event_config,
};

/* The unit's configuration derives from the core's registers. */
static PmuEventSet update_unit(X86Pmu *pmu, PmuUnit *unit)
{
    pmu_unit_update_local(unit);
    return 0;
}

const X86PmuUnitType x86_metrics_unit = {
    .ops = &unit_ops,
    .msrs = msrs,
    .required_features = X86_PMU_V5,
    .update = update_unit,
};
