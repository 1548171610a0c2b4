/*
 * --accel nested: running the machine under the KVM of an emulated host
 *
 * The host's init runs a script that starts the inner QEMU and passes it the
 * host's end of the channel.  So the launcher communicates directly with the
 * inner guest.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <string.h>
#include "artifacts/initrd.h"
#include "qemu/command-line.h"
#include "qemu/nested.h"
#include "util/error.h"
#include "util/subprocess.h"

/* The host's initramfs has the script and the user's initrd at these paths. */
#define SCRIPT_PATH      ".vpmu/inner"
#define USER_INITRD_PATH ".vpmu/addition"

/* With --initrd, the script assembles the inner guest's initramfs here. */
#define INNER_INITRD_PATH "/run/initrd"

/* The host has this much more memory than the inner guest. */
#define HOST_EXTRA_MIB 512

/* Return the inner QEMU's command line for a shell.  The caller frees it. */
static char *build_inner_command(const RunOptions *options,
                                 const Artifacts *artifacts)
{
    RunOptions inner_options = *options;
    const RunContext context = {
        .options = &inner_options,
        .artifacts = artifacts,
        .directory = "/.vpmu/cwd",
    };
    g_auto(GStrv) argv = NULL;

    /* The outer QEMU serves these options, as the user can reach only it. */
    inner_options.monitor = inner_options.qmp = inner_options.trace = NULL;
    inner_options.accel = (char *)"kvm";
    argv = qemu_build_argv(
        &context, options->initrd ? INNER_INITRD_PATH : artifacts->initramfs,
        CHANNEL_NESTED);
    return format_shell_command(argv);
}

/*
 * Return the script that the host runs, which loads the modules in
 * @kvm_modules, if any, and starts the inner QEMU.  The caller frees the
 * result.
 */
static char *build_host_script(const RunOptions *options,
                               const Artifacts *artifacts,
                               const char *kvm_modules)
{
    GString *script = g_string_new("PATH=/.vpmu/busybox\n");
    g_autofree char *command = build_inner_command(options, artifacts);

    if (kvm_modules) {
        g_autofree char *quoted = g_shell_quote(kvm_modules);

        g_string_append_printf(
            script, "for file in %s/" "*.ko; do insmod \"$file\"; done\n",
            quoted);
    }
    g_string_append(script, "until [ -e /dev/vport*p1 ]; do usleep 2000; done\n"
                    "ln -s /dev/vport*p1 " NESTED_CHANNEL_PATH "\n");
    if (options->initrd) {
        g_autofree char *quoted = g_shell_quote(artifacts->initramfs);

        g_string_append_printf(
            script, "cat %s /" USER_INITRD_PATH " >" INNER_INITRD_PATH "\n"
            "rm /" USER_INITRD_PATH "\n", quoted);
    }
    g_string_append_printf(script, "exec %s </dev/null\n", command);
    return g_string_free(script, false);
}

/*
 * Write to @fd the initramfs of @host, with the script that starts @inner and
 * with any --initrd of @options.
 */
static bool write_host_initrd(int fd, const RunOptions *options,
                              const Artifacts *host, const Artifacts *inner,
                              GError **error)
{
    g_autofree char *script = build_host_script(options, inner,
                                                host->kvm_modules);
    g_autoptr(GString) cpio = g_string_new(NULL);
    g_autoptr(GString) user_initrd = g_string_new(NULL);

    initrd_append_file(cpio, SCRIPT_PATH, script, strlen(script));
    if (options->initrd) {
        if (!initrd_append_user_archive(user_initrd, options->initrd, error)) {
            return false;
        }
        initrd_append_file(cpio, USER_INITRD_PATH, user_initrd->str,
                           user_initrd->len);
    }
    return initrd_write(fd, host->initramfs, cpio, error);
}

GStrv nested_build_argv(const RunContext *context, int initrd_fd,
                        GError **error)
{
    const RunOptions *options = context->options;
    const NestedHost *nested_host = options->machine->guest->nested_host;
    Machine machine = *machine_find(nested_host->machine_name, NULL);
    Guest guest = *machine.guest;
    g_autofree char *board = g_strconcat(guest.board,
                                         nested_host->board_options, NULL);
    char *append[] = { (char *)"-- /.vpmu/busybox/sh /" SCRIPT_PATH, NULL };
    const RunOptions host_options = {
        .machine = &machine, .cpu = (char *)nested_host->cpu,
        .cpu_count = MIN(options->cpu_count, guest.max_cpus),
        .memory_mib = options->memory_mib + HOST_EXTRA_MIB,
        .append = append, .monitor = options->monitor, .qmp = options->qmp,
        .trace = options->trace, .gdb = options->gdb,
        .verbose = options->verbose,
    };
    Artifacts host, inner = *context->artifacts;
    const RunContext host_context = {
        .options = &host_options,
        .artifacts = &host,
        .directory = context->directory,
        .gdb_socket = context->gdb_socket,
        .is_nested_host = true,
    };

    if (!artifacts_build(&host, &host_options, error) ||
        (nested_host->needs_own_qemu &&
         !artifacts_build_nested(&inner, &machine, error))) {
        return NULL;
    }
    if (!nested_host->needs_own_qemu && !guest_uses_host_root(&host)) {
        g_set_error(error, VPMU_ERROR, 0, "--accel nested runs the host's "
                    "QEMU in an x86-64 guest, and so needs an x86-64 host");
        return NULL;
    }
    if (!write_host_initrd(initrd_fd, options, &host, &inner, error)) {
        return NULL;
    }

    guest.board = board;
    machine.guest = &guest;
    /* The inner QEMU reads its artifacts from the real host's file system. */
    host.sysroot = (char *)"/";
    return qemu_build_argv(&host_context, FD_PATH(INITRD_FD), CHANNEL_SOCKET);
}
