/*
 * lost-updates: two vCPUs increment one variable with no lock, and print it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>

#define ITERATION_COUNT 1000000

/* volatile: each increment must be a load and a store */
static volatile unsigned long counter;

static void *increment_counter(void *cpu_index)
{
    cpu_set_t cpus;

    CPU_ZERO(&cpus);
    CPU_SET((long)cpu_index, &cpus);
    if (sched_setaffinity(0, sizeof(cpus), &cpus) < 0) {
        err(1, "cannot run on CPU %ld", (long)cpu_index);
    }
    for (int i = 0; i < ITERATION_COUNT; i++) {
        counter = counter + 1;
    }
    return NULL;
}

int main(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, increment_counter, (void *)1);
    increment_counter((void *)0);
    pthread_join(thread, NULL);
    printf("%lu\n", counter);
    return 0;
}
