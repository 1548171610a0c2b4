/*
 * The description of an instruction set, which each target provides
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_ISA_H
#define HW_PMU_CORE_ISA_H

#include "hw/core/cpu.h"
#include "hw/pmu/core/events.h"

/* The default lowest kernel address of a 32-bit Linux guest. */
#define PMU_KERNEL_BASE_32 0xc0000000

/* A TCG helper @function whose memory accesses cause the given @events. */
typedef struct PmuHelperEvents {
    const void *function;
    PmuEventSet events;
} PmuHelperEvents;

struct PmuCallchain;
struct TCGv_i64_d;

/**
 * PmuIsa: the properties of an instruction set
 * @level_names: the names of the privilege levels, for the monitor and qtest;
 *     NULL after the last level
 * @get_level: return the current privilege level, which the TB flags must
 *     determine
 * @get_callers: append the probable return addresses of the current function
 *     and its callers to @callchain
 *
 * Only the TCG backend uses the remaining members:
 *
 * @helpers: the helpers that access memory, terminated by a NULL function
 * @get_address_space: return a value that identifies the current page tables
 * @get_kernel_base: return the lowest address that all address spaces map
 *     identically; NULL selects the upper half of the 64-bit range
 * @are_irqs_masked: return true if interrupts are disabled, as in a handler
 * @may_be_soft_masked: return true if the running code may have masked
 *     interrupts in software, which @are_irqs_masked cannot detect; may be NULL
 * @is_trap: after a helper has raised exception_index without unwinding, return
 *     true if the exception is a trap, so that its instruction has retired
 * @gen_pc: at the start of a TB with CF_PCREL, emit code that sets @pc to the
 *     TB's full virtual address; NULL if the target does not use CF_PCREL
 * @get_buffer_mmu_index: return the MMU index that translates the addresses of
 *     the PMU's buffers; NULL if the PMU has no buffers
 */
typedef struct PmuIsa {
    const char *level_names[PMU_LEVELS];
    unsigned (*get_level)(CPUState *cpu);
    void (*get_callers)(CPUState *cpu, struct PmuCallchain *callchain);
    const PmuHelperEvents *helpers;
    uint64_t (*get_address_space)(CPUState *cpu);
    uint64_t (*get_kernel_base)(CPUState *cpu);
    bool (*are_irqs_masked)(CPUState *cpu);
    bool (*may_be_soft_masked)(CPUState *cpu);
    bool (*is_trap)(CPUState *cpu);
    void (*gen_pc)(CPUState *cpu, struct TCGv_i64_d *pc);
    int (*get_buffer_mmu_index)(CPUState *cpu);
} PmuIsa;

#endif
