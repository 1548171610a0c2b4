/*
 * Intel's processor event-based sampling (PEBS): registers and overflows
 *
 * This follows Intel's Software Developer's Manual, volume 3B, under "Processor
 * Event Based Sampling" for each CPU, and Linux's arch/x86/events/intel/ds.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "migration/vmstate.h"
#include "hw/pmu/core/sample.h"
#include "hw/pmu/uarch/costs.h"
#include "pmu/common/counters.h"
#include "pmu/common/features.h"
#include "pmu/common/model.h"
#include "pmu/common/msr.h"
#include "pmu/common/selector.h"
#include "pmu/common/state.h"
#include "pmu/intel/ds.h"
#include "pmu/intel/pebs-record.h"
#include "pmu/intel/pebs.h"
#include "pmu/intel/registers.h"

#define MSR_PEBS_ENABLE   0x3f1
#define MSR_PEBS_DATA_CFG 0x3f2
#define MSR_PEBS_LD_LAT   0x3f6
#define MSR_DS_AREA       0x600

/*
 * Before version 5, the upper half of IA32_PEBS_ENABLE has these fields instead
 * of bits for the fixed counters.
 */
FIELD(PEBS_ENABLE, LATENCY, 32, 4)
FIELD(PEBS_ENABLE, STORES, 63, 1)

FIELD(LD_LAT, THRESHOLD, 0, 16)

/* The counters' reload values start at these offsets in the DS area. */
#define RELOAD_GENERAL        0x40
#define RELOAD_FIXED_FORMAT_4 0x80
#define RELOAD_FIXED_FORMAT_5 0x140

static uint64_t get_enable_mask(X86Pmu *pmu)
{
    if (pmu->features & X86_PMU_V5) {
        return x86_intel_get_global_bits(pmu, BIT(pmu->vcpu.bank.size) - 1);
    }
    return x86_pmu_get_general_mask(pmu) | R_PEBS_ENABLE_LATENCY_MASK |
           (pmu->model->pebs_format == 1 ? R_PEBS_ENABLE_STORES_MASK : 0);
}

static uint64_t get_data_cfg_mask(X86Pmu *pmu)
{
    return R_DATA_CFG_MEMORY_MASK | R_DATA_CFG_REGISTERS_MASK |
           R_DATA_CFG_XMM_MASK | R_DATA_CFG_LBR_MASK | R_DATA_CFG_ENTRIES_MASK;
}

X86_PMU_ACCESSORS(ds_area, pmu->state.ds_area)
X86_PMU_ACCESSORS(enable, pmu->state.pebs_enable)
X86_PMU_ACCESSORS(data_cfg, pmu->state.pebs_data_cfg)

static uint64_t read_ld_lat(X86Pmu *pmu, unsigned n)
{
    return pmu->state.pebs_latency;
}

static void write_ld_lat(X86Pmu *pmu, unsigned n, uint64_t value)
{
    pmu->state.pebs_latency = value;
    x86_pmu_decode_selectors(pmu);
}

static uint64_t get_ld_lat_mask(X86Pmu *pmu)
{
    return R_LD_LAT_THRESHOLD_MASK;
}

static const PmuField enable_fields[] = {
    { "PMC", 0, 8 }, { "FIXED_OR_LATENCY", 32, 4 },
    PMU_FIELD(PEBS_ENABLE, STORES), { }
};

static const PmuField data_cfg_fields[] = {
    PMU_FIELD(DATA_CFG, MEMORY), PMU_FIELD(DATA_CFG, REGISTERS),
    PMU_FIELD(DATA_CFG, XMM), PMU_FIELD(DATA_CFG, LBR),
    PMU_FIELD(DATA_CFG, ENTRIES), { }
};

const X86PmuMsr x86_pebs_msrs[] = {
    { MSR_DS_AREA, "IA32_DS_AREA", .read = read_ds_area,
      .write = write_ds_area },
    { MSR_PEBS_LD_LAT, "MSR_PEBS_LD_LAT", .read = read_ld_lat,
      .write = write_ld_lat, .get_write_mask = get_ld_lat_mask },
    { MSR_PEBS_DATA_CFG, "MSR_PEBS_DATA_CFG", .fields = data_cfg_fields,
      .required_features = X86_PMU_V5, .read = read_data_cfg,
      .write = write_data_cfg, .get_write_mask = get_data_cfg_mask },
    { MSR_PEBS_ENABLE, "IA32_PEBS_ENABLE", .fields = enable_fields,
      .read = read_enable, .write = write_enable,
      .get_write_mask = get_enable_mask },
    { }
};

uint32_t x86_pebs_get_enabled_counters(X86Pmu *pmu)
{
    uint64_t enable = pmu->state.pebs_enable;
    uint32_t fixed = pmu->features & X86_PMU_V5
                     ? FIELD_EX64(enable, GLOBAL, FIXED) : 0;

    return (enable & x86_pmu_get_general_mask(pmu)) |
           fixed << pmu->general_count;
}

/* Return the lowest pmu_get_access_latency() that exceeds MSR_PEBS_LD_LAT. */
static unsigned get_min_slow_latency(X86Pmu *pmu)
{
    return MAX(pmu->state.pebs_latency + 1, X86_PEBS_PIPELINE_CYCLES) -
           X86_PEBS_PIPELINE_CYCLES;
}

