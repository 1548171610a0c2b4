/*
 * The list of a PMU's observers, and the notification of register accesses
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/core/observer.h"
#include "hw/pmu/core/state.h"

void pmu_observer_attach(PmuObserver *observer, const PmuObserverOps *ops,
                         PmuCpu *pmu)
{
    observer->ops = ops;
    observer->pmu = pmu;
    QSLIST_INSERT_HEAD(&pmu->state->observers, observer, next);
    pmu->is_observed = true;
}

void pmu_observer_detach(PmuObserver *observer)
{
    PmuCpu *pmu = observer->pmu;

    QSLIST_REMOVE(&pmu->state->observers, observer, PmuObserver, next);
    pmu->is_observed = !QSLIST_EMPTY(&pmu->state->observers);
    if (observer->ops->finalize) {
        observer->ops->finalize(observer);
    }
}

PmuObserver *pmu_observer_find(const PmuCpu *pmu, const PmuObserverOps *ops)
{
    if (!pmu) {
        return NULL;
    }
    PMU_FOREACH_OBSERVER(observer, pmu) {
        if (observer->ops == ops) {
            return observer;
        }
    }
    return NULL;
}

void pmu_observers_notify_access(PmuCpu *pmu, PmuRegisterAccessType type,
                                 const char *space, uint32_t index,
                                 uint64_t value)
{
    BQL_LOCK_GUARD();
    PmuRegisterAccess access = {
        .type = type,
        .reg = pmu_register_find(pmu_cpu_get_registers(pmu), space, index),
        .space = space,
        .index = index,
        .value = value,
    };

    PMU_NOTIFY_OBSERVERS(pmu, on_access, &access);
    if (!pmu->state->transaction_depth) {
        PMU_NOTIFY_OBSERVERS(pmu, on_transaction_end);
    }
}
