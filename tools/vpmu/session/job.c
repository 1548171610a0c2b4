/*
 * Sending the guest its job: the command and its environment
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>
#include "config/environment.h"
#include "qemu/command-line.h"
#include "session/input.h"
#include "session/job.h"
#include "util/error.h"
#include "util/signals.h"
#include "util/terminal.h"

/*
 * Pass the launcher's environment variable @name to the command, if it is set.
 */
static void send_variable(Session *session, const char *name)
{
    if (g_getenv(name)) {
        g_autofree char *text = g_strconcat(name, "=", g_getenv(name), NULL);

        channel_send_text(&session->channel, MSG_VARIABLE, text);
    }
}

static JobFlags get_job_flags(const Session *session)
{
    struct stat stdout_status, stderr_status;
    JobFlags flags = (session->diagnostics ? JOB_WATCH_MODULES : 0) |
                     (session->tmp_export ? JOB_EXPORT_TMP : 0);

    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) &&
        input_is_foreground() && !session->request->captures_input) {
        flags |= JOB_TERMINAL;
    }
    if (fstat(STDOUT_FILENO, &stdout_status) == 0 &&
        fstat(STDERR_FILENO, &stderr_status) == 0 &&
        stdout_status.st_dev == stderr_status.st_dev &&
        stdout_status.st_ino == stderr_status.st_ino) {
        flags |= JOB_ONE_OUTPUT;
    }
    if (session->options->repeatable && input_is_complete()) {
        flags |= JOB_ASKS_INPUT;
    }
    return flags;
}

/*
 * Reseed the guest's random number generator and set its clock.  A snapshot has
 * the time and the entropy of the run that saved it, and some kernels have no
 * RTC driver.  The clock is left alone with --qemu-arg, which may set it.
 */
static void send_seed_and_clock(Session *session)
{
    gint64 now = g_get_real_time();
    uint8_t time[CLOCK_SIZE], seed[SEED_SIZE] = { 0 };

    if (session->options->repeatable) {
        now = (gint64)REPEATABLE_SECONDS * G_USEC_PER_SEC;
    } else if (getentropy(seed, sizeof(seed)) < 0) {
        g_error("getentropy() failed: %s", g_strerror(errno));
    }
    channel_send(&session->channel, MSG_SEED, seed, sizeof(seed));
    if (!session->options->qemu_arguments) {
        put_be32(time, now / G_USEC_PER_SEC);
        put_be32(time + 4, now % G_USEC_PER_SEC * 1000);
        channel_send(&session->channel, MSG_CLOCK, time, sizeof(time));
    }
}

static bool start_recording(Session *session)
{
    if (!recorder_start(&session->qemu.recorder, &session->qemu.qmp,
                        &session->outcome.error)) {
        session->outcome.status = EXIT_VPMU;
    }
    return !session->outcome.error;
}

void job_send(Session *session)
{
    Channel *channel = &session->channel;

    if (is_stop_signal_pending()) {
        return;
    }
    if (!session->options->repeatable && !start_recording(session)) {
        return;
    }
    session->job_flags = get_job_flags(session);
    session->phase = PHASE_RUNNING;
    session->input.is_eof = false;
    session->input.unconsumed_size = session->output.unacked_byte_count = 0;

    send_seed_and_clock(session);
    channel_send_text(channel, MSG_DIRECTORY, session->context->directory);
    for (char **path = session->options->shares; path && *path; path++) {
        channel_send_text(channel, MSG_SHARE, *path);
    }
    channel_send_number(channel, MSG_UMASK, get_umask());
    if (!session->request->captures_input) {
        send_variable(session, "TERM");
    }
    if (guest_uses_host_root(session->context->artifacts)) {
        send_variable(session, "PATH");
    }
    for (char **text = session->options->variables; *text; text++) {
        channel_send_text(channel, MSG_VARIABLE, *text);
    }
    for (char **argument = session->options->command; *argument; argument++) {
        channel_send_text(channel, MSG_ARGUMENT, *argument);
    }
    channel_send(channel, MSG_START, &(uint8_t) { session->job_flags }, 1);
    if (session->job_flags & JOB_TERMINAL) {
        terminal_make_raw();
        channel_send_number(channel, MSG_WINDOW, terminal_get_size());
    }
}

/*
 * Make the guest wait while QEMU is stopped and continued, saving a snapshot or
 * starting the recording in between.  Stopping QEMU affects the guest's
 * execution, so it is done even if there is no snapshot to save.
 */
static void pause_guest(Session *session)
{
    QemuProcess *qemu = &session->qemu;

    session->has_paused = true;
    channel_send(&session->channel, MSG_HOLD, "", 0);
    channel_send(&session->channel, MSG_ANSWERED, "", 0);
    channel_flush(&session->channel);
    if (qemu->snapshot) {
        snapshot_save(qemu->snapshot);
    } else {
        qmp_execute(&qemu->qmp, "stop", "");
        start_recording(session);
        qmp_continue(&qemu->qmp);
    }
}

void job_handle_lockstep_request(Session *session)
{
    /*
     * gdb would take the pause for a stop of its own, so --gdb omits it unless
     * --record needs it.
     */
    if (!session->has_paused &&
        (!session->options->gdb || session->options->record)) {
        pause_guest(session);
        return;
    }
    if (session->phase == PHASE_BOOTING) {
        job_send(session);
    } else {
        session->input.unconsumed_size = 0;
        input_forward(session);
    }
    channel_send(&session->channel, MSG_ANSWERED, "", 0);
}
