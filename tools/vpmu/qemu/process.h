/*
 * A running QEMU process, and its guest's console
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_QEMU_PROCESS_H
#define VPMU_QEMU_PROCESS_H

#include "qemu/context.h"
#include "qemu/qmp.h"
#include "qemu/recorder.h"
#include "qemu/snapshot.h"
#include "qemu/trace.h"
#include "util/sockets.h"

/**
 * QemuProcess:
 * @channel_fd: the launcher's end of the channel to the guest's init
 * @console_fd: the guest's console output; -1 once QEMU has closed it
 * @console_log: the most recent output from @console_fd
 * @qmp: the launcher's own monitor
 * @trace: the writer for --trace, or NULL
 * @listeners: the sockets for --monitor, --qmp and --gdb
 * @snapshot: NULL if this run can neither resume nor save a snapshot
 * @wait_status: the result of waitpid(), valid after qemu_stop()
 */
typedef struct QemuProcess {
    const RunContext *context;
    GPid pid;
    int channel_fd;
    int console_fd;
    GString *console_log;
    Qmp qmp;
    Recorder recorder;
    Trace *trace;
    Listener listeners[3];
    Snapshot *snapshot;
    int wait_status;
} QemuProcess;

/*
 * Start QEMU for @context, which must outlive @qemu.  This also sets the alarm
 * for --timeout.
 */
bool qemu_start(QemuProcess *qemu, const RunContext *context, GError **error);

/* Kill @qemu's process, and start another for the same run. */
bool qemu_restart(QemuProcess *qemu, GError **error);

/* Read once from @qemu->console_fd into the log, echoing under --verbose. */
void qemu_read_console(QemuProcess *qemu);

/* Wait up to @timeout_ms for QEMU to exit, and then kill it. */
void qemu_stop(QemuProcess *qemu, int timeout_ms);

/*
 * Complete the trace and remove the sockets.  Call this after qemu_stop(), or
 * after a failed start.
 */
void qemu_finish(QemuProcess *qemu);

/* If --gdb was given, print the command that attaches gdb to QEMU. */
void qemu_print_gdb_command(const RunContext *context);

/*
 * After qemu_stop(), print the end of the console's log, and set @error to the
 * reason why QEMU exited before the command had finished.  @has_booted is true
 * if the guest had received its command.
 */
void qemu_explain_exit(const QemuProcess *qemu, bool has_booted,
                       GError **error);

#endif
