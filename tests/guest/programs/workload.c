/*
 * Runs the test loops in a guest
 *
 * workload run LOOP N TASKS       each of TASKS processes runs N rounds
 * workload count LOOP N GROUP...  for each GROUP, print what N more rounds add
 *
 * A group is TYPE:CONFIG:RINGS[,...], its rings "u", "k" or "uk".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <err.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define MEMORY_SIZE (256 << 20)
#define MAX_GROUP   4

typedef void Loop(unsigned long n, char *memory);

/* The architecture's loops.S has these, or some of them. */
#define ASSEMBLY_LOOPS(X) \
    X(plain) X(faults) X(branches) X(rep) X(syscall) X(atomic) X(helpers) \
    X(modifying) X(special1) X(special2) X(special3) X(special4) X(flush) \
    X(flush_code) X(fill) X(generated)

#define DECLARE(name) __attribute__((weak)) Loop loop_##name;
ASSEMBLY_LOOPS(DECLARE)

static uint32_t next_random(uint32_t x)
{
    x ^= x << 13;
    x ^= x >> 17;
    return x ^ x << 5;
}

static void loop_coin(unsigned long n, char *memory)
{
    for (uint32_t x = 1; n--; x = next_random(x)) {
        if (x & 0x100) {
            /* volatile, so that the branch stays a branch */
            *(volatile char *)memory = 1;
        }
    }
}

/* volatile, so that the loads stay */
static void scatter(unsigned long n, const volatile char *memory, uint32_t size)
{
    for (uint32_t x = 1; n--; x = next_random(x)) {
        memory[x & (size - 1)];
    }
}

static void loop_wide(unsigned long n, char *memory)
{
    scatter(n, memory, 128 << 20);
}

static void loop_narrow(unsigned long n, char *memory)
{
    scatter(n, memory, 4096);
}

/* Four times a first-level cache. */
static void loop_medium(unsigned long n, char *memory)
{
    memset(memory, 1, 128 << 10);
    scatter(n, memory, 128 << 10);
}

/* Copies n KiB ten times, as the C library sees fit. */
static void loop_copy(unsigned long n, char *memory)
{
    for (int i = 0; i < 10; i++) {
        memcpy(memory + MEMORY_SIZE / 2, memory, n << 10);
        asm volatile("" : : : "memory");
    }
}

static int compare(const void *a, const void *b)
{
    return memcmp(a, b, 1) ?: *(const int *)a - *(const int *)b;
}

static void loop_sort(unsigned long n, char *memory)
{
    uint32_t *numbers = (uint32_t *)memory, x = 1;

    for (unsigned long i = 0; i < n; i++) {
        x = next_random(x);
        numbers[i] = x >> 2;
    }
    qsort(numbers, n, sizeof(*numbers), compare);
}

static Loop *find_loop(const char *name)
{
#define ENTRY(name) { #name, loop_##name },
    static const struct {
        const char *name;
        Loop *loop;
    } loops[] = {
        ASSEMBLY_LOOPS(ENTRY) ENTRY(coin) ENTRY(wide) ENTRY(narrow) ENTRY(sort)
        ENTRY(medium) ENTRY(copy)
    };

    for (size_t i = 0; i < sizeof(loops) / sizeof(loops[0]); i++) {
        if (strcmp(name, loops[i].name) == 0 && loops[i].loop) {
            return loops[i].loop;
        }
    }
    errx(2, "no loop %s", name);
}

static char *fresh_memory(void)
{
    char *memory = mmap(NULL, MEMORY_SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (memory == MAP_FAILED) {
        err(1, "mmap");
    }
    /* The tests count on a fault, and on a TLB entry, for each small page. */
    madvise(memory, MEMORY_SIZE, MADV_NOHUGEPAGE);
    return memory;
}

static unsigned long long number(const char *text)
{
    unsigned long long value;

    if (sscanf(text, "%llu", &value) != 1) {
        errx(2, "%s is no number", text);
    }
    return value;
}

static int open_event(char *text, int leader)
{
    struct perf_event_attr attr = {
        .size = sizeof(attr),
        .disabled = leader < 0,
        .pinned = leader < 0,
        .read_format = PERF_FORMAT_GROUP,
    };
    int fd;

    attr.type = number(strsep(&text, ":"));
    attr.config = number(strsep(&text, ":"));
    attr.exclude_user = !strchr(text, 'u');
    attr.exclude_kernel = attr.exclude_hv = !strchr(text, 'k');
    fd = syscall(SYS_perf_event_open, &attr, 0, -1, leader, 0);
    if (fd < 0) {
        err(1, "event %u:0x%llx", attr.type, (unsigned long long)attr.config);
    }
    return fd;
}

/* @counts is the group's size, then its counts. */
static __attribute__((noipa))
void measure(int leader, Loop *loop, unsigned long n, int64_t *counts)
{
    char *memory = fresh_memory();

    ioctl(leader, PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP);
    ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
    loop(n, memory);
    ioctl(leader, PERF_EVENT_IOC_DISABLE, 0);
    if (read(leader, counts, (1 + MAX_GROUP) * sizeof(*counts)) <= 0) {
        errx(1, "the group did not fit on the PMU");
    }
    munmap(memory, MEMORY_SIZE);
}

static void count(Loop *loop, unsigned long n, char *group)
{
    int64_t once[1 + MAX_GROUP], twice[1 + MAX_GROUP];
    int fds[MAX_GROUP] = { -1 }, size = 0;

    for (; group && size < MAX_GROUP; size++) {
        fds[size] = open_event(strsep(&group, ","), fds[0]);
    }
    measure(fds[0], loop, n, once);
    measure(fds[0], loop, 2 * n, twice);
    for (int i = 1; i <= size; i++) {
        printf("%lld ", (long long)(twice[i] - once[i]));
        close(fds[i - 1]);
    }
}

static void run(Loop *loop, unsigned long n, unsigned long tasks)
{
    for (unsigned long i = 1; i < tasks; i++) {
        if (fork() == 0) {
            loop(n, fresh_memory());
            _exit(0);
        }
    }
    loop(n, fresh_memory());
    for (unsigned long i = 1; i < tasks; i++) {
        wait(NULL);
    }
}

int main(int argc, char **argv)
{
    Loop *loop;
    unsigned long n;

    if (argc < 5) {
        errx(2, "see the top of workload.c");
    }
    loop = find_loop(argv[2]);
    n = number(argv[3]);

    if (strcmp(argv[1], "run") == 0) {
        run(loop, n, number(argv[4]));
        return 0;
    }
    for (int i = 4; i < argc; i++) {
        count(loop, n, argv[i]);
    }
    printf("\n");
    return 0;
}
