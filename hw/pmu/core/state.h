/*
 * The core's private state of a vCPU's PMU
 *
 * Only the files of hw/pmu may include this header.  The layers above the core
 * read these structures, and change them through the core's functions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_STATE_H
#define HW_PMU_CORE_STATE_H

#include "hw/pmu/core/backend.h"
#include "hw/pmu/core/binding.h"
#include "hw/pmu/core/clock-events.h"
#include "hw/pmu/core/observer.h"

/**
 * PmuInterrupts: the state of PMI delivery and of its injected faults
 * @raised_count: the number of PMIs that the model has requested
 * @delivered_count, @lost_count: the number of delivery attempts that returned
 *     PMU_DELIVERED and PMU_LOST
 * @dropped_count: the number of PMIs that fault injection has discarded
 * @drop_next, @repeat_next: the number of further PMIs to drop, and to deliver
 *     twice, in addition to those that @faults selects
 * @random: the generator of random skid
 * @is_delayed: a PMI is waiting for its skid to elapse
 * @is_repeat_pending: a PMI is to be delivered a second time
 * @is_queued: the work item of pmu_cpu_queue_pmi() has not run yet
 * @delay_unit: the hidden unit that counts instructions until the next delivery
 */
typedef struct PmuInterrupts {
    uint64_t raised_count, delivered_count, dropped_count, lost_count;
    PmuFaults faults;
    uint32_t drop_next, repeat_next;
    GRand *random;
    bool is_delayed, is_repeat_pending, is_queued;
    PmuUnit *delay_unit;
} PmuInterrupts;

/**
 * PmuCpuState: the core's part of a PmuCpu
 * @bindings: a NULL-terminated array, in the order of overflow handling
 * @own_binding: the binding to PmuCpu.bank
 * @transaction_depth: the number of nested transactions that are open
 * @needs_rearm: the backend must be rearmed when the outermost transaction ends
 * @bql_guard: holds the BQL during a transaction, if an observer requires it
 * @cycle_mode: the cycle mode in effect, which top-down analysis can override
 * @model_sample_events: the part of PmuRequirements.sample_events that the
 *     model has requested
 * @totals: the total of each event over the periods in which it was selected
 * @overflow_count: the number of overflows of counters that the guest can see
 * @registers: the cached result of pmu_cpu_get_registers(), or NULL
 */
typedef struct PmuCpuState {
    PmuBinding *bindings[PMU_MAX_BANKS + 1];
    PmuBinding *own_binding;
    unsigned transaction_depth;
    bool needs_rearm;
    BQLLockAuto *bql_guard;
    PmuCycleMode cycle_mode;
    PmuEventSet model_sample_events;
    PmuRequirements requirements;
    PmuSampler sampler;
    PmuClockEvents clock;
    PmuInterrupts interrupts;
    PmuEventCounts totals;
    uint64_t overflow_count;
    GArray *registers;
    QSLIST_HEAD(, PmuObserver) observers;
    VMChangeStateEntry *run_state_handler;
} PmuCpuState;

/* Iterate @binding over the bindings of @pmu. */
#define PMU_FOREACH_BINDING(binding, pmu)                                   \
    for (PmuBinding **binding##_slot = (pmu)->state->bindings, *binding;    \
         (binding = *binding##_slot); binding##_slot++)

/* Iterate @observer over the observers of @pmu. */
#define PMU_FOREACH_OBSERVER(observer, pmu)                                 \
    for (PmuObserver *observer = QSLIST_FIRST(&(pmu)->state->observers);    \
         observer; observer = QSLIST_NEXT(observer, next))

/* Call the PmuObserverOps member @callback of each observer of @pmu. */
#define PMU_NOTIFY_OBSERVERS(pmu, callback, ...)                            \
    do {                                                                    \
        PMU_FOREACH_OBSERVER(observer_, pmu) {                              \
            if (observer_->ops->callback) {                                 \
                observer_->ops->callback(observer_, ##__VA_ARGS__);         \
            }                                                               \
        }                                                                   \
    } while (0)

#endif
