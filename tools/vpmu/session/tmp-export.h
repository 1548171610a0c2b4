/*
 * Applying the command's changes in the guest's /tmp to the host's
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_SESSION_TMP_EXPORT_H
#define VPMU_SESSION_TMP_EXPORT_H

#include "session/channel.h"

typedef struct TmpExport TmpExport;

/*
 * Create the exporter, which must happen before the command starts.  Failures
 * are appended to @notice.
 */
TmpExport *tmp_export_new(GString *notice);

/* Handle one of the MSG_TMP_* messages, whose payload is not trusted. */
void tmp_export_handle_message(TmpExport *export, const Message *message);

/* Free @export.  Return false if any change was not applied on the host. */
bool tmp_export_finish(TmpExport *export);

#endif
