/*
 * The locations of the launcher's installed files and of its cache
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>
#include "config/paths.h"

char *get_install_directory(void)
{
    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);

    return g_canonicalize_filename("../../lib/vpmu",
                                   executable ?: "/usr/bin/vpmu");
}

char *get_script_path(const char *name)
{
    g_autofree char *install_directory = get_install_directory();

    return g_build_filename(g_getenv("VPMU_TOP") ?: install_directory,
                            "scripts", name, NULL);
}

char *get_private_cache_directory(const char *name)
{
    const char *override = g_getenv("VPMU_CACHE");
    g_autofree char *cache = override && *override
        ? g_strdup(override)
        : g_build_filename(g_get_user_cache_dir(), "vpmu", NULL);
    g_autofree char *path = g_strdup_printf("%s/%s-%u", cache, name, geteuid());
    struct stat status;

    g_mkdir_with_parents(cache, 0777);
    mkdir(path, 0700);
    /* Users may share a cache, so another user may have created @path. */
    if (lstat(path, &status) < 0 || !S_ISDIR(status.st_mode) ||
        status.st_uid != geteuid() || chmod(path, 0700) < 0) {
        return NULL;
    }
    return g_steal_pointer(&path);
}
