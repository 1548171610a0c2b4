/*
 * --trace: converting QEMU's trace log into a file that Perfetto opens
 *
 * A vCPU blocks while the log's pipe is full, so the reader thread only empties
 * the pipe, and the writer thread waits for the disk.  Events that do not fit
 * in the buffer between them are dropped and counted.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>
#include "qemu/trace-json.h"
#include "qemu/trace.h"
#include "util/error.h"
#include "util/signals.h"

#define PIPE_SIZE   65536
#define BATCH_SIZE  (256 << 10)
#define BUFFER_SIZE (16 << 20)

#define READER_TIMEOUT_SECONDS 30

/**
 * Trace:
 * @is_regular_file: the file is seekable, so it always ends with the JSON tail
 * @size: the size of the file without the tail
 * @has_failed: a write has failed, and no more events are written
 * @lock: protects the fields after it
 * @buffer: the JSON of @buffered_count events that the writer has not taken
 * @needs_flush: the writer must take @buffer
 * @is_log_closed: the reader has reached the end of QEMU's log
 * @is_complete: the writer has finished
 */
struct Trace {
    const char *path;
    int pipe_fd, file_fd;
    GThread *reader, *writer;
    TraceJson json;
    bool is_regular_file;
    off_t size;
    bool has_failed;

    GMutex lock;
    GCond condition;
    GString *buffer;
    guint64 buffered_count, dropped_count;
    bool needs_flush, is_log_closed, is_complete;
};

static int flush_event_fd = -1;

static void request_flush(int number)
{
    int saved_errno = errno;

    eventfd_write(flush_event_fd, 1);
    errno = saved_errno;
}

/*
 * Convert the complete lines in @text into @trace->buffer, and remove them from
 * @text.  A line that is not a trace event goes to standard error.
 */
static void convert_lines(Trace *trace, GString *text, bool needs_flush,
                          bool is_log_closed)
{
    g_autoptr(GString) other_lines = g_string_new(NULL);
    char *line = text->str, *end;

    g_mutex_lock(&trace->lock);
    while ((end = memchr(line, '\n', text->str + text->len - line))) {
        *end = '\0';
        if (trace->buffer->len >= BUFFER_SIZE) {
            trace->dropped_count++;
        } else if (trace_json_append(&trace->json, trace->buffer, line)) {
            trace->buffered_count++;
        } else {
            g_string_append_printf(other_lines, "%s\n", line);
        }
        line = end + 1;
    }
    trace->needs_flush |= needs_flush || is_log_closed ||
                          trace->buffer->len >= BATCH_SIZE;
    trace->is_log_closed = is_log_closed;
    if (trace->needs_flush) {
        g_cond_broadcast(&trace->condition);
    }
    g_mutex_unlock(&trace->lock);

    g_string_erase(text, 0, line - text->str);
    if (other_lines->len) {
        g_printerr("%s", other_lines->str);
    }
}

static void *run_reader_thread(void *opaque)
{
    Trace *trace = opaque;
    g_autoptr(GString) text = g_string_new(NULL);
    char chunk[PIPE_SIZE];
    ssize_t n;

    do {
        struct pollfd fds[] = {
            { trace->pipe_fd, POLLIN, 0 }, { flush_event_fd, POLLIN, 0 },
        };
        bool needs_flush;

        poll(fds, G_N_ELEMENTS(fds), -1);
        /*
         * Read the flush request first, so that the flush includes every event
         * logged before it.
         */
        needs_flush = eventfd_read(flush_event_fd, &(eventfd_t) { 0 }) == 0;
        n = read(trace->pipe_fd, chunk, sizeof(chunk));
        g_string_append_len(text, chunk, MAX(n, 0));
        convert_lines(trace, text, needs_flush, n == 0);
    } while (n != 0);
    return NULL;
}

/*
 * Write @size bytes of @data to the file.  Unlike write_fully(), this ignores
 * stop signals, so that a run ended by Ctrl-C has a complete trace.
 */
static bool write_bytes(Trace *trace, const char *data, size_t size)
{
    while (size) {
        ssize_t n = write(trace->file_fd, data, size);

        if (n < 0) {
            return false;
        }
        data += n;
        size -= n;
    }
    return true;
}

/*
 * Write @batch and a new JSON tail over the previous tail.  A pipe gets the
 * tail only if @is_last is true.
 */
static bool write_batch(Trace *trace, const char *batch, size_t size,
                        guint64 dropped_count, bool is_last)
{
    g_autofree char *tail = g_strdup_printf(TRACE_JSON_TAIL, dropped_count);
    off_t end = trace->size + (off_t)(size + strlen(tail));

    if (!trace->is_regular_file) {
        return write_bytes(trace, batch, size) &&
               (!is_last || write_bytes(trace, tail, strlen(tail)));
    }
    if (lseek(trace->file_fd, trace->size, SEEK_SET) < 0 ||
        !write_bytes(trace, batch, size) ||
        !write_bytes(trace, tail, strlen(tail)) ||
        ftruncate(trace->file_fd, end) < 0) {
        return false;
    }
    trace->size += (off_t)size;
    return true;
}

