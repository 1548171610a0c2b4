/*
 * x86 PMUs: tables that describe a model's MSRs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_I386_PMU_COMMON_MSR_H
#define TARGET_I386_PMU_COMMON_MSR_H

#include "pmu/common/state.h"

/* X86PmuMsrRepeat selects the number of MSRs that an X86PmuMsr describes. */
typedef enum X86PmuMsrRepeat {
    X86_PMU_REPEAT_COUNT,
    X86_PMU_EACH_LEGACY,
    X86_PMU_EACH_GENERAL,
    X86_PMU_EACH_FIXED,
    X86_PMU_EACH_OFFCORE,
    X86_PMU_EACH_LBR,
} X86PmuMsrRepeat;

/**
 * X86PmuMsr: a range of similar MSRs
 * @first: the index of the first MSR
 * @name: as in PmuRegister, with a '#' in place of each MSR's number
 * @repeat: selects the number of MSRs in the range
 * @stride: the difference between consecutive MSR indexes; 0 means 1
 * @number: the number in the name of the first MSR
 * @fields, @flags: as in PmuRegister.  PMU_REG_RESTORABLE is implied for a
 *                  writable
 *     MSR that is not an alias.
 * @is_counter: the MSR with the accessor argument n holds counter n
 * @count: the number of MSRs for X86_PMU_REPEAT_COUNT; 0 means 1
 * @base: the accessor argument @n of the first MSR
 * @shared: several vCPUs share the MSRs, so an access takes the BQL
 * @required_features: the X86PmuFeature bits without which the MSRs are absent
 * @rdpmc_index: in a unit, the RDPMC index of the first MSR, or 0 for none
 * @after_read: called when the guest has read an MSR; may be NULL
 * @write: NULL if the MSRs are read-only
 * @get_write_mask: return the bits that a write can set without #GP; NULL if it
 *     can set all bits
 *
 * A row with a zero @first terminates a table.
 */
typedef struct X86PmuMsr {
    uint32_t first;
    const char *name;
    X86PmuMsrRepeat repeat;
    uint8_t stride;
    uint8_t number;
    const PmuField *fields;
    uint8_t flags;
    bool is_counter;
    uint8_t count;
    uint8_t base;
    bool shared;
    uint32_t required_features;
    uint32_t rdpmc_index;
    uint64_t (*read)(X86Pmu *pmu, unsigned n);
    void (*after_read)(X86Pmu *pmu);
    void (*write)(X86Pmu *pmu, unsigned n, uint64_t value);
    uint64_t (*get_write_mask)(X86Pmu *pmu);
} X86PmuMsr;

/*
 * Define read_@name() and write_@name() for @lvalue, which may use pmu and n.
 */
#define X86_PMU_ACCESSORS(name, lvalue)                                     \
    static uint64_t read_##name(X86Pmu *pmu, unsigned n)                    \
    {                                                                       \
        return lvalue;                                                      \
    }                                                                       \
                                                                            \
    static void write_##name(X86Pmu *pmu, unsigned n, uint64_t value)       \
    {                                                                       \
        (lvalue) = value;                                                   \
    }

/* These values index a PMU's MSR tables.  Each unit has a table of its own. */
enum {
    X86_PMU_CORE_MSRS,
    X86_PMU_LBR_MSRS,
    X86_PMU_PRECISE_MSRS,
    X86_PMU_UNIT_MSRS,
    X86_PMU_TABLE_COUNT = X86_PMU_UNIT_MSRS + X86_PMU_MAX_UNITS
};

/* Return the MSR table of @pmu at index @table, or NULL if it is absent. */
const X86PmuMsr *x86_pmu_get_msr_table(X86Pmu *pmu, unsigned table);

/* Return the number of MSRs that the row @msr describes on @pmu. */
unsigned x86_pmu_get_msr_count(X86Pmu *pmu, const X86PmuMsr *msr);

/*
 * Return the row for the MSR @index, and set @n to the argument for its
 * accessors.  Return NULL if @pmu has no such MSR.
 */
const X86PmuMsr *x86_pmu_find_msr(X86Pmu *pmu, uint32_t index, unsigned *n);

/* Return the index of the table with the MSR @index, or X86_PMU_TABLE_COUNT. */
unsigned x86_pmu_find_msr_table(X86Pmu *pmu, uint32_t index);

/*
 * Return true if the MSR @index belongs to the PMU of any x86 CPU.  Such an MSR
 * must fault where it is absent: software probes for it, and would take a
 * successful read of 0 to mean that it is present.
 */
bool x86_pmu_is_known_msr(uint32_t index);

/* Return 0, as the read accessor of an MSR that has no readable value. */
uint64_t x86_pmu_read_zero(X86Pmu *pmu, unsigned n);

#endif
