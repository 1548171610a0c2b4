/*
 * What the bare-metal guests share: output, descriptor tables and the APIC
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <cpuid.h>
#include <stdbool.h>
#include <stdint.h>

/* A device register, and so volatile. */
#define APIC(offset) (*(volatile uint32_t *)(0xfee00000 + (offset)))
#define LVTPC        0x340
#define LVT_NMI      0x400

#define USR (1 << 16)
#define OS  (1 << 17)
#define INT (1 << 20)
#define EN  (1 << 22)

#define INSTRUCTIONS 0xc0

static uint64_t idt[0x45];

static void put(char c)
{
    asm volatile("outb %0, $0xe9" : : "a"(c));
}

static void put_digits(uint32_t n)
{
    if (n >= 10) {
        put_digits(n / 10);
    }
    put('0' + n % 10);
}

static void print_number(uint32_t n)
{
    put(' ');
    put_digits(n);
}

static void print_name(const char *name)
{
    put('\n');
    while (*name) {
        put(*name++);
    }
}

static void set_gate(unsigned vector, void *handler)
{
    uint64_t address = (uintptr_t)handler;

    idt[vector] = (address & 0xffff) | 0x08 << 16 | 0xee00ull << 32 |
                  address >> 16 << 48;
}

static void set_up_tables(void)
{
    static uint32_t trap_stack[256], tss[26];
    static uint64_t gdt[] = {
        0, 0x00cf9a000000ffff, 0x00cf92000000ffff, 0x00cffa000000ffff,
        0x00cff2000000ffff, 0,
    };
    struct __attribute__((packed)) {
        uint16_t limit;
        void *base;
    } gdtr = { sizeof(gdt) - 1, gdt }, idtr = { sizeof(idt) - 1, idt };

    tss[1] = (uintptr_t)&trap_stack[256];
    tss[2] = 0x10;
    gdt[5] = 0x89ull << 40 | (uint64_t)(uintptr_t)tss << 16 | (sizeof(tss) - 1);

    /* Data segments of ring 3 survive the return from it. */
    asm volatile("lgdt %0; lidt %1; ltr %w2; mov %3, %%ds; mov %3, %%es"
                 : : "m"(gdtr), "m"(idtr), "r"(0x28), "r"(0x23) : "memory");
}
