/*
 * "vpmu perf": run the guests' version of perf on the host
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_COMMANDS_PERF_H
#define VPMU_COMMANDS_PERF_H

#include <glib.h>

/*
 * Replace the launcher with perf, passing it the arguments in @argv.  This
 * returns the launcher's exit status only on failure.
 */
int command_perf(char **argv, GError **error);

#endif
