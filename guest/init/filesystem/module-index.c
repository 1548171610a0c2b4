/*
 * An index of the kernel's modules in /lib/modules, without the module files
 *
 * busybox's shell runs its built-in modprobe instead of vpmu's, and that reads
 * /lib/modules.  The module files are omitted because "perf record" would
 * examine each of the thousands that it found there.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <limits.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>
#include "../common/files.h"
#include "../common/macros.h"
#include "../common/paths.h"
#include "module-index.h"

/* Copy modules.dep from directory @source to @target, with absolute paths. */
static void copy_dependencies(const char *source, const char *target)
{
    char path[PATH_MAX], separator;
    FILE *input, *output;

    snprintf(path, sizeof(path), "%s/modules.dep", source);
    input = fopen(path, "re");
    snprintf(path, sizeof(path), "%s/modules.dep", target);
    output = fopen(path, "we");
    /* Each word is a path, and that of a line's module ends with a colon. */
    while (input && output &&
           fscanf(input, "%4095s%c", path, &separator) == 2) {
        fprintf(output, "%s/%s%c", source, path, separator);
    }
    if (input) {
        fclose(input);
    }
    if (output) {
        fclose(output);
    }
}

void write_module_index(const char *library_directory)
{
    static const char *const names[] = {
        "modules.alias", "modules.builtin", "modules.builtin.modinfo",
        "modules.symbols",
    };
    char source[128], target[128];
    struct utsname system;

    uname(&system);
    snprintf(source, sizeof(source), MODULES_DIR "/%s", system.release);
    snprintf(target, sizeof(target), "%s/modules/%s", library_directory,
             system.release);
    if (access(source, F_OK) < 0 || access(target, F_OK) == 0) {
        return;
    }
    make_directories(target);
    copy_dependencies(source, target);
    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        char source_file[256], target_file[256];

        snprintf(source_file, sizeof(source_file), "%s/%s", source, names[i]);
        snprintf(target_file, sizeof(target_file), "%s/%s", target, names[i]);
        create_symlink_if_absent(source_file, target_file);
    }
}
