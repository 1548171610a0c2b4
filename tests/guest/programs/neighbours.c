/*
 * neighbours DISTANCE: threads on two CPUs each add to a counter of their own
 *
 * The first is at BASE, and the second DISTANCE bytes after it.  The host need
 * not run both vCPUs at once.  So within one line, each thread goes on until it
 * has seen the other's counter move often enough.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>

#define BASE      0x100000000
#define LINE      64
#define STRETCH   1000
#define STRETCHES 2000

static size_t distance;

/* volatile, so that each addition is a load and a store. */
typedef volatile long Counter;

static __attribute__((noipa)) void add(Counter *own)
{
    for (int i = 0; i < STRETCH; i++) {
        ++*own;
    }
}

static void *work(void *argument)
{
    size_t cpu = (size_t)argument;
    Counter *own = (Counter *)(BASE + cpu * distance);
    Counter *other = (Counter *)(BASE + !cpu * distance);
    cpu_set_t cpus;

    CPU_ZERO(&cpus);
    CPU_SET(cpu, &cpus);
    if (sched_setaffinity(0, sizeof(cpus), &cpus) < 0) {
        err(1, "CPU %zu", cpu);
    }
    for (int done = 0; done < STRETCHES; ) {
        long before = distance < LINE ? *other : 0;

        add(own);
        done += distance >= LINE || before < 0 || *other != before;
    }
    *own = -1;
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t thread;

    if (argc != 2 || sscanf(argv[1], "%zu", &distance) != 1) {
        errx(2, "see the top of neighbours.c");
    }
    if (mmap((void *)BASE, 4096, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE | MAP_POPULATE,
             -1, 0) == MAP_FAILED) {
        err(1, "mmap");
    }
    pthread_create(&thread, NULL, work, (void *)1);
    work(0);
    return pthread_join(thread, NULL);
}
