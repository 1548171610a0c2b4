/*
 * "vpmu list": print the machines, or the events of one machine's PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_COMMANDS_LIST_H
#define VPMU_COMMANDS_LIST_H

#include <glib.h>

/* Run "vpmu list" with @argv, and return the launcher's exit status. */
int command_list(char **argv, GError **error);

#endif
