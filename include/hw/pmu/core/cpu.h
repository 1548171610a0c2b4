/*
 * The PMU of one vCPU, and the transactions that change it
 *
 * A model embeds a PmuCpu.  It decodes its registers into event configurations
 * and delivers the performance monitoring interrupt (PMI) when the core reports
 * an overflow.  It does not depend on which backend produces the events.
 * docs/devel/architecture.md defines these terms.
 *
 * Unless its comment says otherwise, a function that takes a PmuCpu must be
 * called on that vCPU's thread or while the vCPU is stopped, which the core
 * asserts.  The caller need not hold the BQL.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_CPU_H
#define HW_PMU_CORE_CPU_H

#include "hw/core/cpu.h"
#include "hw/pmu/core/bank-config.h"
#include "hw/pmu/core/describe.h"
#include "hw/pmu/core/isa.h"
#include "hw/pmu/options.h"
#include "hw/pmu/sampling/branches.h"
#include "hw/pmu/sampling/sampler.h"

typedef struct PmuBackend PmuBackend;
typedef struct PmuBinding PmuBinding;
typedef struct PmuCpu PmuCpu;

/* The topology level whose vCPUs share one instance of a unit. */
typedef enum PmuScope {
    PMU_SCOPE_THREAD,
    PMU_SCOPE_CORE,
    PMU_SCOPE_DIE,
    PMU_SCOPE_PACKAGE,
} PmuScope;

/**
 * PmuRegisterSpace: a register address space that qtest and replay can access
 * @name: the name of the space in qtest commands, such as "msr"
 * @read: read register @index; NULL if the space is write-only
 * @write: write register @index; NULL if the space is read-only
 *
 * Both callbacks return false if the same access would fault in the guest.
 */
typedef struct PmuRegisterSpace {
    const char *name;
    bool (*read)(PmuCpu *pmu, uint32_t index, uint64_t *value);
    bool (*write)(PmuCpu *pmu, uint32_t index, uint64_t value);
} PmuRegisterSpace;

/* The result of an attempt to deliver a PMI. */
typedef enum PmuDelivery {
    PMU_DELIVERED,
    PMU_LOST,
    /* The PMI stays pending until the model calls pmu_cpu_deliver_pmi(). */
    PMU_HELD,
} PmuDelivery;

/**
 * PmuCpuOps: the callbacks that a target and its model provide
 * @isa: the description of the target's instruction set
 * @spaces: the register spaces, terminated by an entry with a NULL name
 * @get_topology_id: return an ID that exactly the vCPUs in the same @scope
 *     share.  Migration streams store it.  NULL if vCPUs share no unit.
 * @reset: reset the registers; the core has cleared and stopped the counters
 * @overflow: handle the overflow of the counters in the mask @counters; may
 *     change event configurations and counter values
 * @deliver_pmi: deliver the PMI that pmu_cpu_raise_pmi() requested
 * @is_pmi_pending: return true if the CPU has not yet taken a delivered PMI
 * @list_events: append each PmuEventCode of the model to @list; may be NULL
 * @list_registers: append each PmuRegister of the vCPU's units to @list
 * @peek: return the value of @reg, which is not an alias, without side effects
 * @get_selected_counter: return the index of the counter that a
 *     PMU_REG_INDIRECT register accesses; NULL if there is no such register
 * @get_counter_status: decode the state of counter @n, without side effects
 * @replay_handler: during replay, apply the side effects that the CPU has when
 *     it enters (@entered) or leaves the PMI handler; may be NULL
 *
 * The core calls @reset and @overflow inside a transaction.
 */
typedef struct PmuCpuOps {
    const PmuIsa *isa;
    const PmuRegisterSpace *spaces;
    uint32_t (*get_topology_id)(PmuCpu *pmu, PmuScope scope);
    void (*reset)(PmuCpu *pmu);
    void (*overflow)(PmuCpu *pmu, uint32_t counters);
    PmuDelivery (*deliver_pmi)(PmuCpu *pmu);
    bool (*is_pmi_pending)(PmuCpu *pmu);
    void (*list_events)(PmuCpu *pmu, GArray *list);
    void (*list_registers)(PmuCpu *pmu, GArray *list);
    uint64_t (*peek)(PmuCpu *pmu, const PmuRegister *reg);
    unsigned (*get_selected_counter)(PmuCpu *pmu);
    PmuCounterStatus (*get_counter_status)(PmuCpu *pmu, unsigned n);
    void (*replay_handler)(PmuCpu *pmu, bool entered);
} PmuCpuOps;

