/*
 * Two events run, one on each counter; then the upper is stopped for a while
 *
 * Prints what each has counted after ROUNDS rounds of both, of the lower alone,
 * and of both again.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <err.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ROUNDS 100000

#define UPPER_INSTRUCTIONS 0x010001
#define LOWER_NOPS         0x140002

/* In loops.S. */
typedef void Loop(unsigned long n, char *memory);
Loop loop_special4;

static int open_raw(uint64_t config)
{
    struct perf_event_attr attr = {
        .size = sizeof(attr),
        .type = PERF_TYPE_RAW,
        .config = config,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    int fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);

    if (fd < 0) {
        err(1, "perf_event_open");
    }
    return fd;
}

static void print_count(int fd)
{
    unsigned long count;

    if (read(fd, &count, sizeof(count)) != sizeof(count)) {
        err(1, "read");
    }
    printf("%lu\n", count);
}

int main(void)
{
    int upper = open_raw(UPPER_INSTRUCTIONS), lower = open_raw(LOWER_NOPS);

    loop_special4(ROUNDS, NULL);
    ioctl(upper, PERF_EVENT_IOC_DISABLE, 0);
    print_count(upper);
    print_count(lower);

    loop_special4(ROUNDS, NULL);
    print_count(upper);
    print_count(lower);

    ioctl(upper, PERF_EVENT_IOC_ENABLE, 0);
    loop_special4(ROUNDS, NULL);
    print_count(upper);
    print_count(lower);
    return 0;
}
