/*
 * "vpmu replay": replay a record in a QEMU that runs no guest
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_COMMANDS_REPLAY_H
#define VPMU_COMMANDS_REPLAY_H

#include <glib.h>

/* Run "vpmu replay" with @argv, and return the launcher's exit status. */
int command_replay(char **argv, GError **error);

#endif
