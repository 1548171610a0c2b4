/*
 * The Unix sockets on which QEMU serves its monitors and gdb
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_UTIL_SOCKETS_H
#define VPMU_UTIL_SOCKETS_H

#include <glib.h>
#include <sys/stat.h>

/**
 * Listener: the file of a listening socket
 * @path: the file's path, or NULL if the file has not been created
 * @status: the result of lstat() when the file was created
 */
typedef struct Listener {
    const char *path;
    struct stat status;
} Listener;

/*
 * Check that a socket can be created at @path, unless @path is NULL.  An error
 * message starts with @option.
 */
bool socket_check_path(const char *option, const char *path, GError **error);

/* Return true if @a and @b name the same entry of the same directory. */
bool socket_paths_match(const char *a, const char *b);

/*
 * Create a private temporary directory and return the path of @name in it, or
 * NULL on error.  The caller frees the result.
 */
char *socket_create_private_path(const char *name, GError **error);

/* Remove the directory that socket_create_private_path() created for @path. */
void socket_remove_private_path(const char *path);

/* Listen at @path with mode 0600.  Return the socket, or -1 on error. */
int listener_open(Listener *listener, const char *path, GError **error);

/* Delete @listener's file, unless another process has replaced it. */
void listener_remove(Listener *listener);

#endif
