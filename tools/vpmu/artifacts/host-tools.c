/*
 * Running Debian's perf and flamegraph.pl on the host
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>
#include "artifacts/host-tools.h"
#include "config/paths.h"
#include "util/error.h"
#include "util/io.h"

GStrv host_tool_build_argv(const char *name, char **arguments)
{
    g_autoptr(GStrvBuilder) args = g_strv_builder_new();
    g_autofree char *script = get_script_path("host-tool");
    g_autofree char *build_ids = g_str_equal(name, "perf")
                                     ? get_private_cache_directory("build-ids")
                                     : NULL;

    g_strv_builder_add_many(args, script, name, NULL);
    if (build_ids) {
        g_strv_builder_add_many(args, "--buildid-dir", build_ids, NULL);
    }
    g_strv_builder_addv(args, (const char **)arguments);
    return g_strv_builder_end(args);
}

char *host_tool_run(const char *name, const char **arguments,
                    const GString *input, GError **error)
{
    g_auto(GStrv) argv = host_tool_build_argv(name, (char **)arguments);
    int fd = memfd_create(name, 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autoptr(GStrvBuilder) args = g_strv_builder_new();
    g_auto(GStrv) command = NULL;
    g_autofree char *output = NULL;
    int status;
    bool ok;

    g_strv_builder_addv(args, (const char **)argv);
    g_strv_builder_add(args, path);
    command = g_strv_builder_end(args);
    ok = (write_fully(fd, input->str, input->len) ||
          set_error(error, "%s", g_strerror(errno))) &&
         g_spawn_sync(NULL, command, NULL, G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL,
                      NULL, &output, NULL, &status, error) &&
         g_spawn_check_wait_status(status, error);
    close(fd);
    g_prefix_error(error, "cannot run %s on the host: ", name);
    return ok ? g_steal_pointer(&output) : NULL;
}
