/*
 * Intel's uncore PMUs: the state and callbacks that all layouts share
 *
 * Each package has one uncore.  Its events are sums over the simulated caches
 * of the package's vCPUs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_INTEL_UNCORE_PACKAGE_H
#define TARGET_I386_PMU_INTEL_UNCORE_PACKAGE_H

#include "hw/pmu/core/unit.h"
#include "pmu/common/state.h"
#include "pmu/intel/registers.h"

typedef struct X86UncoreLayout X86UncoreLayout;

/* The bank holds the clock counter, followed by the programmable counters. */
#define UNCORE_CLOCK        0
#define UNCORE_MAX_COUNTERS 11

/**
 * X86Package: the uncore PMU of one package
 * @selector: the event selectors; for the clock counter, its control register
 * @control, @status: the global control and status registers
 * @last_tick: the uncore clock tick up to which the clock counter is updated
 * @timer: expires when the clock counter overflows
 */
typedef struct X86Package {
    PmuUnit unit;
    const X86UncoreLayout *layout;
    uint64_t selector[UNCORE_MAX_COUNTERS];
    uint64_t control;
    uint64_t status;
    uint64_t last_tick;
    uint64_t hz;
    QEMUTimer *timer;
} X86Package;

/**
 * X86UncoreLayout: the register layout of one generation of uncore
 * @counter_count: the number of counters, including the clock counter
 * @width: the width of the programmable counters.  The clock counter has 48
 *         bits.
 * @clock_control_mask, @selector_mask, @control_mask, @status_mask: the
 *     implemented bits of each register
 * @pmi_cores_shift: the bit of the global control that routes PMIs to core 0
 * @freeze_mask: the bit of the global control that makes a PMI clear the bits
 *               in @enable_mask
 * @is_enabled: return true if counter @n is enabled
 * @is_pmi_enabled: return true if an overflow of counter @n raises a PMI
 * @get_status_flags: return the status bits that an overflow of counter @n sets
 * @get_event_table: return the event codes of counter @n
 * @is_core_counted: return true if counter @n counts the events of @core; NULL
 *     if every counter counts all cores
 */
struct X86UncoreLayout {
    unsigned counter_count;
    unsigned width;
    uint64_t clock_control_mask, selector_mask, control_mask, status_mask;
    unsigned pmi_cores_shift;
    uint64_t freeze_mask, enable_mask;
    bool (*is_enabled)(const X86Package *package, unsigned n);
    bool (*is_pmi_enabled)(const X86Package *package, unsigned n);
    uint64_t (*get_status_flags)(unsigned n, bool raises_pmi);
    const PmuEventCode *(*get_event_table)(unsigned n);
    bool (*is_core_counted)(unsigned n, unsigned core);
};

/* Define the PmuUnitOps of a layout.  @_init must call x86_uncore_init(). */
#define UNCORE_OPS(_init) {                                                 \
    .name = "uncore",                                                       \
    .scope = PMU_SCOPE_PACKAGE,                                             \
    .size = sizeof(X86Package),                                             \
    .vmsd = &vmstate_x86_uncore,                                            \
    .init = _init,                                                          \
    .finalize = x86_uncore_finalize,                                        \
    .reset = x86_uncore_reset,                                              \
    .get_event_config = x86_uncore_get_event_config,                        \
    .get_counter_status = x86_uncore_get_counter_status,                    \
    .overflow = x86_uncore_handle_overflow,                                 \
}

extern const VMStateDescription vmstate_x86_uncore;
void x86_uncore_init(PmuUnit *unit, PmuCpu *first,
                     const X86UncoreLayout *layout);
void x86_uncore_finalize(PmuUnit *unit);
void x86_uncore_reset(PmuUnit *unit);
PmuEventConfig x86_uncore_get_event_config(PmuUnit *unit, PmuCpu *member,
                                           unsigned n);
PmuCounterStatus x86_uncore_get_counter_status(PmuUnit *unit, unsigned n);
void x86_uncore_handle_overflow(PmuUnit *unit, uint32_t counters);

/* These functions are accessors for the rows of a layout's MSR table. */
uint64_t x86_uncore_read_counter(X86Pmu *pmu, unsigned n);
void x86_uncore_write_counter(X86Pmu *pmu, unsigned n, uint64_t value);
uint64_t x86_uncore_read_selector(X86Pmu *pmu, unsigned n);
void x86_uncore_write_selector(X86Pmu *pmu, unsigned n, uint64_t value);
uint64_t x86_uncore_read_control(X86Pmu *pmu, unsigned n);
void x86_uncore_write_control(X86Pmu *pmu, unsigned n, uint64_t value);
uint64_t x86_uncore_read_status(X86Pmu *pmu, unsigned n);
void x86_uncore_clear_status(X86Pmu *pmu, unsigned n, uint64_t value);

#define UNCORE_ACCESS(name)                                                 \
    .shared = true, .read = x86_uncore_read_##name,                         \
    .write = x86_uncore_write_##name
#define UNCORE_COUNTERS  .is_counter = true, UNCORE_ACCESS(counter)
#define UNCORE_SELECTORS \
    .fields = x86_intel_selector_fields, UNCORE_ACCESS(selector)

#endif
