/*
 * Relaying the command's standard streams over the channel
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include "../common/channel.h"
#include "../common/macros.h"
#include "../kernel/module-watcher.h"
#include "../protocol.h"
#include "command.h"
#include "job.h"
#include "relay.h"
#include "stdio-links.h"

#define STREAM_COUNT 3
#define CHUNK_SIZE   32768

/**
 * Relay: the state of init while the command runs
 * @fds: init's ends of the standard streams; -1 once closed
 * @child_fds: the command's ends of the standard streams
 * @pty_fds: the master and slave that replace the streams for JOB_TERMINAL
 * @sync_fds: a socket pair on which the child sends the job's flags to init
 * @sigchld_fd: a signalfd for SIGCHLD
 * @module_watcher_fd: readable when a module is loaded or unloaded; or -1
 * @module_ack_pending: the launcher has not yet acknowledged a module event
 * @unacked_byte_count: output bytes that MSG_WRITTEN has not yet acknowledged
 * @stdout_broken: the reader of the launcher's standard output has closed it
 * @input: received input that is not yet written to the command
 * @input_requested: a MSG_ASK for more input is outstanding
 */
typedef struct Relay {
    pid_t pid;
    int fds[STREAM_COUNT];
    int child_fds[STREAM_COUNT];
    int pty_fds[2];
    int sync_fds[2];
    int sigchld_fd;
    int module_watcher_fd;
    bool module_ack_pending;
    size_t unacked_byte_count;
    bool stdout_broken;
    uint8_t input[INPUT_WINDOW];
    size_t input_size;
    bool input_ended, input_requested;
    JobFlags flags;
} Relay;

/*
 * Create stream @i.  Input and output are sockets: given pipes, "perf record"
 * and "perf report" would use them in place of perf.data.
 */
static void make_stream(Relay *relay, int i)
{
    int fd_pair[2];

    if (i == STDERR_FILENO
        ? pipe2(fd_pair, O_CLOEXEC) < 0
        : socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fd_pair) < 0) {
        exit_with_error("cannot create the command's streams (CONFIG_UNIX)");
    }
    relay->fds[i] = fd_pair[0];
    relay->child_fds[i] = fd_pair[1];
    fcntl(fd_pair[0], F_SETFL, O_NONBLOCK);
}

static void make_terminal(Relay *relay)
{
    int *fd_pair = relay->pty_fds;

    if (openpty(&fd_pair[0], &fd_pair[1], NULL, NULL, NULL) < 0) {
        exit_with_error("cannot create a terminal (CONFIG_UNIX98_PTYS)");
    }
    fcntl(fd_pair[0], F_SETFL, O_NONBLOCK);
    fcntl(fd_pair[0], F_SETFD, FD_CLOEXEC);
    fcntl(fd_pair[1], F_SETFD, FD_CLOEXEC);
}

static void close_stream(Relay *relay, int i)
{
    close(relay->fds[i]);
    relay->fds[i] = -1;
}

/*
 * Handle the loss of the host's reader of stream @i.  Closing a socket sends no
 * SIGPIPE to a writer that is already blocked.  For standard output, enable
 * SO_PASSCRED instead, so that discard_output() can identify and signal the
 * next writer.
 */
static void handle_broken_pipe(Relay *relay, int i)
{
    if (i == STDOUT_FILENO && setsockopt(relay->fds[i], SOL_SOCKET, SO_PASSCRED,
                                         &(int) { 1 }, sizeof(int)) == 0) {
        relay->stdout_broken = true;
    } else {
        close_stream(relay, i);
    }
}

/*
 * Read standard output into @chunk.  If the writer is known, send it SIGPIPE
 * and return 0.  Otherwise return the result of recvmsg().
 */
static ssize_t discard_output(Relay *relay, uint8_t *chunk)
{
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof(struct ucred))];
    } control = { .bytes = "" };
    struct msghdr message = {
        .msg_iov = &(struct iovec) { chunk, CHUNK_SIZE }, .msg_iovlen = 1,
        .msg_control = &control, .msg_controllen = sizeof(control),
    };
    ssize_t n = recvmsg(relay->fds[STDOUT_FILENO], &message, 0);
    struct ucred writer;

    memcpy(&writer, CMSG_DATA(&control.header), sizeof(writer));
    if (n > 0 && writer.pid > 0) {
        kill(writer.pid, SIGPIPE);
        return 0;
    }
    return n;
}

/*
 * Forward one chunk of stream @i to the launcher.  Return true if more data may
 * be available immediately.
 */
