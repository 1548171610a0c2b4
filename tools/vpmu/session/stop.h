/*
 * Stopping the command early, on a signal or a timeout
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_SESSION_STOP_H
#define VPMU_SESSION_STOP_H

#include "session/state.h"

/*
 * The guest has this long to send a file, or to save its files after a signal.
 */
#define SAVE_TIMEOUT_SECONDS 120

/*
 * Handle the stop signal @number.  The first is forwarded to the command.  The
 * second, or SIGALRM, kills the command, after which the guest still saves its
 * files.  The third aborts the session, as does any signal during the boot.
 */
void stop_request(Session *session, int number);

/* Handle every pending signal: a stop signal, or a change of window size. */
void stop_handle_signals(Session *session);

/*
 * Return true if the launcher ended the command or aborted the session.  On the
 * host, such a command would not wait for the reader of its output.
 */
bool is_forced_exit(const Session *session);

#endif
