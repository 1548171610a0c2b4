/*
 * Collecting a session's results, and choosing the launcher's exit status
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_SESSION_RESULTS_H
#define VPMU_SESSION_RESULTS_H

#include "session/state.h"

/*
 * Stop any recording, fetch the requested files, and append the reports on the
 * command to the notice.  The command has ended, and the guest still runs.
 */
void results_collect(Session *session);

/*
 * Return the launcher's exit status, and set @error if a message goes with it.
 */
int results_get_exit_status(Session *session, GError **error);

#endif
