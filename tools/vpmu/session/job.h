/*
 * Sending the guest its job: the command and its environment
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_SESSION_JOB_H
#define VPMU_SESSION_JOB_H

#include "session/state.h"

/*
 * Start any recording, and queue the messages that start the command.  This
 * does nothing if a stop signal is pending.
 */
void job_send(Session *session);

/*
 * Answer MSG_ASK, with which a guest under --repeatable waits for the launcher.
 * The first request pauses QEMU, the next receives the job, and each later one
 * receives input.
 */
void job_handle_lockstep_request(Session *session);

#endif
