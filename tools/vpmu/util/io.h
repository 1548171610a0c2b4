/*
 * Helpers for file descriptors and text files
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_UTIL_IO_H
#define VPMU_UTIL_IO_H

#include <stddef.h>

#define UTF8_BOM "\xef\xbb\xbf"

/*
 * Write all @size bytes of @data to @fd, even if @fd is non-blocking.  Return
 * false with errno set on failure.  If a stop signal is pending, errno is
 * EINTR.
 */
bool write_fully(int fd, const void *data, size_t size);

/* Create connected stream sockets.  On failure, both descriptors are -1. */
bool create_socket_pair(int *parent_fd, int *child_fd);

#endif
