/*
 * A model's description of its registers and counters
 *
 * The monitor, the gdbstub, the driver checks and the recorder all work from
 * these descriptions, and contain no code for a particular model.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_DESCRIBE_H
#define HW_PMU_CORE_DESCRIBE_H

#include "hw/pmu/core/counter.h"
#include "hw/pmu/rules.h"

struct PmuBinding;
struct PmuCpu;

/* A bit field of a register.  A NULL @name terminates a table of these. */
typedef struct PmuField {
    const char *name;
    uint8_t shift;
    uint8_t length;
} PmuField;

/* The PmuField for a FIELD() of hw/core/registerfields.h. */
#define PMU_FIELD(reg, field) \
    { #field, R_##reg##_##field##_SHIFT, R_##reg##_##field##_LENGTH }

typedef enum PmuRegisterFlags {
    /* The register has no state: it is a command or a view of another one. */
    PMU_REG_ALIAS = 1 << 0,
    /* Writing the register's value to a freshly reset PMU restores it. */
    PMU_REG_RESTORABLE = 1 << 1,
    /* The register's reset value is not 0. */
    PMU_REG_NONZERO_RESET = 1 << 2,
    /* The register is in a large array; the monitor omits it while it is 0. */
    PMU_REG_SPARSE = 1 << 3,
    /* The register's value depends on data that a recording does not have. */
    PMU_REG_UNRECORDED = 1 << 4,
    /* The register accesses the counter of PmuCpuOps.get_selected_counter. */
    PMU_REG_INDIRECT = 1 << 5,
    /* The register is outside the PMU; no violation is attributed to writes. */
    PMU_REG_EXTERNAL = 1 << 6,
} PmuRegisterFlags;

/**
 * PmuRegister: the description of one register
 * @name: the name in the vendor's manual; recordings store it, so it must never
 *     change
 * @space, @index: the register's address, as in PmuRegisterSpace
 * @fields: the register's bit fields; may be NULL
 * @flags: a combination of PmuRegisterFlags
 * @bank, @counters: the bank and the mask of the counters whose values the
 *     register holds, if any
 */
typedef struct PmuRegister {
    const char *name;
    const char *space;
    uint32_t index;
    const PmuField *fields;
    uint32_t flags;
    const PmuBank *bank;
    uint32_t counters;
} PmuRegister;

/* Append @reg to @list, replacing a '#' in its name with @number. */
void pmu_register_add(GArray *list, PmuRegister reg, unsigned number);

/* Return the registers of all of @pmu's units, terminated by a NULL name. */
const PmuRegister *pmu_cpu_get_registers(struct PmuCpu *pmu);

/* Return the entry of @table for register @index of @space, or NULL. */
const PmuRegister *pmu_register_find(const PmuRegister *table,
                                     const char *space, uint32_t index);

/* Return the entry of @table that has @name, ignoring case, or NULL. */
const PmuRegister *pmu_register_find_by_name(const PmuRegister *table,
                                             const char *name);

/* Return the name of a register that holds counter @index, or "counter". */
const char *pmu_get_counter_name(const struct PmuBinding *binding,
                                 unsigned index);

/**
 * PmuCounterStatus: the state of one counter, decoded from the registers
 * @selection: 0 if the driver has selected no event; otherwise a value that
 *     changes whenever the selected event changes
 * @stop_reason: why the counter does not count, or NULL if it does
 * @rule: the rule that a driver violates by expecting a count despite
 *     @stop_reason
 * @event_name: what the counter counts, if that is not a vCPU event; or NULL
 * @interrupts: an overflow requests a PMI
 * @cascades: an overflow drives another counter
 * @reloads: an overflow takes a sample and reloads the period automatically
 * @allows_any_period: drivers use periods of nearly the counter's whole range,
 *     so a small start value does not violate PMU_RULE_PERIOD_SIGN
 */
typedef struct PmuCounterStatus {
    uint64_t selection;
    const char *stop_reason;
    PmuRule rule;
    const char *event_name;
    bool interrupts;
    bool cascades;
    bool reloads;
    bool allows_any_period;
} PmuCounterStatus;

/* If @condition holds and @status has no stop reason, set @reason and @rule. */
static inline void pmu_set_stop_reason(PmuCounterStatus *status, bool condition,
                                       PmuRule rule, const char *reason)
{
    if (condition && !status->stop_reason) {
        status->stop_reason = reason;
        status->rule = rule;
    }
}

#endif
