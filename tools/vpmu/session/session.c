/*
 * One run of a guest, from the start of QEMU to the exit status
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "artifacts/build-ids.h"
#include "session/job.h"
#include "session/relay.h"
#include "session/results.h"
#include "session/session.h"
#include "session/stop.h"
#include "util/error.h"
#include "util/signals.h"
#include "util/terminal.h"

/* QEMU has this long to exit after the guest is told to power off. */
#define POWER_OFF_TIMEOUT_MS 2000

/*
 * Start QEMU, and resume the snapshot if there is one.  If that fails, restart
 * QEMU for a cold boot.  Set *@is_resumed if the snapshot was resumed.
 */
static bool start_guest(Session *session, bool *is_resumed, GError **error)
{
    QemuProcess *qemu = &session->qemu;

    if (!qemu_start(qemu, session->context, error)) {
        return false;
    }
    if (!qemu->snapshot || !snapshot_exists(qemu->snapshot)) {
        return true;
    }
    *is_resumed = snapshot_resume(qemu->snapshot);
    return *is_resumed || qemu_restart(qemu, error);
}

/* Run the command in the started guest, and collect its results. */
static void run_command(Session *session, bool is_resumed)
{
    const RunOptions *options = session->options;
    const char *build_ids = session->context->artifacts->build_ids;
    Outcome *outcome = &session->outcome;

    channel_init(&session->channel, session->qemu.channel_fd);
    if (is_check_enabled(options) && !uses_accelerator(options, "nested")) {
        session->diagnostics = diagnostics_new(&session->qemu);
    }
    if (!options->isolate && !session->request->has_private_tmp) {
        session->tmp_export = tmp_export_new(outcome->notice);
    }
    session->has_paused = is_resumed;
    /* A resumed guest sent MSG_READY in the run that saved the snapshot. */
    if (is_resumed && !options->repeatable) {
        job_send(session);
    }
    channel_flush(&session->channel);
    if (build_ids) {
        build_ids_prune(build_ids);
    }

    relay_run(session);

    terminal_restore();
    outcome->has_wrong_result = session->tmp_export &&
                                !tmp_export_finish(session->tmp_export);
    if (outcome->status >= 0 && !outcome->error) {
        results_collect(session);
    }
}

/* Power off the guest, and write the remaining output and the notice. */
static void shut_down_guest(Session *session)
{
    QemuProcess *qemu = &session->qemu;
    Outcome *outcome = &session->outcome;
    /*
     * QEMU needs a clean exit only if it has the user's files open, and such a
     * run has no snapshot.
     */
    bool kills_qemu = session->stop.is_aborted ||
                      (qemu->snapshot && outcome->status >= 0);

    channel_send(&session->channel, MSG_FAREWELL, "", 0);
    channel_flush(&session->channel);
    qemu_stop(qemu, kills_qemu ? 0 : POWER_OFF_TIMEOUT_MS);
    if (!outcome->error) {
        recorder_finish(&qemu->recorder, &outcome->error);
    }
    relay_drain_output(session);
    g_printerr("%s", outcome->notice->str);

    g_clear_pointer(&outcome->signal_description, g_free);
    g_clear_pointer(&session->diagnostics, diagnostics_free);
    qemu_finish(qemu);
    channel_destroy(&session->channel);
}

static void free_string(void *string)
{
    g_string_free(string, true);
}

int session_run(const RunContext *context, const SessionRequest *request,
                SessionResult *result, GError **error)
{
    g_autoptr(GString) notice = g_string_new(NULL);
    Session session = {
        .context = context,
        .options = context->options,
        .request = request,
        .result = result,
        .output.channel = &session.channel,
        .output.skips_acks = context->options->repeatable,
        .outcome = { .status = -1, .notice = notice },
    };
    bool is_resumed = false;

    *result = (SessionResult) {
        .files = g_ptr_array_new_with_free_func(free_string),
        .input = g_string_new(NULL),
    };
    signals_install_handlers();
    if (start_guest(&session, &is_resumed, error)) {
        run_command(&session, is_resumed);
        shut_down_guest(&session);
    } else {
        qemu_finish(&session.qemu);
        if (!is_stop_signal_pending()) {
            return EXIT_VPMU;
        }
        /* The signal interrupted the start, so it is reported instead. */
        g_clear_error(error);
        stop_handle_signals(&session);
    }
    return results_get_exit_status(&session, error);
}

void session_result_clear(SessionResult *result)
{
    g_clear_pointer(&result->files, g_ptr_array_unref);
    g_clear_pointer(&result->input, free_string);
}
