/*
 * x86 PMUs: decoding of an event selector into an event configuration
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/events.h"
#include "pmu/common/levels.h"
#include "pmu/common/model.h"
#include "pmu/common/selector.h"
#include "pmu/common/state.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/check/unmodelled.h"

#define THRESHOLD_MASK \
    (R_EVTSEL_EDGE_MASK | R_EVTSEL_INV_MASK | R_EVTSEL_CMASK_MASK)

#define HOST_LEVELS  (BIT(X86_PMU_KERNEL) | BIT(X86_PMU_USER))
#define GUEST_LEVELS (BIT(X86_PMU_GUEST_KERNEL) | BIT(X86_PMU_GUEST_USER))

/*
 * The offcore response events assume that no other cache holds the line.
 * Server CPUs snoop all caches regardless, and report the result as local
 * memory.
 */
#define SNOOP_NOT_NEEDED    BIT_ULL(32)
#define SNOOP_FOUND_NO_DATA MAKE_64BIT_MASK(33, 2)

static uint8_t decode_levels(uint64_t selector)
{
    bool guest_only = FIELD_EX64(selector, EVTSEL, GUEST_ONLY);
    bool host_only = FIELD_EX64(selector, EVTSEL, HOST_ONLY);
    uint8_t levels = x86_pmu_make_level_mask(FIELD_EX64(selector, EVTSEL, OS),
                                             FIELD_EX64(selector, EVTSEL, USR));

    /* Setting both HostOnly and GuestOnly has the effect of setting neither. */
    if (guest_only != host_only) {
        levels &= guest_only ? GUEST_LEVELS : HOST_LEVELS;
    }
    return levels;
}

/*
 * Decode @response, the value of an offcore response MSR.  It selects the
 * requests that miss the L2 cache, by request type and by data source.
 */
static PmuEventConfig decode_offcore_response(const X86PmuOffcore *offcore,
                                              uint64_t response)
{
    static const struct {
        PmuEventSet request, miss;
    } request_types[] = {
        { PMU_EV(L2_LOAD_MISS), PMU_EV(LLC_LOAD_MISS) },
        { PMU_EV(L2_STORE_MISS), PMU_EV(LLC_STORE_MISS) },
        { PMU_EV(L2_FETCH_MISS), PMU_EV(LLC_FETCH_MISS) },
    };
    bool selects_unshared = !offcore->needs_snoop_result ||
                            (response & SNOOP_NOT_NEEDED) ||
                            !(~response & SNOOP_FOUND_NO_DATA);
    uint64_t sources = response & offcore->any ? UINT64_MAX
                       : selects_unshared      ? response
                                               : 0;
    bool selects_hits = sources & offcore->hit;
    bool selects_misses = sources & offcore->miss;
    PmuEventConfig config = { 0 };

    PMU_FOREACH(i, extract64(response, 0, ARRAY_SIZE(request_types))) {
        if (selects_hits) {
            config.events |= request_types[i].request;
            config.minus |= selects_misses ? 0 : request_types[i].miss;
        } else if (selects_misses) {
            config.events |= request_types[i].miss;
        }
    }
    return config;
}

/*
 * A threshold compares the number of events per cycle.  In the timing model, an
 * event occurs either at most once in a cycle or in all of its slots.  It
 * occurs in two consecutive cycles only if it occurs in every cycle.
 */
bool x86_pmu_apply_threshold(PmuEventConfig *config, uint64_t selector)
{
    unsigned cmask = FIELD_EX64(selector, EVTSEL, CMASK);
    bool invert = cmask && FIELD_EX64(selector, EVTSEL, INV);
    bool edge = FIELD_EX64(selector, EVTSEL, EDGE);
    bool counts_cycles = config->events & (PMU_EV(CYCLE) | PMU_EV(REFERENCE));
    PmuEventSet events = config->events;

    /* With excluded levels, each kernel entry would be an edge. */
    if (edge && config->levels) {
        return false;
    }
    if (cmask && cmask <= config->slots) {
        cmask = config->slots = 1;
    }
    if (cmask > 1) {
        *config = (PmuEventConfig) { invert && !edge ? PMU_EV(CYCLE) : 0 };
    } else if (edge) {
        /*
         * The edges of cycles and instructions are halts, stalls and privilege
         * level changes, which are not modelled.
         */
        return !counts_cycles && events != PMU_EV(INSN);
    } else if (invert && counts_cycles) {
        *config = (PmuEventConfig) { 0 };
    } else if (invert) {
        /*
         * An instruction is never both a load and a prefetch, so their sum is
         * at most 1 per cycle.
         */
        if (config->minus || !(events & PMU_EVS_BASIC) ||
            pmu_events_count(events & ~PMU_EV(PREFETCH)) != 1) {
            return false;
        }
        *config = (PmuEventConfig) { PMU_EVS_BUSY | PMU_EVS_STALL, events };
    }
    return true;
}

