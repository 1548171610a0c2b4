/*
 * The state of a session, private to this directory
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_SESSION_STATE_H
#define VPMU_SESSION_STATE_H

#include "session/diagnostics.h"
#include "session/output.h"
#include "session/session.h"
#include "session/tmp-export.h"

/**
 * SessionPhase:
 * @PHASE_BOOTING: the guest has not received its job
 * @PHASE_RUNNING: the command is running
 * @PHASE_SAVING: the command has ended, and the guest is saving its files
 */
typedef enum SessionPhase {
    PHASE_BOOTING,
    PHASE_RUNNING,
    PHASE_SAVING,
} SessionPhase;

/**
 * InputState: the progress of the command's standard input
 * @unconsumed_size: the bytes sent that the command has not read
 * @is_eof: the end of the input has been sent
 * @has_ctrl_c: the user has typed Ctrl-C on the terminal
 */
typedef struct InputState {
    size_t unconsumed_size;
    bool is_eof;
    bool has_ctrl_c;
} InputState;

/**
 * StopState: the progress of stopping the command early
 * @signal: the first stop signal, or 0
 * @deadline: the monotonic time by which the guest must respond, or 0
 * @is_killed: the command has been sent SIGKILL
 * @is_aborted: the launcher no longer waits for the guest or for the reader of
 *              the output
 */
typedef struct StopState {
    int signal;
    int64_t deadline;
    bool is_killed;
    bool is_aborted;
} StopState;

/**
 * Outcome: what is known about how the command ended
 * @status: the command's exit status, or -1 until it is known
 * @signal_description: describes the signal that ended the command, or NULL
 * @discarded_count: the number of files that the command left in HOME
 * @has_violation: --check found a violation or a kernel warning
 * @has_wrong_result: a count is wrong, or a change in /tmp was lost
 * @notice: messages for the user, printed after the command's own output
 * @error: the failure that ended the session, or NULL
 */
typedef struct Outcome {
    int status;
    char *signal_description;
    unsigned discarded_count;
    bool has_violation;
    bool has_wrong_result;
    GString *notice;
    GError *error;
} Outcome;

/**
 * Session:
 * @options: the same as @context->options
 * @job_flags: the flags sent with MSG_START
 * @has_paused: under --repeatable, QEMU has already paused at the point where a
 *              snapshot is saved
 * @diagnostics: NULL without --check
 * @tmp_export: NULL if the guest's /tmp is private
 */
typedef struct Session {
    const RunContext *context;
    const RunOptions *options;
    const SessionRequest *request;
    SessionResult *result;

    QemuProcess qemu;
    Channel channel;
    SessionPhase phase;
    JobFlags job_flags;
    bool has_paused;

    InputState input;
    Output output;
    StopState stop;
    Outcome outcome;
    Diagnostics *diagnostics;
    TmpExport *tmp_export;
} Session;

#endif
