/*
 * One run of a guest, from the start of QEMU to the exit status
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_SESSION_SESSION_H
#define VPMU_SESSION_SESSION_H

#include "qemu/context.h"

/**
 * SessionRequest: what a subcommand needs beyond the user's options
 * @fetch_paths: the guest's files to read after the command has ended; a
 *               NULL-terminated array, or NULL
 * @captures_input: keep a copy of the command's input, and give the command
 *                  neither a terminal nor TERM
 * @has_private_tmp: do not export the guest's /tmp to the host
 */
typedef struct SessionRequest {
    const char *const *fetch_paths;
    bool captures_input;
    bool has_private_tmp;
} SessionRequest;

/**
 * SessionResult:
 * @files: a GString for each of the request's @fetch_paths, which is empty for
 *         a missing file.  There are none if the command did not finish.
 * @input: the command's input, if the request had @captures_input
 * @has_zero_event: the guest selected an event that can only count 0
 */
typedef struct SessionResult {
    GPtrArray *files;
    GString *input;
    bool has_zero_event;
} SessionResult;

/*
 * Boot or resume the guest of @context, run the command, and return the
 * launcher's exit status.  @result is filled in even on error, and must be
 * freed with session_result_clear().
 */
int session_run(const RunContext *context, const SessionRequest *request,
                SessionResult *result, GError **error);

void session_result_clear(SessionResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SessionResult, session_result_clear)

#endif
