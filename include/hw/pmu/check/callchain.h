/*
 * Guest callchains, which locate a driver's violation in its code
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CHECK_CALLCHAIN_H
#define HW_PMU_CHECK_CALLCHAIN_H

#include "qapi/qapi-builtin-types.h"

/* This depth reaches past Linux's accessors of PCI configuration space. */
#define PMU_CALLCHAIN_DEPTH 12

/**
 * PmuCallchain: a stack trace of the guest
 * @cpu: the index of the vCPU, or -1 if there is none
 * @depth: the number of valid entries in @pc
 * @pc: the address of an instruction, followed by the return addresses
 */
typedef struct PmuCallchain {
    int cpu;
    unsigned depth;
    uint64_t pc[PMU_CALLCHAIN_DEPTH];
} PmuCallchain;

/* Return the current callchain of @cpu, which is empty if @cpu is NULL. */
PmuCallchain pmu_callchain_capture(CPUState *cpu);

/* Append @pc if there is room, and return false once @callchain is full. */
static inline bool pmu_callchain_append(PmuCallchain *callchain, uint64_t pc)
{
    if (callchain->depth < PMU_CALLCHAIN_DEPTH) {
        callchain->pc[callchain->depth++] = pc;
    }
    return callchain->depth < PMU_CALLCHAIN_DEPTH;
}

/* Return the addresses of @callchain as a newly allocated QAPI list. */
uint64List *pmu_callchain_to_list(const PmuCallchain *callchain);

#endif
