/*
 * Loading the kernel modules of the initramfs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>
#include "../common/paths.h"
#include "module-loader.h"

void load_modules(const char *directory)
{
    struct utsname system;
    char pattern[128];
    glob_t modules;

    uname(&system);
    snprintf(pattern, sizeof(pattern), VPMU_DIR "/modules/%s/%s/" "*.ko",
             access(VPMU_DIR "/modules/chosen", F_OK) == 0 ? "chosen"
                                                           : system.release,
             directory);
    if (glob(pattern, 0, NULL, &modules) != 0) {
        return;
    }
    for (size_t i = 0; i < modules.gl_pathc; i++) {
        const char *path = modules.gl_pathv[i];
        int fd = open(path, O_RDONLY | O_CLOEXEC);

        /* A driver returns ENODEV if the machine does not have its device. */
        if (syscall(SYS_finit_module, fd, "", 0) < 0 && errno != ENODEV &&
            errno != EEXIST) {
            fprintf(stderr, "init: cannot load %s: %s\n", path,
                    strerror(errno));
        }
        close(fd);
    }
    globfree(&modules);
}