static void *run_writer_thread(void *opaque)
{
    Trace *trace = opaque;

    g_mutex_lock(&trace->lock);
    while (!trace->is_complete) {
        g_autoptr(GString) batch = NULL;
        guint64 event_count, dropped_count;
        bool is_last;

        while (!trace->needs_flush) {
            g_cond_wait(&trace->condition, &trace->lock);
        }
        batch = trace->buffer;
        event_count = trace->buffered_count;
        dropped_count = trace->dropped_count;
        is_last = trace->is_log_closed;
        trace->buffer = g_string_new(NULL);
        trace->buffered_count = 0;
        trace->needs_flush = false;
        g_mutex_unlock(&trace->lock);

        if (!trace->has_failed && !write_batch(trace, batch->str, batch->len,
                                               dropped_count, is_last)) {
            g_printerr("vpmu: --trace: cannot write '%s': %s; the guest "
                       "runs on untraced\n", trace->path, g_strerror(errno));
            trace->has_failed = true;
        }
        if (trace->has_failed && trace->size) {
            write_batch(trace, "", 0, dropped_count + event_count, is_last);
        }

        g_mutex_lock(&trace->lock);
        trace->dropped_count += trace->has_failed ? event_count : 0;
        trace->is_complete = is_last;
    }
    g_cond_broadcast(&trace->condition);
    g_mutex_unlock(&trace->lock);
    return NULL;
}

/*
 * Start the threads with all signals blocked.  The main thread then handles
 * every signal, and a write that would raise SIGXFSZ fails with EFBIG.
 */
static void start_threads(Trace *trace)
{
    const struct sigaction action = {
        .sa_handler = request_flush, .sa_flags = SA_RESTART,
    };
    sigset_t all_signals, old_mask;

    sigaction(SIGUSR1, &action, NULL);
    sigfillset(&all_signals);
    pthread_sigmask(SIG_BLOCK, &all_signals, &old_mask);
    trace->reader = g_thread_new("trace-reader", run_reader_thread, trace);
    trace->writer = g_thread_new("trace-writer", run_writer_thread, trace);
    pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
}

Trace *trace_start(const char *path, int *log_fd, GError **error)
{
    int file_fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    struct stat status;
    int pipe_fds[2];
    Trace *trace;

    if (file_fd >= 0) {
        flush_event_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    }
    if (file_fd < 0 && errno == EINTR) {
        g_printerr("vpmu: --trace: nothing has opened '%s' to read it\n", path);
    }
    if (file_fd < 0 || flush_event_fd < 0 || fstat(file_fd, &status) < 0 ||
        pipe2(pipe_fds, O_CLOEXEC) < 0) {
        g_set_error(error, VPMU_ERROR, 0, "--trace: cannot write '%s': %s",
                    path, g_strerror(errno));
        return NULL;
    }
    fcntl(pipe_fds[0], F_SETFL, O_NONBLOCK);
    fcntl(pipe_fds[0], F_SETPIPE_SZ, PIPE_SIZE);
    *log_fd = pipe_fds[1];

    trace = g_new(Trace, 1);
    *trace = (Trace) {
        .path = path,
        .pipe_fd = pipe_fds[0],
        .file_fd = file_fd,
        .json = { g_get_real_time(), g_hash_table_new(NULL, NULL) },
        .is_regular_file = S_ISREG(status.st_mode),
        .buffer = g_string_new(TRACE_JSON_HEAD),
        .needs_flush = true,
    };
    start_threads(trace);
    return trace;
}

/*
 * Wait until the file is complete.  Return false on a stop signal, or if the
 * file is a pipe whose reader has not finished within the timeout.
 */
static bool wait_for_writer(Trace *trace)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED =
        g_mutex_locker_new(&trace->lock);

    for (int seconds = 0; !trace->is_complete; seconds++) {
        gint64 wakeup_time = g_get_monotonic_time() + G_USEC_PER_SEC;

        if (!g_cond_wait_until(&trace->condition, &trace->lock, wakeup_time)) {
            int number = signals_dequeue();

            /*
             * Writes to a regular file do finish, so --timeout does not apply.
             */
            if ((number && number != SIGWINCH &&
                 (number != SIGALRM || !trace->is_regular_file)) ||
                (!trace->is_regular_file &&
                 seconds >= READER_TIMEOUT_SECONDS)) {
                return false;
            }
        }
    }
    return true;
}

void trace_finish(Trace *trace)
{
    if (!wait_for_writer(trace)) {
        g_printerr("vpmu: --trace: '%s' is left incomplete\n", trace->path);
        return;
    }
    g_thread_join(trace->reader);
    g_thread_join(trace->writer);
    if (close(trace->file_fd) < 0) {
        g_printerr("vpmu: --trace: cannot write '%s': %s\n", trace->path,
                   g_strerror(errno));
    }
    if (trace->dropped_count) {
        g_printerr("vpmu: --trace: %" G_GUINT64_FORMAT " events were dropped\n",
                   trace->dropped_count);
    }
    close(trace->pipe_fd);
    g_hash_table_unref(trace->json.named_threads);
    g_string_free(trace->buffer, true);
    g_free(trace);
}
