/*
 * "vpmu run": boot a machine and run a command in it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <stdio.h>
#include "commands/run.h"
#include "config/environment.h"
#include "config/option-parser.h"
#include "qemu/command-line.h"
#include "qemu/kernel-cmdline.h"
#include "qemu/process.h"
#include "session/session.h"
#include "util/error.h"
#include "util/sockets.h"
#include "util/subprocess.h"

/* For --dry-run, print a shell command that boots the machine by itself. */
static void print_qemu_command(const RunContext *context)
{
    static const char combined_initrd[] = "vpmu-initrd";
    char *user_initrd = context->options->initrd;
    char *initramfs = context->artifacts->initramfs;
    g_auto(GStrv) argv = qemu_build_argv(
        context, user_initrd ? combined_initrd : initramfs, CHANNEL_NONE);
    g_autofree char *command = format_shell_command(argv);

    if (user_initrd) {
        char *paths[] = { initramfs, user_initrd, NULL };
        g_autofree char *quoted_paths = format_shell_command(paths);

        printf("cat %s >%s && ", quoted_paths, combined_initrd);
    }
    printf("%s\n", command);
}

int command_run(char **argv, GError **error)
{
    static const RunSyntax syntax = {
        .summary = "Boot MACHINE and run COMMAND, or a shell, as root in this "
                   "directory.",
    };
    static RunOptions options;
    static Artifacts artifacts;
    g_autofree char *directory = get_working_directory(error);
    g_autofree char *gdb_socket = NULL;
    g_auto(SessionResult) result = { 0 };
    RunContext context = { &options, &artifacts, directory };
    int status;

    if (!directory || !options_parse_run(&options, argv, &syntax, error) ||
        !artifacts_build(&artifacts, &options, error) ||
        !kernel_cmdline_check_length(&options, &artifacts, error)) {
        return EXIT_VPMU;
    }
    if (options.gdb) {
        gdb_socket = socket_create_private_path("gdb", error);
        if (!gdb_socket) {
            return EXIT_VPMU;
        }
        context.gdb_socket = gdb_socket;
    }
    if (options.dry_run) {
        print_qemu_command(&context);
        qemu_print_gdb_command(&context);
        return 0;
    }
    status = session_run(&context, &(SessionRequest) { 0 }, &result, error);
    if (gdb_socket) {
        socket_remove_private_path(gdb_socket);
    }
    return status;
}
