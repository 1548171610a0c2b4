/*
 * The session's event loop, which relays the command's streams and handles the
 * guest's messages
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_SESSION_RELAY_H
#define VPMU_SESSION_RELAY_H

#include "session/state.h"

/*
 * Run the loop until the guest has reported the command's exit status, QEMU has
 * exited or the session is aborted.
 */
void relay_run(Session *session);

/*
 * Write the remaining output, after QEMU has exited.  After a forced exit, the
 * output is discarded if its reader stalls.
 */
void relay_drain_output(Session *session);

#endif
