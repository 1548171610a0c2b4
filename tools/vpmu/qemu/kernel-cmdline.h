/*
 * Building the guest kernel's command line
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_QEMU_KERNEL_CMDLINE_H
#define VPMU_QEMU_KERNEL_CMDLINE_H

#include "artifacts/artifacts.h"

/*
 * Return the kernel's command line, which the caller frees.  If @has_launcher
 * is true, init expects a launcher on the channel.
 */
char *kernel_cmdline_build(const RunOptions *options,
                           const Artifacts *artifacts, bool has_launcher);

/* Check that the command line, with --append, is within the kernel's limit. */
bool kernel_cmdline_check_length(const RunOptions *options,
                                 const Artifacts *artifacts, GError **error);

#endif
