/*
 * qtests of the x86 PMUs
 *
 * These numbers come from the vendors' manuals, not from the models' headers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TESTS_QTEST_PMU_X86_H
#define TESTS_QTEST_PMU_X86_H

#include "libpmu.h"

#define PERFCTR0       0xc1
#define EVNTSEL0       0x186
#define OFFCORE_RSP0   0x1a6
#define DEBUGCTL       0x1d9
#define FIXED_CTR0     0x309
#define CAPABILITIES   0x345
#define FIXED_CTRL     0x38d
#define GLOBAL_STATUS  0x38e
#define GLOBAL_CTRL    0x38f
#define OVF_CTRL       0x390
#define STATUS_SET     0x391
#define GLOBAL_INUSE   0x392
#define A_PMC0         0x4c1
#define K7_EVNTSEL0    0xc0010000
#define K7_PERFCTR0    0xc0010004
#define AMD_CTL0       0xc0010200
#define AMD_CTR0       0xc0010201
#define AMD_STATUS     0xc0000300
#define AMD_GLOBAL_CTL 0xc0000301
#define AMD_STATUS_CLR 0xc0000302
#define AMD_STATUS_SET 0xc0000303

#define USR      (1u << 16)
#define OS       (1u << 17)
#define EDGE     (1u << 18)
#define INT      (1u << 20)
#define ANY      (1u << 21)
#define EN       (1u << 22)
#define INV      (1u << 23)
#define CMASK(n) ((uint64_t)(n) << 24)

#define INSTRUCTIONS 0xc0
#define EFER_SVME    (1u << 12)

#define APIC_SVR   0xf0
#define APIC_IRR   0x200
#define APIC_LVTPC 0x340
#define LVT_NMI    0x400
#define LVT_MASKED 0x10000

#define BITS(n) (UINT64_MAX >> (64 - (n)))

/* Counter n is at @counter + n * @stride, and likewise its selector. */
typedef struct Cpu {
    const char *name;
    const char *option;
    uint32_t selector, counter, stride;
    unsigned general, width;
    unsigned intel_version;
    bool amd;
} Cpu;

/* The machine under test. */
extern QTestState *qts;

/* Start it with this -cpu, to which vpmu=on is added, and LVTPC as an NMI. */
void start(const char *option);

/* Move it to a new QEMU. */
void move_machine(void);

/* Register @test for each Cpu, or to start a machine of its own. */
void add_for_each_cpu(const char *name, void (*test)(const Cpu *cpu));
void add_test(const char *name, const char *option, void (*test)(void));

uint64_t rdmsr(uint32_t index);
void wrmsr(uint32_t index, uint64_t value);
bool wrmsr_faults(uint32_t index, uint64_t value);
bool msr_exists(uint32_t index);
void inject(const char *event, uint64_t count);

/* Whether an NMI was pending. */
bool take_nmi(void);

/* A write of any one bit faults unless that is @valid. */
void assert_writable(uint32_t msr, uint64_t valid);

#define assert_msr(index, value) g_assert_cmphex(rdmsr(index), ==, value)

void add_register_tests(void);
void add_event_tests(void);
void add_driver_tests(void);
void add_migration_tests(void);
void add_p4_tests(void);
void add_uncore_tests(void);
void add_pebs_tests(void);
void add_icelake_tests(void);
void add_zen_tests(void);

#endif
