/*
 * Building QEMU's command line
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_QEMU_COMMAND_LINE_H
#define VPMU_QEMU_COMMAND_LINE_H

#include "qemu/context.h"

/* QEMU inherits these descriptors from the launcher.  RECORD_FD is the last. */
#define CHANNEL_FD      3
#define INITRD_FD       4
#define TRACE_FD        5
#define SNAPSHOT_QMP_FD 6
#define MEMORY_FD       7
#define MONITOR_FD      8
#define QMP_FD          9
#define GDB_FD          10
#define LAUNCHER_QMP_FD 11
#define RECORD_FD       12

#define FD_PATH(fd) "/proc/self/fd/" G_STRINGIFY(fd)

/*
 * Under --repeatable the guest's clock starts at this time, which is later than
 * any file's mtime.
 */
#define REPEATABLE_DATE    "2035-01-01"
#define REPEATABLE_SECONDS 2051222400

/**
 * ChannelType: how the guest's init reaches the launcher
 * @CHANNEL_NONE: there is no launcher, and init opens a shell on the console
 * @CHANNEL_SOCKET: through the socket CHANNEL_FD
 * @CHANNEL_NESTED: through the device NESTED_CHANNEL_PATH of a nested host
 */
typedef enum ChannelType {
    CHANNEL_NONE,
    CHANNEL_SOCKET,
    CHANNEL_NESTED,
} ChannelType;

#define NESTED_CHANNEL_PATH "/dev/channel"

/*
 * Return the command line that boots the guest of @context with the initramfs
 * at @initrd, and with its console on standard output.  The caller frees the
 * result, as for the two functions below.
 */
GStrv qemu_build_argv(const RunContext *context, const char *initrd,
                      ChannelType channel);

/* Return a command line for @qemu with no guest, and QMP on standard I/O. */
GStrv qemu_build_query_argv(const RunOptions *options, const char *qemu);

/* Return a command line for @qemu with no guest, and qtest on standard I/O. */
GStrv qemu_build_qtest_argv(const RunOptions *options, const char *qemu);

#endif