static bool relay_output(Relay *relay, int i)
{
    static uint8_t chunk[CHUNK_SIZE];
    bool discard = i == STDOUT_FILENO && relay->stdout_broken;
    ssize_t n = discard ? discard_output(relay, chunk)
                        : read(relay->fds[i], chunk, sizeof(chunk));

    if (n > 0 && !discard) {
        channel_send(i == STDOUT_FILENO ? MSG_OUTPUT : MSG_ERRORS, chunk, n);
        relay->unacked_byte_count += n;
    } else if (n == 0 || (n < 0 && errno != EAGAIN)) {
        close_stream(relay, i);
    }
    return n > 0;
}

static void relay_input(Relay *relay)
{
    ssize_t n = write(relay->fds[STDIN_FILENO], relay->input,
                      relay->input_size);

    if (n > 0) {
        relay->input_size -= n;
        memmove(relay->input, relay->input + n, relay->input_size);
        channel_send_number(MSG_CONSUMED, n);
    } else if (errno != EAGAIN) {
        close_stream(relay, STDIN_FILENO);
    }
}

static void request_input(Relay *relay)
{
    if ((relay->flags & JOB_ASKS_INPUT) && !relay->input_size &&
        !relay->input_ended && !relay->input_requested) {
        relay->input_requested = true;
        channel_send(MSG_ASK, NULL, 0);
    }
}

static void set_window_size(const Relay *relay, uint32_t size)
{
    ioctl(relay->pty_fds[0], TIOCSWINSZ, &(struct winsize) {
              .ws_row = size >> 16, .ws_col = size & 0xffff });
}

static void handle_message(Relay *relay)
{
    Message message = channel_receive();
    uint32_t number = message.size == 4 ? get_be32(message.payload) : 0;

    switch (message.type) {
    case MSG_INPUT:
        if (message.size <= sizeof(relay->input) - relay->input_size) {
            memcpy(relay->input + relay->input_size, message.payload,
                   message.size);
            relay->input_size += message.size;
        }
        relay->input_ended |= message.size == 0;
        relay->input_requested = false;
        break;
    case MSG_WINDOW:
        set_window_size(relay, number);
        break;
    case MSG_SIGNAL:
        kill(-relay->pid, (int)number);
        channel_send(MSG_SIGNALLED, NULL, 0);
        break;
    case MSG_WRITTEN:
        relay->unacked_byte_count -= number;
        break;
    case MSG_NOTED:
        relay->module_ack_pending = false;
        break;
    case MSG_CLOSE:
        handle_broken_pipe(relay, number == 1 ? STDOUT_FILENO : STDERR_FILENO);
        break;
    default:
        break;
    }
    free(message.payload);
}

/*
 * Report one module event, and busy-wait for the launcher's acknowledgement,
 * because the next module may be loaded at the same addresses.  In lockstep
 * mode the launcher processes the events only at the end of the run.
 */
static void relay_module_event(Relay *relay)
{
    relay->module_ack_pending =
        report_module_event(relay->module_watcher_fd) && !in_lockstep;
    while (relay->module_ack_pending) {
        if (poll(&(struct pollfd) { channel_fd, POLLIN, 0 }, 1, 0) > 0) {
            handle_message(relay);
        }
    }
}

static int open_sigchld_fd(void)
{
    sigset_t set;
    int fd;

    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    sigprocmask(SIG_BLOCK, &set, NULL);
    fd = signalfd(-1, &set, SFD_CLOEXEC);
    if (fd < 0) {
        exit_with_error("cannot watch the command (CONFIG_SIGNALFD)");
    }
    return fd;
}

/*
 * Receive the job and execute it, in the command's process.  The child owns the
 * channel until it writes to @relay->sync_fds.
 */
static __attribute__((noreturn)) void run_child(Relay *relay)
{
    static Job job;
    int *fds = relay->child_fds;

    receive_and_prepare_job(&job);
    if (job.flags & JOB_TERMINAL) {
        fds[STDIN_FILENO] = fds[STDOUT_FILENO] = relay->pty_fds[1];
        /* Handle MSG_WINDOW before the command can query the window size. */
        handle_message(relay);
    }
    if (job.flags & JOB_ONE_OUTPUT) {
        fds[STDERR_FILENO] = fds[STDOUT_FILENO];
    }
    for (int i = 0; i < STREAM_COUNT; i++) {
        dup2(fds[i], i);
    }
    if (write(relay->sync_fds[1], &job.flags, sizeof(job.flags)) < 0) {
        exit_with_error("cannot start the command");
    }
    /*
     * Wait for init to shut down the socket, which it does once it watches for
     * modules.
     */
    if ((job.flags & JOB_WATCH_MODULES) &&
        read(relay->sync_fds[1], &(char) { 0 }, 1) < 0) {
        exit_with_error("cannot start the command");
    }
    exec_command(&job);
}

