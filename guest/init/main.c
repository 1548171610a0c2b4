/*
 * The guest's init, which sets up the system, runs one command and powers off
 *
 * The launcher sends the command.  Without a launcher, the command is given by
 * init's arguments, or is a shell, and runs on the console.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include "common/channel.h"
#include "common/paths.h"
#include "filesystem/scratch.h"
#include "filesystem/shares.h"
#include "filesystem/system.h"
#include "job/command.h"
#include "job/job.h"
#include "job/relay.h"
#include "kernel/module-loader.h"
#include "kernel/network.h"
#include "kernel/waker.h"
#include "protocol.h"

static int run_without_launcher(int argc, char **argv)
{
    Job job = { .argv = argv + 1, .argc = argc - 1, .flags = JOB_TERMINAL };

    for (const char *digit = getenv(UMASK_VARIABLE) ?: "022"; *digit; digit++) {
        job.umask = job.umask * 8 + (*digit - '0');
    }
    unsetenv(UMASK_VARIABLE);
    prepare_job(&job);
    return run_on_console(&job);
}

/*
 * Fail if Linux did not unpack the whole of the user's initrd.  Linux only logs
 * that error, and boots with the files that it has extracted.
 */
static void check_initrd(void)
{
    if (unlink("/" INITRD_BEGUN) == 0 && unlink("/" INITRD_ENDED) < 0) {
        errno = EINVAL;
        exit_with_error(
            "--initrd: Linux cannot unpack it: it is damaged, too large, no "
            "cpio archive, or compressed in a way that this kernel lacks");
    }
}

/*
 * Write the guest's cached data back to the host.  Return the command's exit
 * @status, or EXIT_VPMU if that is 0 and stores to a mapped file were lost,
 * which the command cannot detect.
 */
static int save_files(int status)
{
    char text[200];

    if (!sync_shared_directories()) {
        snprintf(text, sizeof(text), "vpmu: stores to a mapped file are lost: "
                 "%s\n", strerror(errno));
        if (channel_fd >= 0) {
            channel_send(MSG_ERRORS, text, strlen(text));
        } else {
            fputs(text, stderr);
        }
        status = status ?: EXIT_VPMU;
    }
    save_build_ids();
    sync();
    return status;
}

/*
 * Remove @name from the environment.  Return true if the kernel command line
 * had set it.
 */
static bool consume_variable(const char *name)
{
    bool is_set = getenv(name);

    unsetenv(name);
    return is_set;
}

int main(int argc, char **argv)
{
    bool has_launcher;

    /* UEFI firmware appends this argument to the kernel command line. */
    if (strcmp(argv[argc - 1], "initrd=initrd") == 0) {
        argv[--argc] = NULL;
    }
    has_launcher = argc > 1 && strcmp(argv[argc - 1], CHANNEL_ARGUMENT) == 0;
    in_lockstep = consume_variable(LOCKSTEP_VARIABLE);
    setenv("HOME", HOME_DIR, true);
    setenv("USER", "root", true);
    mount_kernel_filesystems();
    load_modules(".");
    if (has_launcher) {
        channel_open();
    }
    check_initrd();
    set_up_system();
    if (consume_variable(NETWORK_VARIABLE)) {
        set_up_network();
    }
    mount_shares();
    start_waker();

    if (has_launcher) {
        JobFlags flags;
        int status = run_relayed(&flags);

        channel_send(MSG_SAVING, NULL, 0);
        status = save_files(status);
        if (flags & JOB_EXPORT_TMP) {
            export_tmp();
        }
        report_home_files();
        channel_send_number(MSG_EXIT, status);
    } else {
        save_files(run_without_launcher(argc, argv));
    }
    power_off();
}
