/*
 * Stopping the command early, on a signal or a timeout
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <signal.h>
#include "session/stop.h"
#include "util/signals.h"
#include "util/terminal.h"

/* The guest has this long to acknowledge a signal. */
#define SIGNAL_TIMEOUT_SECONDS 10

/*
 * Send the signal @number to the command.  The command may take any time to
 * exit, but the guest must acknowledge the signal, or it is considered hung.
 */
static void send_signal(Session *session, int number)
{
    channel_send_number(&session->channel, MSG_SIGNAL, number);
    session->stop.deadline = get_deadline(session->phase == PHASE_SAVING
                                              ? SAVE_TIMEOUT_SECONDS
                                              : SIGNAL_TIMEOUT_SECONDS);
}

void stop_request(Session *session, int number)
{
    if (session->phase == PHASE_BOOTING ||
        (session->stop.is_killed && number != SIGALRM)) {
        session->stop.is_aborted = true;
    } else {
        session->stop.is_killed = session->stop.signal || number == SIGALRM;
        send_signal(session, session->stop.is_killed ? SIGKILL : number);
    }
    session->stop.signal = session->stop.signal ?: number;
}

void stop_handle_signals(Session *session)
{
    int number;

    while ((number = signals_dequeue())) {
        if (number != SIGWINCH) {
            stop_request(session, number);
        } else if (session->job_flags & JOB_TERMINAL) {
            channel_send_number(&session->channel, MSG_WINDOW,
                                terminal_get_size());
        }
    }
}

bool is_forced_exit(const Session *session)
{
    return session->stop.is_killed || session->stop.is_aborted ||
           (session->stop.signal &&
            session->outcome.status == 128 + session->stop.signal);
}
