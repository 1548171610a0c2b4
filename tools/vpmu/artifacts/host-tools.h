/*
 * Running Debian's perf and flamegraph.pl on the host
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_ARTIFACTS_HOST_TOOLS_H
#define VPMU_ARTIFACTS_HOST_TOOLS_H

#include <glib.h>

/*
 * Return the command line that runs the tool @name of scripts/host-tool with
 * @arguments.  The caller frees the result.
 */
GStrv host_tool_build_argv(const char *name, char **arguments);

/*
 * Run the tool @name with @arguments, followed by the path of a file that
 * contains @input.  Return its standard output, which the caller frees, or NULL
 * on error.
 */
char *host_tool_run(const char *name, const char **arguments,
                    const GString *input, GError **error);

#endif
