/*
 * The inputs from which QEMU is started for one run
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_QEMU_CONTEXT_H
#define VPMU_QEMU_CONTEXT_H

#include "artifacts/artifacts.h"

/**
 * RunContext: the options of a run, and what the launcher has prepared for it
 * @directory: the canonical path of the working directory, which is shared
 * @gdb_socket: the path of the socket for --gdb, or NULL
 * @is_nested_host: the guest is the host of --accel nested, and passes the
 *                  channel on to the inner guest
 */
typedef struct RunContext {
    const RunOptions *options;
    const Artifacts *artifacts;
    const char *directory;
    const char *gdb_socket;
    bool is_nested_host;
} RunContext;

#endif
