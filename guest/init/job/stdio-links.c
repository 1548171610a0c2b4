/*
 * /dev/stdin, /dev/stdout and /dev/stderr for streams that are sockets
 *
 * Linux cannot reopen a socket through /proc/self/fd.  These paths therefore
 * point to symbolic links in a FUSE file system, whose targets depend on the
 * calling process.  If the caller's descriptor is the command's input socket,
 * the target is a pipe that is filled from that socket.  If it is the output
 * socket, the target is a file whose writes reach the socket before they
 * return, which preserves the order of the output.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <linux/fuse.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include "../common/files.h"
#include "../common/macros.h"
#include "../common/paths.h"
#include "stdio-links.h"

#define MOUNT_POINT VPMU_DIR "/streams"
#define MAX_WRITE   65536

/* The FUSE node IDs after the root.  The links are in descriptor order. */
enum { FIRST_LINK = FUSE_ROOT_ID + 1, OUTPUT_FILE = FIRST_LINK + 3 };
static const char *const names[] = { "stdin", "stdout", "stderr", "output" };

typedef struct Request {
    struct fuse_in_header header;
    union {
        struct fuse_interrupt_in interrupt;
        struct {
            struct fuse_write_in write;
            char data[MAX_WRITE];
        };
        char name[MAX_WRITE];
    };
} Request;

static int fuse_fd, input_fd, output_fd;

/*
 * The FUSE_WRITE that is blocked on a full output socket.  Linux sends only one
 * write at a time.
 */
static Request pending_write;
static uint32_t written_size;

static void send_reply(const Request *request, int error, const void *data,
                       size_t size)
{
    struct fuse_out_header header = {
        .len = sizeof(header) + size,
        .error = -error,
        .unique = request->header.unique,
    };
    struct iovec iov[] = {
        { &header, sizeof(header) }, { (void *)data, size },
    };

    /* The write fails only if the calling process has exited. */
    if (writev(fuse_fd, iov, ARRAY_SIZE(iov)) < 0) {
        return;
    }
}

static struct fuse_attr get_attributes(uint64_t node)
{
    return (struct fuse_attr) {
        .ino = node,
        .nlink = 1,
        .mode = node == FUSE_ROOT_ID ? S_IFDIR | 0555 :
                node == OUTPUT_FILE ? S_IFREG | 0222 : S_IFLNK | 0777,
    };
}

static void handle_lookup(const Request *request)
{
    for (unsigned i = 0; i < ARRAY_SIZE(names); i++) {
        if (strcmp(request->name, names[i]) == 0) {
            struct fuse_entry_out out = {
                .nodeid = FIRST_LINK + i,
                .entry_valid = INT32_MAX,
                .attr = get_attributes(FIRST_LINK + i),
            };

            send_reply(request, 0, &out, sizeof(out));
            return;
        }
    }
    send_reply(request, ENOENT, NULL, 0);
}

/*
 * Copy the input socket to @pipe_fd once @inotify_fd reports that the pipe was
 * opened.  A stat() of the pipe, as by "test -p", must not consume input.
 */
static __attribute__((noreturn)) void copy_input_after_open(int inotify_fd,
                                                            int pipe_fd)
{
    char chunk[4096];
    ssize_t n = read(inotify_fd, chunk, sizeof(chunk));

    while (n > 0) {
        n = read(input_fd, chunk, sizeof(chunk));
        n = n > 0 ? write(pipe_fd, chunk, n) : n;
    }
    _exit(0);
}

/*
 * Return the path of the input pipe, which the first call creates, or "" if it
 * cannot be created.
 */
static const char *get_input_pipe_path(void)
{
    static char path[32];
    int inotify_fd, pipe_fds[2];

    if (*path || pipe(pipe_fds) < 0) {
        return path;
    }
    snprintf(path, sizeof(path), "/proc/%d/fd/%d", getpid(), pipe_fds[0]);
    inotify_fd = inotify_init();
    inotify_add_watch(inotify_fd, path, IN_OPEN | IN_ONESHOT);
    if (inotify_fd < 0) {
        *path = '\0';
    } else if (fork() == 0) {
        close(fuse_fd);
        copy_input_after_open(inotify_fd, pipe_fds[1]);
    }
    close(pipe_fds[1]);
    return path;
}

/*
 * Return true if the /proc descriptor link @path refers to the socket @fd.
 * This uses readlink(), because a stat() of a file in this file system would
 * deadlock the server.
 */
static bool is_same_socket(const char *path, int fd)
{
    char actual[32] = "", expected[32];
    struct stat status;

    fstat(fd, &status);
    snprintf(expected, sizeof(expected), "socket:[%ju]",
             (uintmax_t)status.st_ino);
    return readlink(path, actual, sizeof(actual) - 1) > 0 &&
           strcmp(actual, expected) == 0;
}

