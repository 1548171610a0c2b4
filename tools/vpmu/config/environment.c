/*
 * The parts of the host's environment that a guest receives
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include "config/environment.h"
#include "util/error.h"

/*
 * A PCI slot has eight functions, of which the modules, the packages and the
 * network take one each.
 */
#define MAX_SHARES_IN_ONE_SLOT 5

static bool resolve_variables(RunOptions *options, GError **error)
{
    g_autoptr(GStrvBuilder) resolved = g_strv_builder_new();

    for (char **variable = options->variables; variable && *variable;
         variable++) {
        if (**variable == '=' || !**variable) {
            return set_error(error, "--env needs NAME or NAME=VALUE, not '%s'",
                             *variable);
        }
        if (strchr(*variable, '=')) {
            g_strv_builder_add(resolved, *variable);
        } else if (g_getenv(*variable)) {
            g_autofree char *assignment =
                g_strconcat(*variable, "=", g_getenv(*variable), NULL);

            g_strv_builder_add(resolved, assignment);
        }
    }
    g_strfreev(options->variables);
    options->variables = g_strv_builder_end(resolved);
    return true;
}

static bool resolve_share(char **path, GError **error)
{
    g_autofree char *real_path = realpath(*path, NULL);

    if (!real_path) {
        return set_error(error, "--share: cannot share '%s': %s", *path,
                         g_strerror(errno));
    }
    if (!g_file_test(real_path, G_FILE_TEST_IS_DIR)) {
        return set_error(error, "--share: '%s' is not a directory", *path);
    }
    if (would_hide_guest(real_path)) {
        return set_error(error, "--share: the guest needs its own %s",
                         real_path);
    }
    g_free(*path);
    *path = g_steal_pointer(&real_path);
    return true;
}

static bool resolve_shares(RunOptions *options, GError **error)
{
    unsigned max_count = options->machine->guest->only_free_slot
                             ? MAX_SHARES_IN_ONE_SLOT
                             : MAX_SHARES;

    if (options->shares && g_strv_length(options->shares) > max_count) {
        return set_error(error, "--share: %s takes at most %u directories",
                         options->machine->name, max_count);
    }
    for (char **path = options->shares; path && *path; path++) {
        if (!resolve_share(path, error)) {
            return false;
        }
    }
    return true;
}

bool environment_resolve(RunOptions *options, GError **error)
{
    return resolve_variables(options, error) && resolve_shares(options, error);
}

char *get_working_directory(GError **error)
{
    char *directory = realpath(".", NULL);

    if (!directory) {
        g_set_error(error, VPMU_ERROR, 0, "cannot share the current directory: "
                    "%s", g_strerror(errno));
    }
    return directory;
}

unsigned get_umask(void)
{
    mode_t mask = umask(0);

    umask(mask);
    return mask;
}