/*
 * Decode the event of @selector into @config, whose levels field receives the
 * excluded levels.  Return false if the event is not modelled.
 */
static bool decode_event(X86Pmu *pmu, uint64_t selector, PmuEventConfig *config)
{
    const X86PmuModel *model = pmu->model;
    const X86PmuEvent *event;

    for (unsigned i = 0; i < X86_PMU_MAX_OFFCORE; i++) {
        if (model->offcore.codes[i] &&
            (selector & X86_PMU_CODE_MASK) == model->offcore.codes[i]) {
            *config = decode_offcore_response(&model->offcore,
                                              pmu->state.offcore[i]);
            return (config->events || !pmu->state.offcore[i]) &&
                   x86_pmu_apply_threshold(config, selector);
        }
    }

    event = x86_pmu_find_event(model, selector);
    if (!event) {
        return false;
    }
    *config = (PmuEventConfig) { event->events, event->minus,
                                 event->excluded_levels,
                                 x86_pmu_get_event_slots(model, event) };
    if (event->events == PMU_EV(SLOW_LOAD)) {
        config->events = model->ops->get_slow_load_events(pmu);
        if (!config->events) {
            return false;
        }
    }
    for (const X86PmuEvent *row = event; row->is_additive; row++) {
        config->events |= (selector & row->mask) == row->code ? row->events : 0;
    }

    /* A row whose mask includes the threshold fields already applies them. */
    return x86_pmu_apply_threshold(config, selector & ~event->mask);
}

static PmuEventConfig decode_selector(X86Pmu *pmu, unsigned n)
{
    /* Without fixed counters, bit 34 is part of the event number. */
    uint64_t selector = pmu->state.selector[n] &
                        ~(pmu->fixed_count ? R_EVTSEL_ADAPTIVE_MASK : 0);
    uint8_t levels = decode_levels(selector);
    PmuEventConfig config = { 0 };
    bool is_modelled;

    if (!levels) {
        return config;
    }
    is_modelled = decode_event(pmu, selector, &config);
    if (pmu->is_event_denied ? pmu->is_event_denied(pmu, selector)
                             : !is_modelled) {
        pmu_cpu_report_unmodelled(&pmu->vcpu, "event selector", n,
                                  selector &
                                  (X86_PMU_CODE_MASK | THRESHOLD_MASK));
    }
    if (!is_modelled) {
        config = (PmuEventConfig) { };
    }
    config.levels = levels & ~config.levels;
    config.has_selection = selector & X86_PMU_CODE_MASK;
    return config;
}

void x86_pmu_decode_selectors(X86Pmu *pmu)
{
    for (unsigned n = 0; n < pmu->general_count; n++) {
        pmu->decoded_selector[n] = decode_selector(pmu, n);
    }
}

uint64_t x86_pmu_read_selector(X86Pmu *pmu, unsigned n)
{
    return pmu->state.selector[n];
}

void x86_pmu_write_selector(X86Pmu *pmu, unsigned n, uint64_t value)
{
    pmu->state.selector[n] = value & pmu->model->ops->get_selector_mask(pmu);
    if (pmu->state.selector[n] != value) {
        pmu_cpu_report_violation(&pmu->vcpu, PMU_RULE_RESERVED_BITS,
                                 "event selector", n, value);
    }
    pmu->decoded_selector[n] = decode_selector(pmu, n);
}

bool x86_pmu_is_pmi_enabled(X86Pmu *pmu, uint32_t counters)
{
    PMU_FOREACH(n, counters & x86_pmu_get_general_mask(pmu)) {
        if (FIELD_EX64(pmu->state.selector[n], EVTSEL, INT)) {
            return true;
        }
    }
    return false;
}

PmuCounterStatus x86_pmu_get_selector_status(X86Pmu *pmu, unsigned n)
{
    uint64_t selector = pmu->state.selector[n];
    bool has_mode = selector & (R_EVTSEL_USR_MASK | R_EVTSEL_OS_MASK);
    PmuCounterStatus status = { .interrupts = FIELD_EX64(selector, EVTSEL,
                                                         INT) };

    if ((selector & X86_PMU_CODE_MASK) &&
        (has_mode || FIELD_EX64(selector, EVTSEL, EN))) {
        status.selection = selector & ~R_EVTSEL_EN_MASK;
    }
    pmu_set_stop_reason(&status, !(selector & X86_PMU_CODE_MASK) && !has_mode,
                        PMU_RULE_NONE, "its selector has no event");
    pmu_set_stop_reason(&status, !has_mode, PMU_RULE_NO_MODE,
                        "its selector has neither USR nor OS");
    return status;
}
