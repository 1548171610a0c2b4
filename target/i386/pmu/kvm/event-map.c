/*
 * x86 PMUs under KVM: mapping of a guest model's events to the host's
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "pmu/common/events.h"
#include "pmu/common/model.h"
#include "pmu/common/selector.h"
#include "pmu/common/state.h"
#include "pmu/intel/perfmon.h"
#include "pmu/kvm/event-map.h"

PmuEventSet x86_kvm_map_events(const X86PmuModel *host,
                               const X86PmuModel *model, PmuEventSet events)
{
    /*
     * The events differ only if the guest's last-level cache is its L2, and the
     * host has an L3.
     */
    if (model->defaults->l2.size || !host->defaults->l2.size) {
        return events;
    }
    /*
     * Intel's architectural cache events refer to the last level, and AMD's
     * events to the L2.
     */
    if (host->ops == &x86_pmu_intel_ops) {
        return events == PMU_EVS_L1_MISS ? PMU_EVS_L2_MISS : events;
    }
    return (events & ~PMU_EVS_LLC_MISS) |
           (events & PMU_EV(LLC_FETCH_MISS) ? PMU_EV(L2_FETCH_MISS) : 0) |
           (events & PMU_EV(LLC_LOAD_MISS) ? PMU_EV(L2_LOAD_MISS) : 0) |
           (events & PMU_EV(LLC_STORE_MISS) ? PMU_EV(L2_STORE_MISS) : 0);
}

bool x86_kvm_is_code_compatible(const X86PmuModel *host,
                                const X86PmuModel *model, uint64_t code)
{
    const X86PmuEvent *guest_event = x86_pmu_find_event(model, code);
    const X86PmuEvent *host_event = x86_pmu_find_event(host, code);

    return guest_event && host_event &&
           guest_event->excluded_levels == host_event->excluded_levels &&
           guest_event->top_down == host_event->top_down &&
           x86_pmu_get_event_slots(model, guest_event) ==
               x86_pmu_get_event_slots(host, host_event) &&
           x86_kvm_map_events(host, model, guest_event->events) ==
               host_event->events &&
           x86_kvm_map_events(host, model, guest_event->minus) ==
               host_event->minus;
}

const X86PmuEvent *x86_kvm_find_host_event(X86Pmu *pmu,
                                           const PmuEventConfig *config)
{
    const X86PmuModel *model = pmu->model;
    PmuEventSet events = x86_kvm_map_events(pmu->host_model, model,
                                            config->events);
    PmuEventSet minus = x86_kvm_map_events(pmu->host_model, model,
                                           config->minus);

    for (const X86PmuEvent *const *table = pmu->host_model->events; *table;
         table++) {
        for (const X86PmuEvent *event = *table; event->mask; event++) {
            if (event->events == events && event->minus == minus &&
                !event->excluded_levels && !event->top_down) {
                return event;
            }
        }
    }
    return NULL;
}

/*
 * KVM counts an event whether or not vpmu models it, unless its filter denies
 * it.
 */
bool x86_kvm_is_event_denied(X86Pmu *pmu, uint64_t selector)
{
    const X86PmuEvent *event = x86_pmu_find_event(pmu->model, selector);

    return pmu->has_event_filter && (!event || event->events) &&
           !(event && !((event->code ^ selector) & X86_PMU_CODE_MASK) &&
             x86_kvm_is_code_compatible(pmu->host_model, pmu->model,
                                        event->code));
}