/**
 * PmuCpu: the PMU of one vCPU
 * @bank: the vCPU's own counters
 * @name: the name of the model, which the monitor shows
 * @options: the CPU's properties, after pmu_options_complete()
 * @backend: the producer of events; NULL selects the accelerator's default
 *     backend, if it has one
 * @is_observed: at least one PmuObserver is attached
 * @state: private to the core
 *
 * The model sets every field except @is_observed and @state before it calls
 * pmu_cpu_realize().
 */
struct PmuCpu {
    PmuBank bank;
    const char *name;
    CPUState *cpu;
    const PmuCpuOps *ops;
    const PmuOptions *options;
    const PmuBackend *backend;
    bool is_observed;
    struct PmuCpuState *state;
};

/* Return true if @quirk, a deviation from the hardware, is enabled. */
static inline bool pmu_cpu_has_quirk(const PmuCpu *pmu, unsigned quirk)
{
    return pmu->options->quirks & (1u << quirk);
}

/* Return true if the calling thread, which holds the BQL, may access @pmu. */
bool pmu_cpu_is_accessible(PmuCpu *pmu);

/*
 * Add all events that precede the current instruction to the counters.  Call
 * this before reading a counter.
 */
void pmu_cpu_sync(PmuCpu *pmu);

/*
 * Begin and commit a transaction.  Event configurations and counter values may
 * change only inside one.  A change takes effect after the instruction that
 * makes it; that instruction must end its TB and must no longer be able to
 * fault.  Transactions may nest.
 */
void pmu_cpu_begin(PmuCpu *pmu);
void pmu_cpu_commit(PmuCpu *pmu);

/*
 * Begin a transaction without collecting pending events, because the counter
 * values have just been loaded or reset.
 */
void pmu_cpu_begin_after_load(PmuCpu *pmu);

/* Begin a transaction in which the current instruction has not retired. */
void pmu_cpu_begin_mid_insn(PmuCpu *pmu);

/* Return the mask of the vCPU's own counters that are running. */
uint32_t pmu_cpu_get_running_mask(const PmuCpu *pmu);

/* Return the mask of the counters that count @event at the current level. */
uint32_t pmu_cpu_get_counting_mask(const PmuCpu *pmu, PmuEvent event);

/* Count @count synthetic occurrences of @event at privilege level @level. */
void pmu_cpu_inject_event(PmuCpu *pmu, unsigned level, PmuEvent event,
                          uint64_t count);

/*
 * Count @counts[level] for each level in @level_mask, and only then handle the
 * resulting overflows.
 */
void pmu_cpu_inject_counts(PmuCpu *pmu, uint8_t level_mask,
                           const PmuEventCounts counts[PMU_LEVELS]);

/*
 * Count one @event that the current instruction or exception causes.  An
 * instruction that calls this must end its TB, as for pmu_cpu_begin().
 */
void pmu_cpu_count_event(PmuCpu *pmu, PmuEvent event);

/* Add @count to the vCPU's own counter @index, inside a transaction. */
void pmu_cpu_add_count(PmuCpu *pmu, unsigned index, uint64_t count);

/* Add @count to counter @index of @binding's bank, inside a transaction. */
void pmu_cpu_add_bank_count(PmuBinding *binding, unsigned index,
                            uint64_t count);

/*
 * Report that the vCPU is now at privilege level @level, or is halted if @level
 * is PMU_LEVELS.  Backends call this while PmuRequirements.uses_clock is set.
 */
void pmu_cpu_set_level(PmuCpu *pmu, unsigned level);

/* Report that the guest has entered (@in_handler) or left its PMI handler. */
void pmu_cpu_set_in_handler(PmuCpu *pmu, bool in_handler);

#endif
