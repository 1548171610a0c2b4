/*
 * Prints what no two runs agree on: threads race, and a timer interrupts them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

#define THREADS 3
#define SIGNALS 10

#define TIMES_4(x)   x x x x
#define TIMES_256(x) TIMES_4(TIMES_4(TIMES_4(TIMES_4(x))))

/* volatile: the races are the point */
static volatile unsigned long shared, noted[SIGNALS];
static volatile sig_atomic_t signals;

static void note(int number)
{
    if (signals < SIGNALS) {
        noted[signals++] = shared;
    }
}

static inline __attribute__((always_inline)) void stir(void *argument)
{
    if (signals < SIGNALS) {
        shared = shared * 31 + (unsigned long)argument;
    }
}

static void *race(void *argument)
{
    unsigned long rounds = 0;

    /*
     * rr finds the place of a signal with a breakpoint, set some thousands of
     * branches early.  A long loop keeps it from being hit that many times.
     */
    while (signals < SIGNALS) {
        TIMES_256(stir(argument);)
        rounds++;
    }
    return (void *)rounds;
}

static __attribute__((noipa)) void milestone(void)
{
    printf("started\n");
}

int main(void)
{
    const struct itimerval often = { { 0, 50000 }, { 0, 50000 } };
    const struct sigaction action = { .sa_handler = note };
    pthread_t threads[THREADS];

    milestone();
    sigaction(SIGALRM, &action, NULL);
    setitimer(ITIMER_REAL, &often, NULL);
    for (long i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, race, (void *)(i + 1));
    }
    for (int i = 0; i < THREADS; i++) {
        void *rounds;

        pthread_join(threads[i], &rounds);
        printf("thread %d: %lu rounds\n", i, (unsigned long)rounds);
    }
    for (int i = 0; i < SIGNALS; i++) {
        printf("signal %d: %lx\n", i, noted[i]);
    }
    return 0;
}
