/*
 * A running QEMU process, and its guest's console
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include "artifacts/initrd.h"
#include "artifacts/symbols.h"
#include "config/paths.h"
#include "qemu/command-line.h"
#include "qemu/nested.h"
#include "qemu/process.h"
#include "qemu/query.h"
#include "util/error.h"
#include "util/io.h"
#include "util/signals.h"
#include "util/subprocess.h"

#define CONSOLE_LOG_SIZE  16384
#define MAX_PRINTED_LINES 40

/*
 * Return QEMU's command line, which the caller frees, or NULL on error.  If the
 * initramfs has to be assembled from several files, it is written to
 * @initrd_fd.
 */
static GStrv prepare_argv(const QemuProcess *qemu, int initrd_fd,
                          GError **error)
{
    const RunOptions *options = qemu->context->options;
    const char *initramfs = qemu->context->artifacts->initramfs;
    g_autoptr(GString) user_initrd = g_string_new(NULL);
    g_autoptr(GStrvBuilder) args = g_strv_builder_new();
    g_auto(GStrv) base_argv = NULL;

    if (uses_accelerator(options, "nested")) {
        return nested_build_argv(qemu->context, initrd_fd, error);
    }
    if (options->initrd &&
        (!initrd_append_user_archive(user_initrd, options->initrd, error) ||
         !initrd_write(initrd_fd, initramfs, user_initrd, error))) {
        return NULL;
    }
    base_argv = qemu_build_argv(
        qemu->context, options->initrd ? FD_PATH(INITRD_FD) : initramfs,
        CHANNEL_SOCKET);
    g_strv_builder_addv(args, (const char **)base_argv);
    g_strv_builder_add_many(
        args, "-chardev", "socket,id=vpmu,fd=" G_STRINGIFY(LAUNCHER_QMP_FD),
        "-qmp", "chardev:vpmu", NULL);
    if (qemu->snapshot) {
        snapshot_add_arguments(qemu->snapshot, args);
    }
    return g_strv_builder_end(args);
}

/* An FdMap lists the launcher's descriptors and their numbers in QEMU. */
typedef struct FdMap {
    int parent_fds[RECORD_FD], child_fds[RECORD_FD];
    size_t count;
} FdMap;

/*
 * Add a mapping to @child_fd, and return a pointer to its parent descriptor,
 * which the caller must set.
 */
static int *add_fd_mapping(FdMap *fds, int child_fd)
{
    fds->child_fds[fds->count] = child_fd;
    fds->parent_fds[fds->count] = -1;
    return &fds->parent_fds[fds->count++];
}

static bool open_listeners(QemuProcess *qemu, FdMap *fds, GError **error)
{
    const RunOptions *options = qemu->context->options;
    const char *paths[] = {
        options->monitor, options->qmp, qemu->context->gdb_socket,
    };
    static const int child_fds[] = { MONITOR_FD, QMP_FD, GDB_FD };

    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        if (paths[i]) {
            int fd = listener_open(&qemu->listeners[i], paths[i], error);

            if (fd < 0) {
                return false;
            }
            *add_fd_mapping(fds, child_fds[i]) = fd;
        }
    }
    return true;
}

void qemu_print_gdb_command(const RunContext *context)
{
    if (context->options->gdb) {
        g_auto(GStrv) directories = get_module_directories(
            context->options, context->artifacts, context->directory);
        g_autofree char *quoted = format_shell_command(directories);
        g_autofree char *modules = g_strconcat("vpmu-modules ", quoted, NULL);
        g_autofree char *script = get_script_path("gdb-modules.py");
        g_autofree char *target = g_strconcat("target remote ",
                                              context->gdb_socket, NULL);
        char *argv[] = {
            (char *)"gdb", context->artifacts->vmlinux, (char *)"-ex", target,
            (char *)"-x", script, (char *)"-ex", modules, NULL
        };
        g_autofree char *line = format_shell_command(argv);

        g_printerr("vpmu: waiting for: %s\n", line);
    }
}

static bool spawn_with_fd_map(QemuProcess *qemu, FdMap *fds, GError **error)
{
    const RunOptions *options = qemu->context->options;
    int initrd_fd = memfd_create("initrd", MFD_CLOEXEC);
    g_auto(GStrv) argv = NULL;

    *add_fd_mapping(fds, INITRD_FD) = initrd_fd;
    if (initrd_fd < 0 ||
        !create_socket_pair(&qemu->channel_fd,
                            add_fd_mapping(fds, CHANNEL_FD)) ||
        !qmp_open(&qemu->qmp, add_fd_mapping(fds, LAUNCHER_QMP_FD)) ||
        (qemu->snapshot &&
         !snapshot_open_fds(qemu->snapshot,
                            add_fd_mapping(fds, SNAPSHOT_QMP_FD),
                            add_fd_mapping(fds, MEMORY_FD)))) {
        return set_error(error, "cannot create QEMU's file descriptors: %s",
                         g_strerror(errno));
    }
    argv = prepare_argv(qemu, initrd_fd, error);
    if (!argv || !open_listeners(qemu, fds, error)) {
        return false;
    }
    if (options->verbose) {
        g_autofree char *line = format_shell_command(argv);

        g_printerr("vpmu: %s\n", line);
    }

    /*
     * --timeout starts after any build, but before opening a FIFO can block.  A
     * restart keeps the first alarm.
     */
    if (!qemu->pid) {
        set_alarm(options->timeout);
    }
    if (options->trace) {
        qemu->trace = trace_start(options->trace, add_fd_mapping(fds, TRACE_FD),
                                  error);
        if (!qemu->trace) {
            return false;
        }
    }
    if (options->record) {
        if (!recorder_open(&qemu->recorder, error)) {
            return false;
        }
        *add_fd_mapping(fds, RECORD_FD) = dup(qemu->recorder.fd);
    }
    qemu_print_gdb_command(qemu->context);
    return g_spawn_async_with_pipes_and_fds(
        NULL, (const char *const *)argv, NULL,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, set_up_child,
        GINT_TO_POINTER(getpid()), -1, -1, -1, fds->parent_fds, fds->child_fds,
        fds->count, &qemu->pid, NULL, &qemu->console_fd, NULL, error);
}

