/*
 * x86 PMUs under KVM: mapping of a guest model's events to the host's
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_KVM_EVENT_MAP_H
#define TARGET_I386_PMU_KVM_EVENT_MAP_H

#include "pmu/common/events.h"
#include "pmu/common/model.h"
#include "pmu/common/state.h"

/*
 * Return the events of the @host model that correspond to @events of the
 * guest's @model.  They differ if the two have different cache levels.
 */
PmuEventSet x86_kvm_map_events(const X86PmuModel *host,
                               const X86PmuModel *model, PmuEventSet events);

/* Return true if @code counts the same events on @host as in @model. */
bool x86_kvm_is_code_compatible(const X86PmuModel *host,
                                const X86PmuModel *model, uint64_t code);

/* Return the row of the host's event tables that counts @config, or NULL. */
const X86PmuEvent *x86_kvm_find_host_event(X86Pmu *pmu,
                                           const PmuEventConfig *config);

/* Implement X86Pmu.is_event_denied for X86_PMU_KVM_NATIVE. */
bool x86_kvm_is_event_denied(X86Pmu *pmu, uint64_t selector);

#endif
