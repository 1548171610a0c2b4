/*
 * Deferred signal handling, and waits that a signal interrupts
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <glib.h>
#include <signal.h>
#include <sys/time.h>
#include "util/signals.h"

/* Every signal here except SIGWINCH is a stop signal. */
static const int handled_signals[] = {
    SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGWINCH
};
static volatile sig_atomic_t is_pending[NSIG];

/*
 * A signal that repeats within this interval counts once.  timeout(1) signals
 * both the launcher and its process group, and SIGHUP can also arrive twice.
 */
#define DEBOUNCE_US 100000

static void enqueue_signal(int number)
{
    static int64_t last_time[NSIG];
    int64_t now = g_get_monotonic_time();

    if (number == SIGWINCH || number == SIGALRM ||
        now - last_time[number] > DEBOUNCE_US) {
        is_pending[number] = true;
    }
    last_time[number] = now;
}

void signals_install_handlers(void)
{
    /*
     * SA_RESTART is omitted so that a signal interrupts a write to a full pipe.
     */
    const struct sigaction action = { .sa_handler = enqueue_signal };

    for (size_t i = 0; i < G_N_ELEMENTS(handled_signals); i++) {
        struct sigaction old_action;

        /* SIGHUP stays ignored if the launcher was started by nohup(1). */
        sigaction(handled_signals[i], NULL, &old_action);
        if (handled_signals[i] != SIGHUP || old_action.sa_handler != SIG_IGN) {
            sigaction(handled_signals[i], &action, NULL);
        }
    }
    signal(SIGPIPE, SIG_IGN);
}

static int get_first_pending(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(handled_signals); i++) {
        if (is_pending[handled_signals[i]]) {
            return handled_signals[i];
        }
    }
    return 0;
}

int signals_dequeue(void)
{
    int number = get_first_pending();

    is_pending[number] = false;
    return number;
}

bool is_stop_signal_pending(void)
{
    int number = get_first_pending();

    return number && number != SIGWINCH;
}

void set_alarm(double seconds)
{
    int64_t us = (int64_t)(seconds * G_USEC_PER_SEC) + (seconds > 0);
    const struct itimerval timer = {
        .it_value = { us / G_USEC_PER_SEC, us % G_USEC_PER_SEC },
    };

    setitimer(ITIMER_REAL, &timer, NULL);
}

int64_t get_deadline(int seconds)
{
    return g_get_monotonic_time() + (int64_t)seconds * G_USEC_PER_SEC;
}

bool poll_until(struct pollfd *fds, size_t count, int64_t deadline)
{
    int64_t us = MAX(deadline - g_get_monotonic_time(), 0);
    const struct timespec timeout = {
        us / G_USEC_PER_SEC, us % G_USEC_PER_SEC * 1000
    };
    sigset_t all_signals, old_mask;
    bool has_timed_out;

    sigfillset(&all_signals);
    sigprocmask(SIG_BLOCK, &all_signals, &old_mask);
    has_timed_out = !get_first_pending() &&
                    !ppoll(fds, count, deadline ? &timeout : NULL, &old_mask);
    sigprocmask(SIG_SETMASK, &old_mask, NULL);
    return !deadline || (us > 0 && !has_timed_out);
}