static bool spawn_qemu(QemuProcess *qemu, GError **error)
{
    FdMap fds = { .count = 0 };
    bool ok = spawn_with_fd_map(qemu, &fds, error);

    for (size_t i = 0; i < fds.count; i++) {
        close(fds.parent_fds[i]);
    }
    return ok;
}

bool qemu_start(QemuProcess *qemu, const RunContext *context, GError **error)
{
    *qemu = (QemuProcess) {
        .context = context,
        .recorder = { .options = context->options, .fd = -1 },
        .console_log = g_string_new(NULL),
        .snapshot = snapshot_new(context),
    };
    return spawn_qemu(qemu, error);
}

bool qemu_restart(QemuProcess *qemu, GError **error)
{
    qemu_stop(qemu, 0);
    close(qemu->channel_fd);
    qmp_close(&qemu->qmp);
    g_string_truncate(qemu->console_log, 0);
    return spawn_qemu(qemu, error);
}

void qemu_read_console(QemuProcess *qemu)
{
    char chunk[4096];
    ssize_t n = read(qemu->console_fd, chunk, sizeof(chunk));

    if (n > 0) {
        if (qemu->context->options->verbose) {
            write_fully(STDERR_FILENO, chunk, n);
        }
        for (ssize_t i = 0; i < n; i++) {
            if (chunk[i] != '\r' && chunk[i] != '\0') {
                g_string_append_c(qemu->console_log, chunk[i]);
            }
        }
        if (qemu->console_log->len > (size_t)2 * CONSOLE_LOG_SIZE) {
            g_string_erase(qemu->console_log, 0,
                           (gssize)qemu->console_log->len - CONSOLE_LOG_SIZE);
        }
    } else if (n == 0 || errno != EINTR) {
        close(qemu->console_fd);
        qemu->console_fd = -1;
    }
}

void qemu_stop(QemuProcess *qemu, int timeout_ms)
{
    gint64 deadline_ms = g_get_monotonic_time() / 1000 + timeout_ms;

    while (waitpid(qemu->pid, &qemu->wait_status, WNOHANG) == 0) {
        struct pollfd console = { .fd = qemu->console_fd, .events = POLLIN };

        if (g_get_monotonic_time() / 1000 >= deadline_ms) {
            kill(qemu->pid, SIGKILL);
            while (waitpid(qemu->pid, &qemu->wait_status, 0) < 0 &&
                   errno == EINTR) {
                continue;
            }
            break;
        }
        if (poll(&console, 1, 2) > 0) {
            qemu_read_console(qemu);
        }
    }
    while (poll(&(struct pollfd) { qemu->console_fd, POLLIN, 0 }, 1, 0) > 0) {
        qemu_read_console(qemu);
    }
}

void qemu_finish(QemuProcess *qemu)
{
    for (size_t i = 0; i < G_N_ELEMENTS(qemu->listeners); i++) {
        listener_remove(&qemu->listeners[i]);
    }
    if (qemu->trace) {
        trace_finish(g_steal_pointer(&qemu->trace));
    }
}

static void print_console_log(const QemuProcess *qemu)
{
    const char *start = qemu->console_log->str + qemu->console_log->len;
    int line_count = 0;

    while (start > qemu->console_log->str &&
           (start[-1] != '\n' || ++line_count <= MAX_PRINTED_LINES)) {
        start--;
    }
    if (*start && !qemu->context->options->verbose) {
        g_printerr("vpmu: the end of the guest's console:\n%s%s", start,
                   g_str_has_suffix(start, "\n") ? "" : "\n");
    }
}

void qemu_explain_exit(const QemuProcess *qemu, bool has_booted, GError **error)
{
    const char *panic = g_strrstr(qemu->console_log->str, "Kernel panic");

    print_console_log(qemu);
    if (WIFSIGNALED(qemu->wait_status)) {
        g_set_error(error, VPMU_ERROR, 0, "QEMU was killed: %s",
                    g_strsignal(WTERMSIG(qemu->wait_status)));
    } else if (WEXITSTATUS(qemu->wait_status) && !has_booted) {
        qemu_explain_start_failure(qemu->context->options,
                                   qemu->context->artifacts->qemu, error);
    } else if (WEXITSTATUS(qemu->wait_status)) {
        g_set_error(error, VPMU_ERROR, 0, "QEMU stopped with the error above");
    } else if (panic) {
        g_set_error(error, VPMU_ERROR, 0, "the guest panicked: %.*s",
                    (int)strcspn(panic, "\n"), panic);
    } else if (has_booted) {
        g_set_error(error, VPMU_ERROR, 0, "the guest rebooted or powered off "
                    "before the command was done");
    } else {
        g_set_error(error, VPMU_ERROR, 0, "the guest did not boot; --verbose "
                    "shows more, and guest/config/ what a kernel needs");
    }
}
