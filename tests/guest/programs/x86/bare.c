/*
 * A bare-metal guest, for what Linux does not let a program see
 *
 * It prints a line of numbers for each experiment, which test_bare_metal.py
 * judges.  Only counter 0 is used, which all the models enable alike.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "runtime.h"
#include "bare.h"

#define PMI_VECTOR   0x43
#define TIMER_VECTOR 0x44

#define CR4_PCE      0x100
#define WRMSR_SIZE   2

uint32_t selector_msr, interrupted_at, interrupts, result, watched;
static uint32_t counter_msr, branches, data_misses;

static void set_up_machine(void)
{
    unsigned level, vendor, unused;
    bool amd;

    __cpuid(0, level, vendor, unused, unused);
    amd = vendor == signature_AMD_ebx;
    selector_msr = amd ? 0xc0010000 : 0x186;
    counter_msr = amd ? 0xc0010004 : 0xc1;
    branches = amd ? 0xc2 : 0xc4;
    data_misses = amd ? 0x41 : level < 10 ? 0x45 : 0x0151;

    set_gate(0, skip);
    set_gate(1, resume);
    set_gate(2, note_nmi);
    set_gate(4, resume);
    set_gate(6, skip);
    set_gate(13, skip_with_error);
    set_gate(0x40, resume);
    set_gate(0x42, leave_user);
    set_gate(PMI_VECTOR, note_vector);
    set_gate(TIMER_VECTOR, acknowledge);

    set_up_tables();
    APIC(0xf0) = 0x1ff;
    APIC(0x350) = 0x10000; /* no interrupts from the PIC */
    APIC(0x320) = TIMER_VECTOR;
}

static void set_counter(int64_t value)
{
    asm volatile("wrmsr" : : "c"(counter_msr), "A"(value));
}

static uint32_t count(Code *code, unsigned n, unsigned rings)
{
    uint64_t value;

    set_counter(0);
    with_counter(code, n, INSTRUCTIONS | rings | EN);
    asm volatile("rdpmc" : "=A"(value) : "c"(0));
    return value;
}

/* What 100 more rounds add: in user mode, in the kernel, and in both. */
static void print_rounds(const char *name, Code *code)
{
    print_name(name);
    for (unsigned rings = USR; rings <= (USR | OS); rings += USR) {
        print_number(count(code, 200, rings) - count(code, 100, rings));
    }
}

/* For periods from 1 to @max: the interrupt's distance from @origin. */
static void print_landings(const char *name, Code *code, unsigned event,
                           int max, uint32_t lvtpc, uintptr_t origin)
{
    static uint32_t untouched = 4 << 20;

    print_name(name);
    for (int period = 1; period <= max; period++) {
        interrupts = 0;
        untouched += 4096;
        APIC(LVTPC) = lvtpc;
        set_counter(-period);
        with_counter(code, untouched, event | OS | INT | EN);
        print_number(interrupts == 1 ? interrupted_at - origin : 999);
    }
}

#define ROUNDS(code) print_rounds(#code, code)
#define LANDINGS(name, code, event, max, lvtpc) \
    print_landings(name, code, event, max, lvtpc, (uintptr_t)code + WRMSR_SIZE)

int main(void)
{
    set_up_machine();

    print_name("nothing");
    print_number(count(nothing, 0, OS));
    print_name("between_reads");
    count(between_reads, 0, OS);
    print_number(result);

    ROUNDS(undefined);
    ROUNDS(divide);
    ROUNDS(software_interrupt);
    ROUNDS(absent_gate);
    ROUNDS(into_mid_block);
    ROUNDS(device);
    ROUNDS(single_step);
    ROUNDS(halt);
    ROUNDS(bad_rdpmc);
    ROUNDS(user_calls);
    print_rounds("user_rdpmc_denied", user_rdpmc);
    asm volatile("mov %0, %%cr4" : : "r"(CR4_PCE));
    print_rounds("user_rdpmc_allowed", user_rdpmc);

    asm volatile("mov %0, %%dr0; mov %1, %%dr7"
                 : : "r"(&watched), "r"(0xd0001));
    ROUNDS(watchpoint);
    asm volatile("mov %0, %%dr7" : : "r"(0));

    LANDINGS("nmi", run_of_nops, INSTRUCTIONS, 40, LVT_NMI);
    LANDINGS("branch", run_of_jumps, branches, 10, LVT_NMI);
    LANDINGS("miss", run_of_misses, data_misses, 10, LVT_NMI);
    LANDINGS("shadow", run_with_shadow, INSTRUCTIONS, 2, LVT_NMI);
    LANDINGS("wake", run_with_halt, INSTRUCTIONS, 1, LVT_NMI);
    print_landings("trap", run_with_trap, INSTRUCTIONS, 1, LVT_NMI,
                   (uintptr_t)resume);
    asm volatile("sti");
    LANDINGS("vector", run_of_nops, INSTRUCTIONS, 40, PMI_VECTOR);

    print_name("done");
    asm volatile("outb %0, $0xf4" : : "a"((char)0));
    return 0;
}
