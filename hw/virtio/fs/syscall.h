/*
 * Helpers for system calls on the host
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_VIRTIO_FS_SYSCALL_H
#define HW_VIRTIO_FS_SYSCALL_H

/* Return 0 if a system call's @result is a success, or else -errno. */
static inline int fs_check_result(long result)
{
    return result >= 0 ? 0 : errno > 0 ? -errno : -EIO;
}

/*
 * Expand to a path that refers to the file of the descriptor @fd itself, even
 * if that is a symbolic link.  The string lives until the end of the enclosing
 * block.
 */
#define FS_FD_PATH(fd) fs_format_fd_path((char[32]) { "" }, fd)

static inline const char *fs_format_fd_path(char path[32], int fd)
{
    snprintf(path, 32, "/proc/self/fd/%d", fd);
    return path;
}

#endif
