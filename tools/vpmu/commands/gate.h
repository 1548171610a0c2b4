/*
 * "vpmu gate": count a command repeatably, and compare the counts with a
 * baseline
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_COMMANDS_GATE_H
#define VPMU_COMMANDS_GATE_H

#include <glib.h>

/* Run "vpmu gate" with @argv, and return the launcher's exit status. */
int command_gate(char **argv, GError **error);

#endif
