/*
 * Observers of a vCPU's PMU
 *
 * The driver checks, the recorder and replay attach to a PmuCpu as observers,
 * so the core depends on none of them.  An observer never changes a counter.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_OBSERVER_H
#define HW_PMU_CORE_OBSERVER_H

#include "qemu/queue.h"
#include "hw/pmu/core/cpu.h"

typedef struct PmuBufferTransfer PmuBufferTransfer;
typedef struct PmuObserver PmuObserver;

typedef enum PmuRegisterAccessType {
    PMU_READ,
    PMU_WRITE,
    PMU_FAULTING_WRITE,
} PmuRegisterAccessType;

/**
 * PmuRegisterAccess: a guest's access to a PMU register
 * @reg: the register's description, or NULL if the model lists none
 * @space, @index: the register's address, as in PmuRegisterSpace
 * @value: the value that was read or is being written
 */
typedef struct PmuRegisterAccess {
    PmuRegisterAccessType type;
    const PmuRegister *reg;
    const char *space;
    uint32_t index;
    uint64_t value;
} PmuRegisterAccess;

/**
 * PmuObserverOps: the callbacks of an observer, each of which may be NULL
 * @needs_bql: hold the BQL throughout each of the vCPU's transactions, so that
 *     the observer sees those of all vCPUs in their true order
 * @on_access: the guest has read a register, or is about to write one
 * @on_transaction_end: the outermost transaction is ending, or an access was
 *     made outside any transaction
 * @on_events: @counts is about to be counted at privilege level @level
 * @on_add_count: @count, which no vCPU event caused, is about to be added to
 *     counter @index of @binding's bank
 * @on_overflow: the counters in @counter_mask have overflowed, and the model
 *     has not handled that yet
 * @on_sample: @sample is about to be returned to the model
 * @on_queued_pmi: the PMI of pmu_cpu_queue_pmi() is about to be raised
 * @on_pmi: the model has returned @delivery for a PMI
 * @on_handler: the guest is entering (@in_handler) or leaving its PMI handler
 * @on_reset: the vCPU's PMU is about to be reset
 * @on_unit_reset: the unit of @binding is about to be reset
 * @intercept_transfer: replace the result of @transfer and return true, or
 *     return false to let the core access guest memory
 * @on_transfer: @transfer has completed inside a transaction
 * @finalize: free the observer, which has been detached
 *
 * The core holds the BQL for @on_access, @on_overflow and @on_handler.
 */
typedef struct PmuObserverOps {
    bool needs_bql;
    void (*on_access)(PmuObserver *observer, const PmuRegisterAccess *access);
    void (*on_transaction_end)(PmuObserver *observer);
    void (*on_events)(PmuObserver *observer, unsigned level,
                      const PmuEventCounts *counts);
    void (*on_add_count)(PmuObserver *observer, const PmuBinding *binding,
                         unsigned index, uint64_t count);
    void (*on_overflow)(PmuObserver *observer, const PmuBinding *binding,
                        uint32_t counter_mask);
    void (*on_sample)(PmuObserver *observer, const PmuSample *sample);
    void (*on_queued_pmi)(PmuObserver *observer);
    void (*on_pmi)(PmuObserver *observer, PmuDelivery delivery);
    void (*on_handler)(PmuObserver *observer, bool in_handler);
    void (*on_reset)(PmuObserver *observer);
    void (*on_unit_reset)(PmuObserver *observer, const PmuBinding *binding);
    bool (*intercept_transfer)(PmuObserver *observer,
                               PmuBufferTransfer *transfer);
    void (*on_transfer)(PmuObserver *observer,
                        const PmuBufferTransfer *transfer);
    void (*finalize)(PmuObserver *observer);
} PmuObserverOps;

/**
 * PmuObserver: the part of an observer's state that the core uses
 * @pmu: the PMU that the observer is attached to
 * @needs_insn_count: count retired instructions even if no counter selects
 *     them.  The observer may set this; it takes effect as a transaction ends.
 */
struct PmuObserver {
    const PmuObserverOps *ops;
    PmuCpu *pmu;
    bool needs_insn_count;
    QSLIST_ENTRY(PmuObserver) next;
};

/*
 * Attach @observer to @pmu, or detach and finalize it.  The caller holds the
 * BQL and is outside any transaction.
 */
void pmu_observer_attach(PmuObserver *observer, const PmuObserverOps *ops,
                         PmuCpu *pmu);
void pmu_observer_detach(PmuObserver *observer);

/* Return the observer of @pmu that has @ops, or NULL.  @pmu may be NULL. */
PmuObserver *pmu_observer_find(const PmuCpu *pmu, const PmuObserverOps *ops);

/* This is the out-of-line part of pmu_cpu_notify_access(). */
void pmu_observers_notify_access(PmuCpu *pmu, PmuRegisterAccessType type,
                                 const char *space, uint32_t index,
                                 uint64_t value);

/*
 * Notify the observers of an access to register @index of @space.  Report a
 * read after performing it.  Report a write before it has any effect, but after
 * pmu_cpu_begin() if it needs a transaction.  Report anything else that changes
 * an event configuration as a write too.
 */
static inline void pmu_cpu_notify_access(PmuCpu *pmu,
                                         PmuRegisterAccessType type,
                                         const char *space, uint32_t index,
                                         uint64_t value)
{
    if (pmu->is_observed) {
        pmu_observers_notify_access(pmu, type, space, index, value);
    }
}

#endif
