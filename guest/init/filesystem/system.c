/*
 * Mounting the guest's virtual file systems, and the basic system setup
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>
#include "../common/channel.h"
#include "../common/files.h"
#include "../common/paths.h"
#include "../kernel/network.h"
#include "../kernel/settings.h"
#include "system.h"

static void mount_filesystem(const char *type, const char *path,
                             const char *options)
{
    make_directories(path);
    if (mount(type, path, type, 0, options) < 0) {
        exit_with_error("cannot mount %s on %s", type, path);
    }
}

void mount_kernel_filesystems(void)
{
    mount_filesystem("proc", "/proc", NULL);
    mount_filesystem("sysfs", "/sys", NULL);
    mount_filesystem("devtmpfs", "/dev", NULL);
}

void set_up_system(void)
{
    char applets[] = VPMU_DIR "/busybox";
    char *install_argv[] = { "busybox", "--install", "-s", applets, NULL };

    mount_filesystem("tmpfs", "/run", "mode=755");
    mount_filesystem("tmpfs", "/dev/shm", NULL);
    mount_filesystem("devpts", "/dev/pts", NULL);
    make_directories(HOME_DIR);
    make_directories("/tmp");
    chmod("/tmp", 01777);
    create_symlink_if_absent("/proc/self/fd", "/dev/fd");
    create_symlink_if_absent("fd/0", "/dev/stdin");
    create_symlink_if_absent("fd/1", "/dev/stdout");
    create_symlink_if_absent("fd/2", "/dev/stderr");
    run_busybox(install_argv);
    tune_kernel();
    enable_loopback();

    /*
     * perf needs these file systems for tracepoints, probes, cgroups and BPF.
     * The kernel may lack any of them.
     */
    mount("tracefs", "/sys/kernel/tracing", "tracefs", 0, NULL);
    mount("debugfs", "/sys/kernel/debug", "debugfs", 0, NULL);
    mount("cgroup2", "/sys/fs/cgroup", "cgroup2", 0, NULL);
    mount("bpf", "/sys/fs/bpf", "bpf", 0, NULL);

    /*
     * New cgroups get the perf_event controller only after a change to
     * cgroup.subtree_control.
     */
    write_file("/sys/fs/cgroup/cgroup.subtree_control", "+pids");
}
