/*
 * A bare-metal PMU driver, which runs the experiments on its command line
 *
 * Its handler has the needs of FreeBSD's: it finds an overflow in the way that
 * hwpmc does on each model, and unmasks the APIC only then, and on AMD never.
 * One spurious interrupt therefore ends the sampling.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "runtime.h"

#define ROUNDS 100000
#define PERIOD 10007

#define GLOBAL_STATUS 0x38e
#define OVF_CTRL      0x390
#define P4_ESCR       0x3b8
#define P4_RUNNING    0x00039000
#define P4_PMI        0x04000000
#define P4_OVF        0x80000000

void nmi_entry(void), leave_user(void), run_user(unsigned n);

static enum { P6, P4, ARCHITECTURAL, AMD } model;
static uint32_t selector, counter, stride = 1, counters = 1, running;
static bool by_rdmsr;
/* Changed by the handler, and so volatile. */
static volatile uint32_t samples, spurious;

static uint64_t rdmsr(uint32_t msr)
{
    uint64_t value;

    asm volatile("rdmsr" : "=A"(value) : "c"(msr));
    return value;
}

static void wrmsr(uint32_t msr, uint64_t value)
{
    asm volatile("wrmsr" : : "c"(msr), "A"(value));
}

static uint64_t read_counter(unsigned n)
{
    uint64_t value;

    if (by_rdmsr || model == P4) {
        return rdmsr(counter + n * stride);
    }
    asm volatile("rdpmc" : "=A"(value) : "c"(n));
    return value;
}

static void detect(void)
{
    unsigned level, vendor, version, flags, unused;

    __cpuid(0, level, vendor, unused, unused);
    __cpuid(1, version, unused, unused, unused);
    if (vendor == signature_AMD_ebx) {
        __cpuid(0x80000001, unused, unused, flags, unused);
        model = AMD;
        stride = flags >> 23 & 1 ? 2 : 1;
        counters = stride == 2 ? 6 : 4;
        selector = stride == 2 ? 0xc0010200 : 0xc0010000;
        counter = stride == 2 ? 0xc0010201 : 0xc0010004;
    } else if ((version >> 8 & 0xf) == 0xf) {
        model = P4;
        selector = 0x36c;
        counter = 0x30c;
    } else {
        model = level < 10 ? P6 : ARCHITECTURAL;
        counters = 2;
        selector = 0x186;
        counter = 0xc1;
    }
}

static void start(unsigned n, int64_t value, uint32_t event, bool interrupt)
{
    wrmsr(counter + n * stride, value);
    if (model == P4) {
        wrmsr(P4_ESCR, 0x04000604);
        running = P4_RUNNING | (interrupt ? P4_PMI : 0);
    } else {
        running = event | USR | EN | (interrupt ? INT : 0);
    }
    wrmsr(selector + n * stride, running);
}

static bool overflowed(void)
{
    switch (model) {
    case P4:
        return rdmsr(selector) & P4_OVF;
    case ARCHITECTURAL:
        return rdmsr(GLOBAL_STATUS) & 1;
    default:
        return !(read_counter(0) >> (model == P6 ? 39 : 47) & 1);
    }
}

void handle_nmi(void)
{
    if (!(running & (INT | P4_PMI)) || !overflowed()) {
        spurious++;
        return;
    }
    samples++;
    wrmsr(selector, 0);
    if (model == ARCHITECTURAL) {
        wrmsr(OVF_CTRL, 1 | 3ull << 62);
    }
    wrmsr(counter, -PERIOD);
    wrmsr(selector, running);
    if (model != AMD) {
        APIC(LVTPC) = LVT_NMI;
    }
}

static void count_event(uint32_t event)
{
    start(0, 0, event, false);
    run_user(ROUNDS);
    wrmsr(selector, 0);
    print_number(read_counter(0));
}

static void count(void)
{
    count_event(INSTRUCTIONS);
}

/* A conditional branch on Zen, and a dispatch stall on its forebears. */
static void count_d1(void)
{
    count_event(0xd1);
}

/* In ring 0, as some hosts' KVM cannot leave it while paging is off. */
static void count_cycles(void)
{
    start(0, 0, OS | (model == AMD ? 0x76 : 0x79), false);
    for (unsigned i = 0; i < ROUNDS; i++) {
        asm volatile("");
    }
    wrmsr(selector, 0);
    print_number(read_counter(0));
}

static void sample(void)
{
    start(0, -PERIOD, INSTRUCTIONS, true);
    run_user(ROUNDS);
    wrmsr(selector, 0);
    print_number(samples);
    print_number(spurious);
}

static void sample_for_ever(void)
{
    start(0, -PERIOD, INSTRUCTIONS, true);
    put('\n');
    for (;;) {
        run_user(ROUNDS);
    }
}

static void wait_for_nmi(void)
{
    uint32_t before = spurious;

    print_name("waiting\n");
    while (spurious == before) {
        continue;
    }
}

/* Every counter counts before and after a pause, from its own start. */
static void pause_midway(void)
{
    for (unsigned n = counters; n--;) {
        start(n, 1000 * n, INSTRUCTIONS, false);
    }
    run_user(ROUNDS);
    wait_for_nmi();
    run_user(ROUNDS);
    print_name("counters");
    for (unsigned n = 0; n < counters; n++) {
        print_number(read_counter(n));
    }
}

static void reprogram(void)
{
    for (unsigned i = 0; i < 10000; i++) {
        wrmsr(selector, EN | (i & 1 ? USR : OS) | (model == AMD ? 0x76 : 0x79));
    }
    wait_for_nmi();
}

static void read_memory_traffic(void)
{
    wrmsr(0x3c0, 0x0f2c | EN);
    wrmsr(0x391, 1);
    for (uintptr_t line = 16 << 20; line < 48 << 20; line += 64) {
        *(volatile char *)line; /* volatile, so that the load stays */
    }
    print_number(rdmsr(0x3b0));
}

static void use_rdmsr(void)
{
    by_rdmsr = true;
}

static bool has_word(const char *line, const char *word)
{
    for (; *line; line++) {
        unsigned n = 0;

        while (word[n] && line[1 + n] == word[n]) {
            n++;
        }
        if (*line == ' ' && !word[n] && line[1 + n] <= ' ') {
            return true;
        }
    }
    return false;
}

void run(const char *line)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } experiments[] = {
        { "rdmsr", use_rdmsr }, { "count", count }, { "d1", count_d1 },
        { "cycles", count_cycles }, { "sample", sample },
        { "uncore", read_memory_traffic }, { "pause", pause_midway },
        { "reprogram", reprogram }, { "for-ever", sample_for_ever },
    };
    uint64_t used = 0;

    detect();
    set_gate(2, nmi_entry);
    set_gate(0x42, leave_user);
    set_up_tables();
    APIC(0xf0) = 0x1ff;
    APIC(0x360) = APIC(LVTPC) = LVT_NMI;

    for (unsigned n = 0; n < counters; n++) {
        used |= rdmsr(selector + n * stride) | rdmsr(counter + n * stride);
    }
    print_name("clean");
    print_number(!used);
    for (unsigned i = 0; i < sizeof(experiments) / sizeof(*experiments); i++) {
        if (has_word(line, experiments[i].name)) {
            print_name(experiments[i].name);
            experiments[i].run();
        }
    }
    print_name("done\n");
    asm volatile("outb %al, $0xf4");
}
