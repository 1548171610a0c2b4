/*
 * Units: counter banks other than a vCPU's own, such as those of an uncore
 *
 * The vCPUs in a unit's scope are its members.  Each member adds its events to
 * the unit's counters when it collects them, so members synchronize only then,
 * and only while one of those counters is running.  A counter to which a single
 * vCPU contributes is exact and has no skid.  A vCPU sees another vCPU's events
 * as of that vCPU's last collection, which is at most one budget old.
 *
 * The BQL protects a unit unless its scope is PMU_SCOPE_THREAD.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_UNIT_H
#define HW_PMU_CORE_UNIT_H

#include "hw/pmu/core/cpu.h"

typedef struct PmuUnit PmuUnit;

/**
 * PmuUnitOps: the definition of one type of unit
 * @name: the name that the monitor shows; NULL if guests cannot see the unit
 * @scope: the topology level whose vCPUs share one instance
 * @size: the size of the model's structure, whose first member is a PmuUnit
 * @vmsd: the migration state, whose post_load must call pmu_unit_post_load();
 *     may be NULL
 * @init: initialize the bank and the model's state; @first is the first member
 * @finalize: free what @init allocated; may be NULL
 * @reset: reset the registers, after the core has cleared the counters; may be
 *     NULL
 * @get_event_config: return the events that @member contributes to counter @n
 * @get_counter_status: decode the state of counter @n, for any member and
 *     without side effects; may be NULL only if @name is NULL
 * @overflow: handle the overflow of the counters in the mask @counters, after
 *     which the core calls @get_event_config again; NULL if counters only wrap
 */
typedef struct PmuUnitOps {
    const char *name;
    PmuScope scope;
    size_t size;
    const VMStateDescription *vmsd;
    void (*init)(PmuUnit *unit, PmuCpu *first);
    void (*finalize)(PmuUnit *unit);
    void (*reset)(PmuUnit *unit);
    PmuEventConfig (*get_event_config)(PmuUnit *unit, PmuCpu *member,
                                       unsigned n);
    PmuCounterStatus (*get_counter_status)(PmuUnit *unit, unsigned n);
    void (*overflow)(PmuUnit *unit, uint32_t counters);
} PmuUnitOps;

/**
 * PmuUnit: one instance of a unit
 * @bank: the unit's counters
 * @state: private to the core
 */
struct PmuUnit {
    PmuBank bank;
    struct PmuUnitState *state;
};

/*
 * Make @pmu a member of the unit of type @ops whose scope contains it, and
 * return that unit.  A unit exists for as long as it has members.  Call this
 * after pmu_cpu_realize().
 */
PmuUnit *pmu_unit_join(PmuCpu *pmu, const PmuUnitOps *ops);

/* Remove @binding's vCPU from its unit and free @binding, during unrealize. */
void pmu_unit_leave(PmuBinding *binding);

/* Return the unit of type @ops that @pmu is a member of, or NULL. */
PmuUnit *pmu_cpu_find_unit(const PmuCpu *pmu, const PmuUnitOps *ops);

/* Return member number @index, in the order of joining, or NULL. */
PmuCpu *pmu_unit_get_member(const PmuUnit *unit, unsigned index);

/*
 * Have the members reload their event configurations, any of which may have
 * changed.  @counter_mask has the counters whose value or format has changed.
 */
void pmu_unit_update(PmuUnit *unit, uint32_t counter_mask);

/*
 * Reload the event configurations of a unit with PMU_SCOPE_THREAD, inside a
 * transaction of its only member.
 */
void pmu_unit_update_local(PmuUnit *unit);

/* Resume counting after @unit's state was replaced with the VM stopped. */
void pmu_unit_post_load(PmuUnit *unit);

/* Add @count, which no vCPU event caused, to counter @index of @unit. */
void pmu_unit_add_count(PmuUnit *unit, unsigned index, uint64_t count);

#endif
