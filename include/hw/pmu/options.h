/*
 * The vpmu properties of a CPU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_OPTIONS_H
#define HW_PMU_OPTIONS_H

#include "qapi/qapi-types-pmu.h"

/* Sizes are in bytes for a cache, in entries for a TLB. */
typedef struct PmuGeometry {
    uint64_t size;
    uint32_t ways;
} PmuGeometry;

/**
 * PmuFaults: what goes wrong with overflow interrupts; all zeroes for nothing
 * @skid: deliver each this many instructions late
 * @skid_seed: if not 0, at most that many, at random
 * @drop_every, @repeat_every: lose every Nth, or deliver it twice
 */
typedef struct PmuFaults {
    uint32_t skid;
    uint32_t skid_seed;
    uint32_t drop_every;
    uint32_t repeat_every;
} PmuFaults;

static inline bool pmu_faults_any(const PmuFaults *faults)
{
    return faults->skid || faults->drop_every || faults->repeat_every;
}

/* PmuOptions.abilities: the options that only some models can honour. */
typedef enum PmuAbility {
    PMU_CAN_USE_KVM = 1 << 0,           /* set it only under KVM */
    PMU_CAN_LOSE_COUNTERS = 1 << 1,
    PMU_CAN_LOSE_BITS = 1 << 2,
    PMU_CAN_USE_HOST_PERF = 1 << 3,
} PmuAbility;

/*
 * Departures from the hardware, each of which a property can switch off.  A
 * target numbers its own from PMU_QUIRK_OF_TARGET.
 *
 * PMU_QUIRK_QUIET_HANDLER: a counter that samples does not count in the handler
 * of an overflow.  With no skid, a period shorter than the handler would
 * otherwise be used up by the handler alone, again and again.
 */
enum { PMU_QUIRK_QUIET_HANDLER, PMU_QUIRK_OF_TARGET };

/**
 * PmuOptions: a number left at 0 takes the CPU's default
 * @cycles_chosen: @cycles holds even under top-down analysis, as when it is set
 * @l2: has no size on a CPU whose second level is its last, and so is @llc
 * @quirks: the set of those that are on
 * @abilities: not a property; the model sets it before it completes the rest
 */
typedef struct PmuOptions {
    bool enabled;
    PmuCycleMode cycles;
    bool cycles_chosen;
    PmuPrecision precise;
    PmuClockMode clock;
    uint64_t hz;
    uint32_t line_size;
    PmuGeometry l1i, l1d, l2, llc, itlb, dtlb;
    PmuFaults faults;
    uint32_t counters;
    uint32_t counter_bits;
    bool firmware_counter;
    bool check;
    bool host_perf;
    uint32_t quirks;
    uint32_t abilities;
} PmuOptions;

extern const PropertyInfo pmu_prop_clock_mode, pmu_prop_cycle_mode,
                          pmu_prop_precision;

#define DEFINE_PROP_VPMU_PRECISE(_state, _field)                            \
    DEFINE_PROP_UNSIGNED("vpmu-precise", _state, _field.precise,            \
                         PMU_PRECISION_DEFAULT, pmu_prop_precision,         \
                         PmuPrecision)

#define DEFINE_PROP_VPMU_GEOMETRY(_name, _unit, _state, _field)             \
    DEFINE_PROP_SIZE("vpmu-" _name "-" _unit, _state, _field.size, 0),      \
    DEFINE_PROP_UINT32("vpmu-" _name "-ways", _state, _field.ways, 0)

#define DEFINE_PROP_VPMU_QUIRK(_name, _state, _field, _quirk)               \
    DEFINE_PROP_BIT("vpmu-quirk-" _name, _state, _field.quirks, _quirk, true)

#define DEFINE_PROP_VPMU(_state, _field)                                    \
    DEFINE_PROP_VPMU_CYCLES(_state, _field, PMU_CYCLES_INSTRUCTIONS)

/* The same, with another default for the cycle mode. */
#define DEFINE_PROP_VPMU_CYCLES(_state, _field, _mode)                      \
    DEFINE_PROP_BOOL("vpmu", _state, _field.enabled, false),                \
    DEFINE_PROP_UNSIGNED("vpmu-cycles", _state, _field.cycles, _mode,       \
                         pmu_prop_cycle_mode, PmuCycleMode),                \
    DEFINE_PROP_UNSIGNED("vpmu-clock", _state, _field.clock,                \
                         PMU_CLOCK_MODE_AUTO, pmu_prop_clock_mode,          \
                         PmuClockMode),                                     \
    DEFINE_PROP_BOOL("vpmu-check", _state, _field.check, false),            \
    DEFINE_PROP_BOOL("vpmu-host-perf", _state, _field.host_perf, false),    \
    DEFINE_PROP_UINT32("vpmu-skid", _state, _field.faults.skid, 0),         \
    DEFINE_PROP_UINT32("vpmu-skid-seed", _state, _field.faults.skid_seed,   \
                       0),                                                  \
    DEFINE_PROP_UINT32("vpmu-drop-every", _state, _field.faults.drop_every, \
                       0),                                                  \
    DEFINE_PROP_UINT32("vpmu-repeat-every", _state,                         \
                       _field.faults.repeat_every, 0),                      \
    DEFINE_PROP_UINT32("vpmu-counters", _state, _field.counters, 0),        \
    DEFINE_PROP_UINT32("vpmu-counter-bits", _state, _field.counter_bits,    \
                       0),                                                  \
    DEFINE_PROP_BOOL("vpmu-firmware-counter", _state,                       \
                     _field.firmware_counter, false),                       \
    DEFINE_PROP_VPMU_QUIRK("quiet-handler", _state, _field,                 \
                           PMU_QUIRK_QUIET_HANDLER),                        \
    DEFINE_PROP_UINT64("vpmu-hz", _state, _field.hz, 0),                    \
    DEFINE_PROP_UINT32("vpmu-line-size", _state, _field.line_size, 0),      \
    DEFINE_PROP_VPMU_GEOMETRY("l1i", "size", _state, _field.l1i),           \
    DEFINE_PROP_VPMU_GEOMETRY("l1d", "size", _state, _field.l1d),           \
    DEFINE_PROP_VPMU_GEOMETRY("l2", "size", _state, _field.l2),             \
    DEFINE_PROP_VPMU_GEOMETRY("llc", "size", _state, _field.llc),           \
    DEFINE_PROP_VPMU_GEOMETRY("itlb", "entries", _state, _field.itlb),      \
    DEFINE_PROP_VPMU_GEOMETRY("dtlb", "entries", _state, _field.dtlb)

#endif
