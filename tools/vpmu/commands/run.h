/*
 * "vpmu run": boot a machine and run a command in it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_COMMANDS_RUN_H
#define VPMU_COMMANDS_RUN_H

#include <glib.h>

/* Run "vpmu run" with @argv, and return the launcher's exit status. */
int command_run(char **argv, GError **error);

#endif
