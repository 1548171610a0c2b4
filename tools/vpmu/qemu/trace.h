/*
 * --trace: converting QEMU's trace log into a file that Perfetto opens
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_QEMU_TRACE_H
#define VPMU_QEMU_TRACE_H

#include <glib.h>

typedef struct Trace Trace;

/*
 * Create the file at @path, and start the threads that write it.  Store in
 * @log_fd the descriptor for QEMU's log, which the caller closes once QEMU has
 * inherited it.  The log is drained even if the file cannot be written.  Return
 * NULL on error.
 */
Trace *trace_start(const char *path, int *log_fd, GError **error);

/* Complete the file and free @trace.  QEMU must have exited. */
void trace_finish(Trace *trace);

#endif