static void handle_readlink(const Request *request)
{
    unsigned stream = request->header.nodeid - FIRST_LINK;
    const char *target;
    char path[32];

    snprintf(path, sizeof(path), "/proc/%u/fd/%u", request->header.pid, stream);
    target = is_same_socket(path, output_fd) ? "output" :
             is_same_socket(path, input_fd) ? get_input_pipe_path() : "";
    if (!*target) {
        snprintf(path, sizeof(path), "/proc/self/fd/%u", stream);
        target = path;
    }
    send_reply(request, 0, target, strlen(target));
}

static void complete_write(int error)
{
    struct fuse_write_out out = { .size = written_size };

    if (error == EPIPE) {
        kill((pid_t)pending_write.header.pid, SIGPIPE);
    }
    if (written_size || !error) {
        send_reply(&pending_write, 0, &out, sizeof(out));
    } else {
        send_reply(&pending_write, error, NULL, 0);
    }
    pending_write.header.unique = written_size = 0;
}

static void continue_write(void)
{
    ssize_t n = send(output_fd, pending_write.data + written_size,
                     pending_write.write.size - written_size, MSG_DONTWAIT);

    written_size += n > 0 ? n : 0;
    if (written_size == pending_write.write.size) {
        complete_write(0);
    } else if (n < 0 && errno != EAGAIN) {
        complete_write(EPIPE);
    }
}

#define SEND_REPLY(request, type, ...) \
    send_reply(request, 0, &(struct type) { __VA_ARGS__ }, sizeof(struct type))

static void handle_request(const Request *request)
{
    switch (request->header.opcode) {
    case FUSE_INIT:
        SEND_REPLY(request, fuse_init_out, .major = FUSE_KERNEL_VERSION,
                   .minor = FUSE_KERNEL_MINOR_VERSION, .max_write = MAX_WRITE,
                   .flags = FUSE_ATOMIC_O_TRUNC | FUSE_BIG_WRITES);
        break;
    case FUSE_LOOKUP:
        handle_lookup(request);
        break;
    case FUSE_GETATTR:
    case FUSE_SETATTR:
        SEND_REPLY(request, fuse_attr_out,
                   .attr = get_attributes(request->header.nodeid));
        break;
    case FUSE_READLINK:
        handle_readlink(request);
        break;
    case FUSE_OPEN:
        SEND_REPLY(request, fuse_open_out,
                   .open_flags = FOPEN_DIRECT_IO | FOPEN_NONSEEKABLE);
        break;
    case FUSE_WRITE:
        memcpy(&pending_write, request, request->header.len);
        continue_write();
        break;
    case FUSE_INTERRUPT:
        if (request->interrupt.unique == pending_write.header.unique) {
            complete_write(EINTR);
        }
        break;
    case FUSE_STATFS:
        SEND_REPLY(request, fuse_statfs_out, .st.bsize = MAX_WRITE);
        break;
    case FUSE_READ:
    case FUSE_READDIR:
        send_reply(request, 0, NULL, 0);
        break;
    case FUSE_IOCTL:
        send_reply(request, ENOTTY, NULL, 0);
        break;
    case FUSE_FORGET:
    case FUSE_BATCH_FORGET:
        break;
    default:
        send_reply(request, ENOSYS, NULL, 0);
        break;
    }
}

static __attribute__((noreturn)) void serve_requests(void)
{
    static Request request;

    prctl(PR_SET_NAME, "vpmu-streams");
    /*
     * Close the inherited descriptors, because only init may hold its ends of
     * the streams.
     */
    for (int fd = STDERR_FILENO + 1; fd < fuse_fd; fd++) {
        if (fd != input_fd && fd != output_fd) {
            close(fd);
        }
    }
    for (;;) {
        struct pollfd fds[] = {
            { fuse_fd, POLLIN, 0 },
            { pending_write.header.unique ? output_fd : -1, POLLOUT, 0 },
        };

        poll(fds, ARRAY_SIZE(fds), -1);
        if (fds[1].revents) {
            continue_write();
        }
        if (fds[0].revents & POLLERR) {
            _exit(0);
        }
        if (fds[0].revents && read(fuse_fd, &request, sizeof(request)) > 0) {
            handle_request(&request);
        }
    }
}

void start_stdio_link_server(int input_socket, int output_socket)
{
    char text[80], path[16];

    input_fd = input_socket;
    output_fd = output_socket;
    fuse_fd = open("/dev/fuse", O_RDWR | O_NONBLOCK | O_CLOEXEC);
    snprintf(text, sizeof(text),
             "fd=%d,rootmode=40000,user_id=0,group_id=0,allow_other", fuse_fd);
    make_directories(MOUNT_POINT);
    if (mount("vpmu", MOUNT_POINT, "fuse", 0, text) == 0) {
        if (fork() == 0) {
            serve_requests();
        }
        for (int i = 0; i <= STDERR_FILENO; i++) {
            snprintf(text, sizeof(text), MOUNT_POINT "/%s", names[i]);
            snprintf(path, sizeof(path), "/dev/%s", names[i]);
            unlink(path);
            create_symlink_if_absent(text, path);
        }
    }
    close(fuse_fd);
}