PmuEventSet x86_pebs_get_slow_load_events(X86Pmu *pmu)
{
    if (!(pmu->features & X86_PMU_PRECISE)) {
        return 0;
    }
    return get_min_slow_latency(pmu) <= pmu_get_access_latency(0)
               ? PMU_EV(LOAD)
               : PMU_EV(SLOW_LOAD);
}

/*
 * Return the data access events that counter @n selects.  Only the records of
 * such events have a data address and a data source.
 */
static PmuEventSet get_access_events(X86Pmu *pmu, unsigned n)
{
    PmuEventSet events = n < pmu->general_count
                             ? pmu->decoded_selector[n].events
                             : 0;

    return events & (PMU_EVS_OF_LOAD | PMU_EVS_OF_STORE | PMU_EV(ATOMIC));
}

PmuEventSet x86_pebs_update_sampling(X86Pmu *pmu)
{
    PmuEventSet sample_events = 0;

    pmu_cpu_set_load_threshold(&pmu->vcpu, get_min_slow_latency(pmu));
    PMU_FOREACH(n, x86_pebs_get_enabled_counters(pmu) &
                   pmu_cpu_get_running_mask(&pmu->vcpu)) {
        sample_events |= PMU_SAMPLE_IP;
        if (get_access_events(pmu, n)) {
            sample_events |= PMU_SAMPLE_ACCESS | PMU_SAMPLE_INSN_CLASS;
        }
    }
    return sample_events;
}

static unsigned get_reload_offset(X86Pmu *pmu, unsigned n)
{
    unsigned fixed_base = pmu->model->pebs_format == 4 ? RELOAD_FIXED_FORMAT_4
                                                       : RELOAD_FIXED_FORMAT_5;

    return n < pmu->general_count ? RELOAD_GENERAL + 8 * n
                                  : fixed_base + 8 * (n - pmu->general_count);
}

/*
 * Reload @counter with @value.  One instruction can advance a counter far past
 * its overflow.  Drivers compute the count from the number of periods and the
 * counter's value, so the excess is carried into the next period.
 */
static void reload_counter(PmuCounter *counter, uint64_t value)
{
    uint64_t period = -value & counter->format.mask;

    pmu_counter_write(counter, value + (period ? counter->value % period
                                               : counter->value));
}

/*
 * Return the access of @sample that counter @n reports.  Its events field is 0
 * if there is none.
 */
static PmuDataAccess select_access(X86Pmu *pmu, unsigned n,
                                   const PmuSample *sample)
{
    PmuEventSet events = get_access_events(pmu, n);

    if (!events) {
        return (PmuDataAccess) { 0 };
    }
    return events & ~PMU_EVS_OF_STORE ? sample->access : sample->store;
}

uint32_t x86_pebs_handle_overflow(X86Pmu *pmu, uint32_t counters,
                                  bool *at_threshold)
{
    uint32_t pebs_counters = counters & x86_pebs_get_enabled_counters(pmu);
    PmuSample sample = pebs_counters ? pmu_cpu_get_sample(&pmu->vcpu, false)
                                     : (PmuSample) { 0 };

    /*
     * Write one record per counter, because in the older formats Linux drops a
     * record that applies to two counters.
     */
    PMU_FOREACH(n, pebs_counters) {
        PmuDataAccess access = select_access(pmu, n, &sample);
        X86PebsRecord record;
        X86DsResult result;
        uint64_t value;

        if (!x86_ds_read_area(pmu, get_reload_offset(pmu, n), &value, 1)) {
            continue;
        }
        x86_pebs_build_record(pmu, n, &sample, &access, &record);
        result = x86_ds_append_record(pmu, X86_DS_PEBS, record.word,
                                      record.count, false);
        if (!result.faulted) {
            reload_counter(x86_pmu_get_counter(pmu, n), value);
            counters &= ~BIT(n);
            *at_threshold |= result.at_threshold;
        }
    }
    return counters;
}

static bool is_vmstate_needed(void *opaque)
{
    const X86PmuState *state = &((X86Pmu *)opaque)->state;

    return state->ds_area || state->pebs_enable || state->pebs_data_cfg ||
           state->pebs_latency;
}

static bool is_vmstate_valid(void *opaque, int version_id)
{
    X86Pmu *pmu = opaque;

    return (pmu->features & X86_PMU_PRECISE) && pmu->model->pebs_format &&
           !(pmu->state.pebs_enable & ~get_enable_mask(pmu)) &&
           !(pmu->state.pebs_data_cfg & ~get_data_cfg_mask(pmu)) &&
           !(pmu->state.pebs_latency & ~get_ld_lat_mask(pmu));
}

const VMStateDescription vmstate_x86_pmu_pebs = {
    .name = "x86-vpmu/pebs",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = is_vmstate_needed,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64(state.ds_area, X86Pmu),
        VMSTATE_UINT64(state.pebs_enable, X86Pmu),
        VMSTATE_UINT64(state.pebs_data_cfg, X86Pmu),
        VMSTATE_UINT64(state.pebs_latency, X86Pmu),
        VMSTATE_VALIDATE("no reserved bits of PEBS", is_vmstate_valid),
        VMSTATE_END_OF_LIST()
    },
};
