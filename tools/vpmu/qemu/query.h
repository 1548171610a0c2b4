/*
 * Queries to a QEMU that runs no guest
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_QEMU_QUERY_H
#define VPMU_QEMU_QUERY_H

#include "config/options.h"

/*
 * Start @qemu with the CPU of @options, and run the HMP @command.  Return its
 * output, which the caller frees, or NULL on error.
 */
char *qemu_run_monitor_command(const RunOptions *options, const char *qemu,
                               const char *command, GError **error);

/* Return the names of the CPU models of @qemu.  The caller frees the result. */
GStrv qemu_list_cpu_models(const char *qemu);

/*
 * Set @error after @qemu has failed to start.  The message names any model or
 * property in --cpu or --set that QEMU does not have.
 */
void qemu_explain_start_failure(const RunOptions *options, const char *qemu,
                                GError **error);

#endif
