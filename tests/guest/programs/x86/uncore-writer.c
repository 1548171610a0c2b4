/*
 * Count one loop on CPU 1, until there is input, while CPU 0 keeps writing to a
 * running uncore.  Print how many counts were right and wrong.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <err.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ROUNDS          500000
#define GLOBAL_CONTROL  0x391
#define FIRST_SELECTOR  0x3c0
#define UNUSED_SELECTOR 0x3c7
#define MEMORY_READS    0x400f2c

static void move_to(int cpu)
{
    cpu_set_t set;

    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    if (sched_setaffinity(0, sizeof(set), &set) < 0) {
        err(1, "CPU %d", cpu);
    }
}

/* The driver repeats the write for each 8 bytes. */
static void write_for_ever(void)
{
    static const char zeroes[4096];
    int msr = open("/dev/cpu/0/msr", O_WRONLY);

    move_to(0);
    if (pwrite(msr, &(uint64_t) { MEMORY_READS }, 8, FIRST_SELECTOR) < 0 ||
        pwrite(msr, &(uint64_t) { 1 }, 8, GLOBAL_CONTROL) < 0) {
        err(1, "the uncore");
    }
    while (pwrite(msr, zeroes, sizeof(zeroes), UNUSED_SELECTOR) > 0) {
        continue;
    }
    err(1, "/dev/cpu/0/msr");
}

static __attribute__((noipa)) int64_t count(int event, long rounds)
{
    int64_t value;

    ioctl(event, PERF_EVENT_IOC_RESET, 0);
    ioctl(event, PERF_EVENT_IOC_ENABLE, 0);
    asm volatile("1: dec %0; jnz 1b" : "+r"(rounds));
    ioctl(event, PERF_EVENT_IOC_DISABLE, 0);
    if (read(event, &value, sizeof(value)) < 0) {
        err(1, "the event");
    }
    return value;
}

int main(void)
{
    struct perf_event_attr attr = {
        .size = sizeof(attr),
        .config = PERF_COUNT_HW_INSTRUCTIONS,
        .disabled = 1,
        .exclude_kernel = 1,
    };
    pid_t writer = fork();
    int results[2] = { 0 }, event;
    int64_t overhead;

    if (writer == 0) {
        write_for_ever();
    }
    move_to(1);
    event = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
    overhead = count(event, 1) - 2;
    puts("STARTED");
    fflush(stdout);
    while (!poll(&(struct pollfd) { STDIN_FILENO, POLLIN }, 1, 0)) {
        results[count(event, ROUNDS) != overhead + 2 * ROUNDS]++;
    }
    printf("%d right, %d wrong\n", results[0], results[1]);
    return kill(writer, SIGKILL);
}
