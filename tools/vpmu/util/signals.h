/*
 * Deferred signal handling, and waits that a signal interrupts
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_UTIL_SIGNALS_H
#define VPMU_UTIL_SIGNALS_H

#include <poll.h>
#include <stddef.h>
#include <stdint.h>

/*
 * Queue SIGWINCH and the stop signals for signals_dequeue(), and ignore
 * SIGPIPE.  The stop signals are SIGINT, SIGTERM, SIGHUP, SIGQUIT and SIGALRM.
 */
void signals_install_handlers(void);

/*
 * Remove one pending signal and return its number, or return 0 if none is
 * pending.
 */
int signals_dequeue(void);

/* Return true if a stop signal is pending.  The signal stays in the queue. */
bool is_stop_signal_pending(void);

/* Raise SIGALRM once, @seconds from now.  A value of 0 cancels the alarm. */
void set_alarm(double seconds);

/*
 * Return the monotonic time @seconds from now, as a deadline for poll_until().
 */
int64_t get_deadline(int seconds);

/*
 * Poll the @count elements of @fds until one is ready, a signal is pending or
 * @deadline is reached.  A @deadline of 0 means no timeout.  Return false if
 * the deadline passed before or during the wait.
 */
bool poll_until(struct pollfd *fds, size_t count, int64_t deadline);

#endif
