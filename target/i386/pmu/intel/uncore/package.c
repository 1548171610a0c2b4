/*
 * Intel's uncore PMUs: the counters, clock and interrupt of one package
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/timer.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/check/unmodelled.h"
#include "hw/pmu/core/interrupt.h"
#include "hw/pmu/core/vmstate.h"
#include "hw/pmu/ticks.h"
#include "migration/vmstate.h"
#include "pmu/common/counters.h"
#include "pmu/common/debugctl.h"
#include "pmu/common/model.h"
#include "pmu/common/selector.h"
#include "pmu/common/state.h"
#include "pmu/intel/uncore/package.h"

#define CLOCK_WIDTH   48
#define MAX_PMI_CORES 4

static X86Package *get_package(PmuUnit *unit)
{
    return container_of(unit, X86Package, unit);
}

/* The uncore is always the first unit of its model. */
static PmuUnit *get_unit(X86Pmu *pmu)
{
    return pmu_cpu_find_unit(&pmu->vcpu, pmu->units[0]->ops);
}

static uint64_t get_current_tick(X86Package *package)
{
    return pmu_ns_to_ticks(qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL), package->hz);
}

/*
 * Update the clock counter of @unit to the current time, and return its
 * package.  Call this before each access that involves a counter.
 */
static X86Package *sync_clock_counter(PmuUnit *unit)
{
    X86Package *package = get_package(unit);
    uint64_t start = package->last_tick;

    package->last_tick = get_current_tick(package);
    if (package->layout->is_enabled(package, UNCORE_CLOCK)) {
        pmu_unit_add_count(unit, UNCORE_CLOCK, package->last_tick - start);
    }
    return package;
}

static void arm_timer(X86Package *package)
{
    if (package->layout->is_enabled(package, UNCORE_CLOCK)) {
        pmu_arm_overflow_timer(
            package->timer, package->last_tick,
            pmu_counter_get_headroom(&package->unit.bank.counter[UNCORE_CLOCK]),
            package->hz);
    }
}

static void commit_changes(X86Package *package, uint32_t counters)
{
    arm_timer(package);
    pmu_unit_update(&package->unit, counters);
}

static void handle_timer(void *opaque)
{
    commit_changes(sync_clock_counter(opaque), 0);
}

static uint64_t drop_reserved_bits(X86Pmu *pmu, const char *name, int n,
                                   uint64_t value, uint64_t mask)
{
    if (value & ~mask) {
        pmu_cpu_report_violation(&pmu->vcpu, PMU_RULE_RESERVED_BITS, name, n,
                                 value);
    }
    return value & mask;
}

static uint64_t get_selector_mask(const X86Package *package, unsigned n)
{
    return n == UNCORE_CLOCK ? package->layout->clock_control_mask
                             : package->layout->selector_mask;
}

uint64_t x86_uncore_read_counter(X86Pmu *pmu, unsigned n)
{
    return sync_clock_counter(get_unit(pmu))->unit.bank.counter[n].value;
}

void x86_uncore_write_counter(X86Pmu *pmu, unsigned n, uint64_t value)
{
    X86Package *package = sync_clock_counter(get_unit(pmu));

    pmu_counter_write(&package->unit.bank.counter[n], value);
    commit_changes(package, BIT(n));
}

uint64_t x86_uncore_read_selector(X86Pmu *pmu, unsigned n)
{
    return get_package(get_unit(pmu))->selector[n];
}

void x86_uncore_write_selector(X86Pmu *pmu, unsigned n, uint64_t value)
{
    X86Package *package = sync_clock_counter(get_unit(pmu));

    package->selector[n] = drop_reserved_bits(pmu, "uncore selector", (int)n,
                                              value,
                                              get_selector_mask(package, n));
    commit_changes(package, 0);
}

uint64_t x86_uncore_read_control(X86Pmu *pmu, unsigned n)
{
    return sync_clock_counter(get_unit(pmu))->control;
}

void x86_uncore_write_control(X86Pmu *pmu, unsigned n, uint64_t value)
{
    X86Package *package = sync_clock_counter(get_unit(pmu));

    package->control = drop_reserved_bits(pmu, "uncore control", PMU_NO_INDEX,
                                          value, package->layout->control_mask);
    commit_changes(package, 0);
}

uint64_t x86_uncore_read_status(X86Pmu *pmu, unsigned n)
{
    return sync_clock_counter(get_unit(pmu))->status;
}

void x86_uncore_clear_status(X86Pmu *pmu, unsigned n, uint64_t value)
{
    sync_clock_counter(get_unit(pmu))->status &= ~value;
}

PmuEventConfig x86_uncore_get_event_config(PmuUnit *unit, PmuCpu *member,
                                           unsigned n)
{
    const X86Package *package = get_package(unit);
    const X86UncoreLayout *layout = package->layout;
    uint64_t selector = package->selector[n];
    uint64_t code = selector & X86_PMU_CODE_MASK;
    const PmuEventCode *event;

    if (n == UNCORE_CLOCK || !code || !layout->is_enabled(package, n) ||
        (layout->is_core_counted &&
         !layout->is_core_counted(
             n, x86_pmu_get_topology_ids(x86_pmu_from_vcpu(member)).core_id))) {
        return (PmuEventConfig) { 0 };
    }

    /* A threshold counts cycles, which cannot be summed over vCPUs. */
    event = pmu_event_find_code(layout->get_event_table(n), code);
    if (!event || FIELD_EX64(selector, EVTSEL, CMASK)) {
        pmu_unit_report_unmodelled(member, "uncore selector", n, selector);
        return (PmuEventConfig) { 0 };
    }
    return (PmuEventConfig) { event->events, event->minus, PMU_ALL_LEVELS };
}

