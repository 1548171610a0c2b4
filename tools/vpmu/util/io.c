/*
 * Helpers for file descriptors and text files
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>
#include "util/io.h"
#include "util/signals.h"

bool write_fully(int fd, const void *data, size_t size)
{
    const char *remaining = data;

    while (size) {
        ssize_t n;

        if (is_stop_signal_pending()) {
            errno = EINTR;
            return false;
        }
        n = write(fd, remaining, size);
        if (n >= 0) {
            remaining += n;
            size -= n;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd) { .fd = fd, .events = POLLOUT }, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool create_socket_pair(int *parent_fd, int *child_fd)
{
    int pair[2] = { -1, -1 };
    int result = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair);

    *parent_fd = pair[0];
    *child_fd = pair[1];
    return result == 0;
}