/*
 * Create the streams, fork the command's process, and wait until that has
 * received the job.  The setup precedes the job, so that the boot snapshot
 * includes it.
 */
static void start_relay(Relay *relay)
{
    JobFlags flags;

    signal(SIGPIPE, SIG_IGN);
    relay->sigchld_fd = open_sigchld_fd();
    for (int i = 0; i < STREAM_COUNT; i++) {
        make_stream(relay, i);
    }
    start_stdio_link_server(relay->child_fds[STDIN_FILENO],
                            relay->child_fds[STDOUT_FILENO]);
    make_terminal(relay);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0,
                   relay->sync_fds) < 0) {
        exit_with_error("cannot start the command");
    }
    relay->pid = fork_command();
    if (relay->pid == 0) {
        run_child(relay);
    }

    for (int i = 0; i < STREAM_COUNT; i++) {
        close(relay->child_fds[i]);
    }
    close(relay->pty_fds[1]);
    close(relay->sync_fds[1]);
    if (read(relay->sync_fds[0], &flags, sizeof(flags)) != sizeof(flags)) {
        errno = ESRCH;
        exit_with_error("cannot start the command");
    }
    relay->flags = flags;
    relay->module_watcher_fd =
        flags & JOB_WATCH_MODULES ? open_module_watcher() : -1;
    shutdown(relay->sync_fds[0], SHUT_WR);
    if (flags & JOB_TERMINAL) {
        dup2(relay->pty_fds[0], relay->fds[STDIN_FILENO]);
        dup2(relay->pty_fds[0], relay->fds[STDOUT_FILENO]);
    }
}

int run_relayed(JobFlags *flags)
{
    static Relay relay_state;
    Relay *relay = &relay_state;
    int status = -1;

    start_relay(relay);
    while (status < 0) {
        bool window_open =
            in_lockstep || relay->unacked_byte_count < OUTPUT_WINDOW;
        struct pollfd fds[] = {
            { relay->input_size ? relay->fds[STDIN_FILENO] : -1, POLLOUT, 0 },
            { window_open ? relay->fds[STDOUT_FILENO] : -1, POLLIN, 0 },
            { window_open ? relay->fds[STDERR_FILENO] : -1, POLLIN, 0 },
            { channel_fd, POLLIN, 0 },
            { relay->sigchld_fd, POLLIN, 0 },
            { relay->module_watcher_fd, POLLIN, 0 },
        };
        struct signalfd_siginfo info;

        request_input(relay);
        poll(fds, ARRAY_SIZE(fds), -1);
        if (fds[STDIN_FILENO].revents) {
            relay_input(relay);
        }
        for (int i = STDOUT_FILENO; i < STREAM_COUNT; i++) {
            if (fds[i].revents) {
                relay_output(relay, i);
            }
        }
        if (fds[STREAM_COUNT].revents) {
            handle_message(relay);
        }
        if (relay->input_ended && !relay->input_size) {
            close_stream(relay, STDIN_FILENO);
        }
        /* Report all pending module events before the command's exit. */
        if (fds[STREAM_COUNT + 2].revents) {
            relay_module_event(relay);
        } else if (fds[STREAM_COUNT + 1].revents &&
                   read(relay->sigchld_fd, &info, sizeof(info)) > 0) {
            status = reap_children(relay->pid, WNOHANG);
        }
    }

    /* Kill background processes, which could produce output indefinitely. */
    kill(-1, SIGKILL);
    for (int i = STDOUT_FILENO; i < STREAM_COUNT; i++) {
        while (relay->fds[i] >= 0 && relay_output(relay, i)) {
            continue;
        }
    }
    /* Like a shell, do not report termination by SIGINT or SIGPIPE. */
    if (WIFSIGNALED(status) && WTERMSIG(status) != SIGINT &&
        WTERMSIG(status) != SIGPIPE) {
        const char *description = strsignal(WTERMSIG(status));

        channel_send(MSG_TERMINATED, description, strlen(description));
    }
    *flags = relay->flags;
    return get_exit_status(status);
}
