/*
 * A library preloaded into the host's perf, so that it uses the guest kernel's
 * symbols
 *
 * perf 7 never reads the kallsyms file in its build ID cache.  It reads the
 * host's /proc/kallsyms for any kernel, and so gives samples the host's
 * symbols.  --kallsyms is not sufficient: "perf c2c" lacks it, and "perf diff"
 * may need two.
 *
 * The bug is in dso__find_kallsyms().  That function first lists the cache's
 * kcore directory for the build ID, which identifies the kernel to this
 * library.  It then returns a copy of the host's path, which this library
 * replaces.  This depends on that function's calls, which is why
 * scripts/pins.txt pins the version of perf.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define KCORE_DIRECTORY "/[kernel.kcore]/"

/* The default gives a kernel without a build ID no symbols, not wrong ones. */
static __thread char kallsyms_path[PATH_MAX] = "/dev/null";

DIR *opendir(const char *name)
{
    DIR *(*real_opendir)(const char *) = dlsym(RTLD_NEXT, "opendir");
    const char *kcore = strstr(name, KCORE_DIRECTORY);

    if (kcore) {
        snprintf(kallsyms_path, sizeof(kallsyms_path),
                 "%.*s/[kernel.kallsyms]/%s/kallsyms", (int)(kcore - name),
                 name, kcore + strlen(KCORE_DIRECTORY));
    }
    return real_opendir(name);
}

char *strdup(const char *s)
{
    const char *text = strcmp(s, "/proc/kallsyms") ? s : kallsyms_path;

    return strndup(text, strlen(text));
}
