/*
 * File system utilities
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include "channel.h"
#include "files.h"
#include "paths.h"

/*
 * These are FS_IOC_SETFLAGS and FS_IMMUTABLE_FL of linux/fs.h, which conflicts
 * with sys/mount.h.
 */
#define IOC_SETFLAGS   _IOW('f', 2, long)
#define IMMUTABLE_FLAG 0x10

void make_directories(const char *path)
{
    char *copy = strdup(path);

    for (char *slash = copy; slash; ) {
        slash = strchr(slash + 1, '/');
        if (slash) {
            *slash = '\0';
        }
        mkdir(copy, 0755);
        if (slash) {
            *slash = '/';
        }
    }
    free(copy);
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "we");

    if (file) {
        fputs(text, file);
        fclose(file);
    }
}

void create_symlink_if_absent(const char *target, const char *path)
{
    if (symlink(target, path) < 0 && errno != EEXIST) {
        exit_with_error("cannot create %s", path);
    }
}

void run_busybox(char *const *argv)
{
    char *envp[] = { "PATH=" VPMU_DIR "/busybox", NULL };
    pid_t pid = fork();

    if (pid == 0) {
        execve(VPMU_DIR "/bin/busybox", argv, envp);
        _exit(1);
    }
    waitpid(pid, NULL, 0);
}

bool set_immutable(const char *path, bool immutable)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool success =
        ioctl(fd, IOC_SETFLAGS, &(int){ immutable ? IMMUTABLE_FLAG : 0 }) == 0;

    close(fd);
    return success;
}
