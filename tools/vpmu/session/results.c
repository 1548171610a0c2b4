/*
 * Collecting a session's results, and choosing the launcher's exit status
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <signal.h>
#include "session/invalid-counts.h"
#include "session/results.h"
#include "session/stop.h"
#include "util/error.h"
#include "util/signals.h"

/*
 * Read the guest's file at @path, as a FetchFunction.  An incomplete transfer
 * sets the session's error, and returns an empty string.
 */
static GString *fetch_file(void *opaque, const char *path)
{
    Session *session = opaque;
    GString *content = g_string_new(NULL);
    Message message;

    channel_send_text(&session->channel, MSG_FETCH, path);
    while (!session->outcome.error) {
        struct pollfd fds[] = {
            channel_flush(&session->channel),
            { session->qemu.console_fd, POLLIN, 0 },
        };

        if (!poll_until(fds, G_N_ELEMENTS(fds),
                        get_deadline(SAVE_TIMEOUT_SECONDS)) ||
            is_stop_signal_pending() ||
            (fds[0].revents && !channel_receive(&session->channel))) {
            g_set_error(&session->outcome.error, VPMU_ERROR, 0,
                        "cannot read '%s' from the guest: %s", path,
                        is_stop_signal_pending()
                            ? "interrupted by a signal"
                            : "the channel closed or timed out");
        }
        while (channel_dequeue(&session->channel, &message)) {
            if (!message.size) {
                return content;
            }
            g_string_append_len(content, (const char *)message.payload,
                                (gssize)message.size);
        }
        if (fds[1].revents) {
            qemu_read_console(&session->qemu);
        }
    }
    return g_string_truncate(content, 0);
}

/*
 * Report a signal that ended the command, unless the launcher sent it.  A shell
 * reports a child's SIGILL as the status 132, which also gets the hint.
 */
static void report_signal(Session *session)
{
    g_autofree char *hint = machine_explain_status(session->options->machine,
                                                   session->outcome.status);

    if (session->outcome.signal_description && !session->stop.signal) {
        g_string_append_printf(session->outcome.notice,
                               "vpmu: signal %d ended the command: %s%s\n",
                               session->outcome.status - 128,
                               session->outcome.signal_description, hint);
    } else if (*hint) {
        g_string_append_printf(session->outcome.notice,
                               "vpmu: status %d stands for SIGILL%s\n",
                               session->outcome.status, hint);
    }
}

void results_collect(Session *session)
{
    InvalidCounts invalid;

    if (session->outcome.discarded_count) {
        g_string_append_printf(session->outcome.notice,
                               "vpmu: files discarded: %u; to keep "
                               "them, pass --env HOME=DIRECTORY with a shared "
                               "directory\n",
                               session->outcome.discarded_count);
    }
    report_signal(session);
    recorder_stop(&session->qemu.recorder, &session->qemu.qmp,
                  &session->outcome.error);
    for (const char *const *path = session->request->fetch_paths; path && *path;
         path++) {
        g_ptr_array_add(session->result->files, fetch_file(session, *path));
    }
    if (session->diagnostics) {
        session->outcome.has_violation = diagnostics_report(
            session->diagnostics, fetch_file, session, session->outcome.notice);
    }
    invalid = invalid_counts_query(&session->qemu, session->outcome.notice);
    session->outcome.has_wrong_result |= invalid.has_wrong_count;
    session->result->has_zero_event = invalid.has_zero_event;
}

/* Return the exit status for a command that ran to completion. */
static int get_completed_status(const Session *session)
{
    if (session->outcome.status) {
        return session->outcome.status;
    }
    if (session->outcome.has_wrong_result) {
        return EXIT_VPMU;
    }
    if (session->outcome.has_violation && session->options->fail_on_violation) {
        return EXIT_CHECK_FAILED;
    }
    return 0;
}

int results_get_exit_status(Session *session, GError **error)
{
    if (session->outcome.error) {
        g_propagate_error(error, session->outcome.error);
        return EXIT_VPMU;
    }
    if (session->output.write_errno) {
        g_set_error(error, VPMU_ERROR, 0, "cannot write the command's output: "
                    "%s", g_strerror(session->output.write_errno));
        return EXIT_VPMU;
    }
    if (session->outcome.status < 0 && !session->stop.is_aborted) {
        qemu_explain_exit(&session->qemu, session->phase != PHASE_BOOTING,
                          error);
        return EXIT_VPMU;
    }
    if (session->input.has_ctrl_c && session->outcome.status == 128 + SIGINT &&
        *session->options->command) {
        session->stop.signal = SIGINT;
    }
    /*
     * A command that handled the stop signal keeps its own status, except that
     * a run interrupted by SIGINT never succeeds.
     */
    if (!is_forced_exit(session) &&
        (session->outcome.status || session->stop.signal != SIGINT)) {
        return get_completed_status(session);
    }

    switch (session->stop.signal) {
    case SIGALRM:
        g_set_error(error, VPMU_ERROR, 0, "timeout: %s after %g seconds",
                    session->phase == PHASE_BOOTING ? "the guest had not booted"
                    : session->stop.is_killed ? "the command was still running"
                                              : "the output had not been read",
                    session->options->timeout);
        return EXIT_TIMEOUT;
    case SIGINT:
        g_set_error(error, VPMU_ERROR, 0, "interrupted");
        break;
    default:
        g_set_error(error, VPMU_ERROR, 0, "stopped by a signal: %s",
                    g_strsignal(session->stop.signal));
        break;
    }
    return 128 + session->stop.signal;
}
