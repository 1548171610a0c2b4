/*
 * x86 PMUs: the description of a model, and the callbacks that implement it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_COMMON_MODEL_H
#define TARGET_I386_PMU_COMMON_MODEL_H

#include "hw/pmu/core/unit.h"
#include "pmu/common/events.h"
#include "pmu/common/msr.h"
#include "pmu/common/state.h"

/* Update @regs, the CPU's result for CPUID @leaf and @subleaf. */
typedef void X86PmuCpuidFn(X86Pmu *pmu, uint32_t leaf, uint32_t subleaf,
                           uint32_t regs[4]);

/**
 * X86PmuOps: the implementation of one register interface
 * @msrs: the table of its MSRs
 * @masks_lvtpc: delivery of a PMI sets the mask bit of the APIC's LVTPC
 *
 * A PMU whose counters are in the vCPU's own bank provides these:
 *
 * @get_selector_mask: return the implemented bits of an event selector
 * @get_event_config: return what counter @n counts with the current registers
 * @get_counter_status: return the state of counter @n, for the monitor and the
 *     driver checks
 * @handle_overflow: record that @counters overflowed, and return true if a PMI
 *     must be raised
 *
 * A PMU whose counters are shared between vCPUs provides these instead:
 *
 * @counter_unit: the unit that holds the counters
 * @rdpmc: execute RDPMC for @index, and return false if it faults
 *
 * The remaining members may be NULL:
 *
 * @reset: set the registers whose reset value is not zero
 * @update_cpuid: advertise the PMU
 * @is_state_valid: return true if the loaded registers, other than the
 *     selectors, hold values that a guest could have produced
 * @is_pmi_asserted: return the level of the PMI; NULL if the PMI is a pulse
 * @list_events: append the events that are not in X86PmuModel.events to @list
 * @check_counter_read: run the driver checks for a read of counter @n
 * @get_debugctl_mask: return the implemented bits of DEBUGCTL, apart from BTF
 *     and the bits of the last branch records
 * @configure_branch_trace: select the branches that are written to memory
 * @precise_msrs: the table of the MSRs that X86_PMU_PRECISE adds
 * @update_sampling: update precise sampling after a register write, and return
 *     the events that samples must report
 * @get_slow_load_events: return the events that count loads above the latency
 *     threshold, or 0 if there is no threshold register
 */
typedef struct X86PmuOps {
    const X86PmuMsr *msrs;
    bool masks_lvtpc;

    uint64_t (*get_selector_mask)(X86Pmu *pmu);
    PmuEventConfig (*get_event_config)(X86Pmu *pmu, unsigned n);
    PmuCounterStatus (*get_counter_status)(X86Pmu *pmu, unsigned n);
    bool (*handle_overflow)(X86Pmu *pmu, uint32_t counters);

    const PmuUnitOps *counter_unit;
    bool (*rdpmc)(X86Pmu *pmu, uint32_t index, uint64_t *value);

    void (*reset)(X86Pmu *pmu);
    X86PmuCpuidFn *update_cpuid;
    bool (*is_state_valid)(X86Pmu *pmu);
    bool (*is_pmi_asserted)(X86Pmu *pmu);
    void (*list_events)(GArray *list);
    void (*check_counter_read)(X86Pmu *pmu, unsigned n);
    uint64_t (*get_debugctl_mask)(X86Pmu *pmu);
    void (*configure_branch_trace)(X86Pmu *pmu);
    const X86PmuMsr *precise_msrs;
    PmuEventSet (*update_sampling)(X86Pmu *pmu);
    PmuEventSet (*get_slow_load_events)(X86Pmu *pmu);
} X86PmuOps;

/**
 * X86PmuLbrOps: one register interface for last branch records (LBR)
 * @msrs: the table of its MSRs
 * @required_features: the X86PmuFeature bits that a guest needs to detect it
 * @debugctl_mask: the bits of DEBUGCTL that control it
 * @has_own_vmstate: it migrates in a subsection of its own, and not in
 *     vmstate_x86_pmu_branches
 * @configure_ring: select the branches that the ring records.  The caller has
 *     deselected all of them.
 * @encode_info: return the third word of @branch in a precise sample record;
 *               NULL if the model writes no such records
 * @update_cpuid: advertise the records; may be NULL
 */
