/*
 * Forwarding standard input to the command
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include "session/input.h"
#include "session/stop.h"

#define CTRL_C 3

bool input_is_foreground(void)
{
    pid_t foreground = tcgetpgrp(STDIN_FILENO);

    return foreground < 0 || foreground == getpgrp();
}

bool input_is_complete(void)
{
    struct pollfd input = { .fd = STDIN_FILENO };
    struct stat status;

    return fstat(STDIN_FILENO, &status) == 0 && !isatty(STDIN_FILENO) &&
           (S_ISREG(status.st_mode) || S_ISCHR(status.st_mode) ||
            (poll(&input, 1, 0) > 0 && (input.revents & POLLHUP)));
}

bool input_needs_poll(const Session *session)
{
    return session->phase != PHASE_BOOTING && !session->input.is_eof &&
           session->input.unconsumed_size < INPUT_WINDOW &&
           !(session->job_flags & JOB_ASKS_INPUT) && input_is_foreground();
}

void input_forward(Session *session)
{
    uint8_t chunk[INPUT_WINDOW];
    ssize_t n = read(STDIN_FILENO, chunk,
                     INPUT_WINDOW - session->input.unconsumed_size);

    if (n < 0 && (errno == EINTR || errno == EAGAIN)) {
        return;
    }
    n = MAX(n, 0);

    /*
     * The guest's terminal handles Ctrl-C.  If the guest has not consumed the
     * input since an earlier Ctrl-C, the launcher kills the command.
     */
    if ((session->job_flags & JOB_TERMINAL) && memchr(chunk, CTRL_C, n)) {
        if (session->input.has_ctrl_c && session->input.unconsumed_size) {
            session->stop.signal = session->stop.signal ?: SIGINT;
            stop_request(session, SIGINT);
        }
        session->input.has_ctrl_c = true;
    }
    if (session->request->captures_input) {
        g_string_append_len(session->result->input, (const char *)chunk, n);
    }
    session->input.is_eof = n == 0;
    session->input.unconsumed_size += n;
    channel_send(&session->channel, MSG_INPUT, chunk, n);
}
