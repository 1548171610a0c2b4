/*
 * Converting a line of QEMU's trace log to Chrome's trace event format
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_QEMU_TRACE_JSON_H
#define VPMU_QEMU_TRACE_JSON_H

#include <glib.h>

/* A trace starts with this text, and ends with TRACE_JSON_TAIL. */
#define TRACE_JSON_HEAD \
    "{\"traceEvents\":[\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1," \
    "\"args\":{\"name\":\"devices\"}}"

/*
 * This printf format takes the number of dropped events.  Its output has a
 * fixed length, so that it can be rewritten on a full disk.
 */
#define TRACE_JSON_TAIL \
    "\n],\"otherData\":{\"dropped\":%20" G_GUINT64_FORMAT "}}\n"

/**
 * TraceJson:
 * @origin: the real time, in microseconds, that is time 0 in the trace
 * @named_threads: the set of thread IDs whose metadata has been written
 */
typedef struct TraceJson {
    gint64 origin;
    GHashTable *named_threads;
} TraceJson;

/* Append the JSON for @line to @out.  Return false if it is no trace event. */
bool trace_json_append(TraceJson *json, GString *out, const char *line);

#endif