typedef struct X86PmuLbrOps {
    const X86PmuMsr *msrs;
    uint32_t required_features;
    uint64_t debugctl_mask;
    bool has_own_vmstate;
    void (*configure_ring)(X86Pmu *pmu);
    uint64_t (*encode_info)(const PmuBranch *branch);
    X86PmuCpuidFn *update_cpuid;
} X86PmuLbrOps;

/**
 * X86PmuLbr: the last branch records of a model
 * @ops: NULL if the model has none
 * @depth: the number of entries
 * @format: the LBR_FORMAT field of IA32_PERF_CAPABILITIES
 * @has_call_stack: LBR_SELECT implements EN_CALLSTACK
 */
typedef struct X86PmuLbr {
    const X86PmuLbrOps *ops;
    uint8_t depth;
    uint8_t format;
    bool has_call_stack;
} X86PmuLbr;

/**
 * X86PmuUnitType: a unit that a CPU can have besides its core counters
 * @required_features: the X86PmuFeature bits without which the unit is absent
 * @required_cpuid_flags: flags of CPUID.80000001H:ECX.  If this is not 0, the
 *     unit is present only in emulation, and only if the CPU has all of them.
 * @advertised_cpuid_flags: the flags that the unit sets in the same register
 * @update: update @unit after a write to any register of @pmu, and return the
 *          events that samples must report; may be NULL
 * @update_cpuid: advertise the unit in other leaves; may be NULL
 */
typedef struct X86PmuUnitType {
    const PmuUnitOps *ops;
    const X86PmuMsr *msrs;
    uint32_t required_features;
    uint32_t required_cpuid_flags;
    uint32_t advertised_cpuid_flags;
    PmuEventSet (*update)(X86Pmu *pmu, PmuUnit *unit);
    X86PmuCpuidFn *update_cpuid;
} X86PmuUnitType;

/**
 * X86PmuOffcore: the layout of a model's offcore response MSRs
 * @codes: the event code that uses each MSR, or 0 if that MSR is absent
 * @hit: the bits that select hits in the last-level cache
 * @miss: the bits that select misses of the last-level cache
 * @any: the bit that selects both hits and misses
 * @needs_snoop_result: unless @any is set, a snoop result must be selected too
 */
typedef struct X86PmuOffcore {
    uint16_t codes[X86_PMU_MAX_OFFCORE];
    uint64_t hit;
    uint64_t miss;
    uint64_t any;
    bool needs_snoop_result;
} X86PmuOffcore;

/**
 * X86PmuModel: the PMU of one generation of CPUs
 * @name: migration streams hold this name, so it must never change
 * @fixed_count: excludes the slots counter, which X86_PMU_V5 adds
 * @width: the width of the counters, in bits
 * @slots: the pipeline slots per cycle, or 0 if there is no top-down analysis
 * @metric_count: the number of one-byte fields in PERF_METRICS
 * @pebs_format: the format of the PEBS records, or 0 if there is no PEBS
 * @features: the default X86PmuFeature bits
 * @bus_khz: the unit of the ratios in MSR_PLATFORM_INFO, or 0 if that MSR is
 *           absent
 * @events: the event tables, which are searched in order up to the first NULL
 * @units: the optional units.  Index 0 is reserved for the uncore.
 * @defaults: the default clock frequency, and geometry of the caches and TLBs
 */
typedef struct X86PmuModel {
    const char *name;
    const X86PmuOps *ops;
    uint8_t general_count;
    uint8_t fixed_count;
    uint8_t width;
    uint8_t slots;
    uint8_t metric_count;
    uint8_t pebs_format;
    uint32_t features;
    uint32_t bus_khz;
    const X86PmuEvent *events[8];
    X86PmuOffcore offcore;
    X86PmuLbr lbr;
    const X86PmuUnitType *units[X86_PMU_MAX_UNITS];
    const PmuOptions *defaults;
} X86PmuModel;

#endif
