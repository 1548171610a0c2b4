/*
 * The session's event loop, which relays the command's streams and handles the
 * guest's messages
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <signal.h>
#include <unistd.h>
#include "session/input.h"
#include "session/job.h"
#include "session/relay.h"
#include "session/stop.h"
#include "util/error.h"
#include "util/signals.h"

/* After a forced exit, a reader of the output may stall for this long. */
#define READER_TIMEOUT_SECONDS 5

/* Only a guest that ignores OUTPUT_WINDOW can queue this much output. */
#define MAX_OUTPUT_SIZE (16 << 20)

/* At most this many of the files discarded with HOME are listed by name. */
#define MAX_LISTED_FILES 10

/*
 * Return true if the output queue has space, so that the channel may be read.
 * Under --repeatable the guest has no output window, and blocks while the
 * launcher does not read.
 */
static bool has_output_space(const Session *session)
{
    return session->output.size <=
           (session->options->repeatable && !session->stop.signal
                ? OUTPUT_WINDOW
                : MAX_OUTPUT_SIZE);
}

static void handle_module_message(Session *session, const Message *message)
{
    g_autofree char *text = g_strndup((const char *)message->payload,
                                      message->size);

    if (session->diagnostics && message->type == MSG_LOADED) {
        diagnostics_add_module(session->diagnostics, text);
    } else if (session->diagnostics) {
        diagnostics_remove_module(session->diagnostics, text);
    }
    if (!session->options->repeatable) {
        channel_send(&session->channel, MSG_NOTED, "", 0);
    }
}

static void report_discarded_file(Session *session, const Message *message)
{
    if (session->outcome.discarded_count++ < MAX_LISTED_FILES) {
        g_string_append_printf(session->outcome.notice,
                               "vpmu: discarded with the guest's HOME: "
                               "~/%.*s\n",
                               (int)message->size,
                               (const char *)message->payload);
    }
}

static void handle_message(Session *session, const Message *message)
{
    switch (message->type) {
    case MSG_READY:
        if (session->qemu.snapshot && session->phase == PHASE_BOOTING) {
            snapshot_save(session->qemu.snapshot);
        }
        job_send(session);
        break;
    case MSG_ASK:
        job_handle_lockstep_request(session);
        break;
    case MSG_OUTPUT:
        output_enqueue(&session->output, STDOUT_FILENO, message->payload,
                       message->size);
        break;
    case MSG_ERRORS:
        output_enqueue(&session->output, STDERR_FILENO, message->payload,
                       message->size);
        break;
    case MSG_CONSUMED:
        session->input.unconsumed_size -= MIN(message->number,
                                              session->input.unconsumed_size);
        break;
    case MSG_LOADED:
    case MSG_UNLOADED:
        handle_module_message(session, message);
        break;
    case MSG_SIGNALLED:
        session->stop.deadline = session->stop.is_killed
                                     ? get_deadline(SAVE_TIMEOUT_SECONDS)
                                     : 0;
        break;
    case MSG_SAVING:
        session->stop.deadline = session->stop.signal
                                     ? get_deadline(SAVE_TIMEOUT_SECONDS)
                                     : 0;
        session->phase = PHASE_SAVING;
        break;
    case MSG_TERMINATED:
        g_free(session->outcome.signal_description);
        session->outcome.signal_description =
            g_strndup((const char *)message->payload, message->size);
        break;
    case MSG_TMP_HIDDEN:
    case MSG_TMP_ENTRY:
    case MSG_TMP_DATA:
        if (session->tmp_export) {
            tmp_export_handle_message(session->tmp_export, message);
        }
        break;
    case MSG_DISCARDED:
        report_discarded_file(session, message);
        break;
    case MSG_EXIT:
        session->outcome.status = (int)(message->number & 0xff);
        break;
    default:
        g_set_error(&session->outcome.error, VPMU_ERROR, 0,
                    "in the guest: %.*s",
                    message->type == MSG_FAILURE ? (int)message->size : 0,
                    (const char *)message->payload);
        session->outcome.status = EXIT_VPMU;
        break;
    }
}

void relay_run(Session *session)
{
    while (session->outcome.status < 0 && !session->stop.is_aborted) {
        struct pollfd fds[] = {
            channel_flush(&session->channel),
            { session->qemu.console_fd, POLLIN, 0 },
            { input_needs_poll(session) ? STDIN_FILENO : -1, POLLIN, 0 },
            { output_get_next_fd(&session->output), POLLOUT, 0 },
        };
        Message message;

        if (!has_output_space(session)) {
            fds[0].fd = -1;
        }
        session->stop.is_aborted = !poll_until(fds, G_N_ELEMENTS(fds),
                                               session->stop.deadline) &&
                                   !fds[0].revents;
        stop_handle_signals(session);
        if (fds[0].revents && !channel_receive(&session->channel)) {
            return;
        }
        while (session->outcome.status < 0 &&
               channel_dequeue(&session->channel, &message)) {
            handle_message(session, &message);
        }
        if (fds[1].revents) {
            qemu_read_console(&session->qemu);
        }
        if (fds[2].revents) {
            input_forward(session);
        }
        if (fds[3].revents) {
            output_write(&session->output);
        }
    }
}

void relay_drain_output(Session *session)
{
    bool is_forced = is_forced_exit(session);
    int64_t deadline = is_forced ? get_deadline(READER_TIMEOUT_SECONDS) : 0;

    while (output_get_next_fd(&session->output) >= 0) {
        struct pollfd reader = {
            output_get_next_fd(&session->output), POLLOUT, 0
        };
        bool is_before_deadline = poll_until(&reader, 1, deadline);
        int number = signals_dequeue();

        if ((number && number != SIGWINCH) ||
            (!is_before_deadline && !reader.revents)) {
            session->stop.signal = session->stop.signal ?: number;
            session->stop.is_aborted = true;
            output_discard(&session->output);
        } else if (reader.revents && output_write(&session->output) &&
                   is_forced) {
            deadline = get_deadline(READER_TIMEOUT_SECONDS);
        }
    }
    /* The same timeout applies to the reader of --trace. */
    if (is_forced_exit(session)) {
        set_alarm(READER_TIMEOUT_SECONDS);
    }
}
