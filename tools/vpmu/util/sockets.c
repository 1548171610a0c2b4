/*
 * The Unix sockets on which QEMU serves its monitors and gdb
 *
 * QEMU itself would replace any file at a socket's path, and delete any file
 * there when it exits.  So the launcher creates the sockets, and passes QEMU
 * only their descriptors.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#include "util/error.h"
#include "util/sockets.h"

#define MAX_PATH_LENGTH (sizeof(((struct sockaddr_un *)0)->sun_path) - 1)

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/*
 * Return true if @path is a socket that no process listens on.  The probe is a
 * datagram socket, so that a live stream server sees no connection.
 */
static bool is_stale_socket(const char *path)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    struct stat status;
    bool is_refused;

    if (fd < 0) {
        return false;
    }
    g_strlcpy(address.sun_path, path, sizeof(address.sun_path));
    is_refused =
        connect(fd, (struct sockaddr *)&address, sizeof(address)) < 0 &&
        errno == ECONNREFUSED;
    close(fd);
    return is_refused && lstat(path, &status) == 0 && S_ISSOCK(status.st_mode);
}

bool socket_check_path(const char *option, const char *path, GError **error)
{
    struct stat status;

    if (path && (!*path || strlen(path) > MAX_PATH_LENGTH)) {
        return set_error(error, "%s: a socket's path must have 1 to %zu bytes",
                         option, MAX_PATH_LENGTH);
    }
    if (path && lstat(path, &status) == 0 && !is_stale_socket(path)) {
        return set_error(
            error, "%s: '%s' %s; choose another path", option, path,
            S_ISSOCK(status.st_mode) ? "is in use"
                                     : "exists and is not a socket");
    }
    return true;
}

bool socket_paths_match(const char *a, const char *b)
{
    g_autofree char *a_directory = g_path_get_dirname(a);
    g_autofree char *b_directory = g_path_get_dirname(b);
    g_autofree char *a_name = g_path_get_basename(a);
    g_autofree char *b_name = g_path_get_basename(b);
    struct stat a_status, b_status;

    return g_str_equal(a_name, b_name) && stat(a_directory, &a_status) == 0 &&
           stat(b_directory, &b_status) == 0 &&
           is_same_file(&a_status, &b_status);
}

char *socket_create_private_path(const char *name, GError **error)
{
    g_autofree char *directory = g_dir_make_tmp("vpmu-XXXXXX", error);
    g_autofree char *path = directory ? g_build_filename(directory, name, NULL)
                                      : NULL;

    if (path && !socket_check_path("TMPDIR", path, error)) {
        rmdir(directory);
        return NULL;
    }
    return g_steal_pointer(&path);
}

void socket_remove_private_path(const char *path)
{
    g_autofree char *directory = g_path_get_dirname(path);

    rmdir(directory);
}

/*
 * Give the socket at @temporary_path the name @path.  Unlike rename(), link()
 * never replaces a file, even if two runs start at the same time.
 */
static bool link_socket(const char *temporary_path, const char *path)
{
    if (is_stale_socket(path)) {
        unlink(path);
    }
    if (link(temporary_path, path) < 0) {
        errno = errno == EEXIST ? EADDRINUSE : errno;
        return false;
    }
    return true;
}

int listener_open(Listener *listener, const char *path, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *uuid = g_uuid_string_random();
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    char *temporary_path = address.sun_path;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int directory = open(parent, O_PATH | O_DIRECTORY | O_CLOEXEC);

    /* A path through /proc/self/fd fits in sun_path for any directory. */
    g_snprintf(temporary_path, MAX_PATH_LENGTH, "/proc/self/fd/%d/.vpmu-%s",
               directory, uuid);
    if (fd >= 0 && directory >= 0 && fchmod(fd, 0600) == 0 &&
        bind(fd, (struct sockaddr *)&address, sizeof(address)) == 0 &&
        listen(fd, 1) == 0 && lstat(temporary_path, &listener->status) == 0 &&
        link_socket(temporary_path, path)) {
        listener->path = path;
    } else {
        g_set_error(error, VPMU_ERROR, 0, "cannot listen on '%s': %s", path,
                    g_strerror(errno));
        close(fd);
        fd = -1;
    }
    unlink(temporary_path);
    close(directory);
    return fd;
}

void listener_remove(Listener *listener)
{
    const char *path = listener->path;
    struct stat status;

    /*
     * The inode number alone is not proof, as a new socket may have reused it.
     */
    if (path && lstat(path, &status) == 0 &&
        is_same_file(&status, &listener->status) && is_stale_socket(path)) {
        unlink(path);
    }
    listener->path = NULL;
}