PmuCounterStatus x86_uncore_get_counter_status(PmuUnit *unit, unsigned n)
{
    const X86Package *package = get_package(unit);
    uint64_t selector = package->selector[n];
    PmuCounterStatus status = {
        .selection = n == UNCORE_CLOCK ? selector
                                       : selector & X86_PMU_CODE_MASK,
        .event_name = n == UNCORE_CLOCK ? "the uncore's clock" : NULL,
        .interrupts = package->layout->is_pmi_enabled(package, n),
    };

    pmu_set_stop_reason(&status, !status.selection, PMU_RULE_NONE,
                        "its selector has no event");
    pmu_set_stop_reason(&status, !package->layout->is_enabled(package, n),
                        PMU_RULE_NOT_ENABLED,
                        "its selector or the global control does not enable "
                        "it");
    return status;
}

static void raise_uncore_pmi(CPUState *cs, run_on_cpu_data unused)
{
    X86Pmu *pmu = X86_CPU(cs)->vpmu_state;

    if (FIELD_EX64(pmu->state.debugctl, DEBUGCTL, UNCORE_PMI)) {
        pmu->state.global_status |= R_GLOBAL_OVF_UNCORE_MASK;
        pmu_cpu_raise_pmi(&pmu->vcpu);
    }
}

void x86_uncore_handle_overflow(PmuUnit *unit, uint32_t counters)
{
    X86Package *package = get_package(unit);
    const X86UncoreLayout *layout = package->layout;
    uint32_t cores = extract64(package->control, layout->pmi_cores_shift,
                               MAX_PMI_CORES);
    bool raises_pmi = false;

    PMU_FOREACH(n, counters) {
        package->status |=
            layout->get_status_flags(n, layout->is_pmi_enabled(package, n));
        raises_pmi |= layout->is_pmi_enabled(package, n);
    }
    if (!raises_pmi) {
        return;
    }

    if (package->control & layout->freeze_mask) {
        package->control &= ~layout->enable_mask;
    }
    for (unsigned i = 0; pmu_unit_get_member(unit, i); i++) {
        X86Pmu *pmu = x86_pmu_from_vcpu(pmu_unit_get_member(unit, i));
        unsigned core = x86_pmu_get_topology_ids(pmu).core_id;

        if (core < MAX_PMI_CORES && (cores & BIT(core))) {
            async_run_on_cpu(CPU(pmu->cpu), raise_uncore_pmi, RUN_ON_CPU_NULL);
        }
    }
}

void x86_uncore_init(PmuUnit *unit, PmuCpu *first,
                     const X86UncoreLayout *layout)
{
    X86Package *package = get_package(unit);
    X86Pmu *pmu = x86_pmu_from_vcpu(first);

    package->layout = layout;
    package->hz = pmu->cpu->vpmu.hz;
    package->timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, handle_timer, unit);
    pmu_bank_init(&unit->bank, package->layout->counter_count,
                  pmu_make_wrapping_format(package->layout->width));
    unit->bank.counter[UNCORE_CLOCK].format =
        pmu_make_wrapping_format(CLOCK_WIDTH);
}

void x86_uncore_finalize(PmuUnit *unit)
{
    timer_free(get_package(unit)->timer);
}

void x86_uncore_reset(PmuUnit *unit)
{
    X86Package *package = get_package(unit);

    memset(package->selector, 0, sizeof(package->selector));
    package->control = package->status = 0;
    timer_del(package->timer);
}

/*
 * Omit an unused uncore, so that the stream equals that of a CPU without one.
 */
static bool is_vmstate_needed(void *opaque)
{
    const X86Package *package = opaque;
    uint64_t nonzero_bits = package->control | package->status;

    for (unsigned n = 0; n < package->layout->counter_count; n++) {
        nonzero_bits |= package->selector[n] |
                        package->unit.bank.counter[n].value;
    }
    return nonzero_bits;
}

static bool is_vmstate_valid(void *opaque, int version_id)
{
    const X86Package *package = opaque;
    uint64_t reserved = (package->control & ~package->layout->control_mask) |
                        (package->status & ~package->layout->status_mask);

    for (unsigned n = 0; n < UNCORE_MAX_COUNTERS; n++) {
        reserved |= package->selector[n] & ~get_selector_mask(package, n);
    }
    return !reserved;
}

static int restore_unit(void *opaque, int version_id)
{
    arm_timer(opaque);
    pmu_unit_post_load(opaque);
    return 0;
}

const VMStateDescription vmstate_x86_uncore = {
    .name = "vpmu-uncore",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = is_vmstate_needed,
    .post_load = restore_unit,
    .fields = (const VMStateField[]) {
        VMSTATE_PMU_BANK(unit.bank, X86Package),
        VMSTATE_UINT64_ARRAY(selector, X86Package, UNCORE_MAX_COUNTERS),
        VMSTATE_UINT64(control, X86Package),
        VMSTATE_UINT64(status, X86Package),
        VMSTATE_UINT64(last_tick, X86Package),
        VMSTATE_VALIDATE("no reserved bits", is_vmstate_valid),
        VMSTATE_END_OF_LIST()
    },
};
