/*
 * "vpmu perf": run the guests' version of perf on the host
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <unistd.h>
#include "artifacts/host-tools.h"
#include "commands/perf.h"
#include "util/error.h"

int command_perf(char **argv, GError **error)
{
    g_auto(GStrv) command = host_tool_build_argv("perf", argv + 1);

    execv(command[0], command);
    g_set_error(error, VPMU_ERROR, 0, "cannot run %s: %s", command[0],
                g_strerror(errno));
    return EXIT_VPMU;
}
