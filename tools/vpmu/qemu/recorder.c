/*
 * --record: writing the record's header and end line, and controlling QEMU's
 * recorder
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include "config/record-file.h"
#include "qemu/command-line.h"
#include "qemu/recorder.h"
#include "util/error.h"
#include "util/io.h"

static bool set_write_error(const Recorder *recorder, GError **error)
{
    return set_error(error, "--record: cannot write '%s': %s",
                     recorder->options->record, g_strerror(errno));
}

static bool run_command(const Recorder *recorder, Qmp *qmp, const char *command,
                        const char *arguments, GError **error)
{
    return qmp_execute(qmp, command, arguments) ||
           set_error(error, "--record '%s': %s", recorder->options->record,
                     qmp->last_error ?: "QEMU does not answer");
}

bool recorder_open(Recorder *recorder, GError **error)
{
    if (recorder->fd < 0) {
        recorder->fd = open(recorder->options->record,
                            O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    }
    return recorder->fd >= 0 || set_write_error(recorder, error);
}

bool recorder_start(Recorder *recorder, Qmp *qmp, GError **error)
{
    g_autoptr(GString) header = NULL;

    if (recorder->fd < 0) {
        return true;
    }
    header = record_format_header(recorder->options);
    /* ftruncate() fails with EINVAL for a pipe, which needs no truncation. */
    if ((ftruncate(recorder->fd, 0) < 0 && errno != EINVAL) ||
        !write_fully(recorder->fd, header->str, header->len)) {
        return set_write_error(recorder, error);
    }
    recorder->needs_end_line = true;
    return run_command(recorder, qmp, "x-pmu-record-start",
                       "'fdname': '" G_STRINGIFY(RECORD_FD) "'", error);
}

bool recorder_stop(Recorder *recorder, Qmp *qmp, GError **error)
{
    return recorder->fd < 0 ||
           run_command(recorder, qmp, "x-pmu-record-stop", "", error);
}

bool recorder_finish(Recorder *recorder, GError **error)
{
    static const char line[] = RECORD_END_LINE "\n";

    return !recorder->needs_end_line ||
           write_fully(recorder->fd, line, strlen(line)) ||
           set_write_error(recorder, error);
}
