/*
 * Forwarding standard input to the command
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_SESSION_INPUT_H
#define VPMU_SESSION_INPUT_H

#include "session/state.h"

/*
 * Return false if standard input is a terminal and the launcher is a background
 * job, which a read would stop.
 */
bool input_is_foreground(void);

/*
 * Return true if all of standard input is already available, so that a read
 * neither blocks nor depends on timing.
 */
bool input_is_complete(void);

/* Return true if the event loop must poll standard input. */
bool input_needs_poll(const Session *session);

/*
 * Read standard input once, up to the free space in the guest's window, and
 * queue it for the guest.
 */
void input_forward(Session *session);

#endif
