/*
 * "vpmu build": build machines ahead of their first run
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_COMMANDS_BUILD_H
#define VPMU_COMMANDS_BUILD_H

#include <glib.h>

/* Run "vpmu build" with @argv, and return the launcher's exit status. */
int command_build(char **argv, GError **error);

#endif
