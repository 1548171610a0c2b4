/*
 * Buffering the command's output for a reader that may be slow
 *
 * The guest sends at most OUTPUT_WINDOW bytes ahead.  So the launcher can
 * always read the channel, and neither side blocks while it has a signal to
 * forward.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>
#include "session/output.h"

typedef struct OutputChunk {
    int fd;
    size_t size, written_size;
    uint8_t data[];
} OutputChunk;

void output_enqueue(Output *output, int fd, const uint8_t *data, size_t size)
{
    OutputChunk *chunk = g_malloc(sizeof(*chunk) + size);

    *chunk = (OutputChunk) { .fd = fd, .size = size };
    memcpy(chunk->data, data, size);
    g_queue_push_tail(&output->chunks, chunk);
    output->size += size;
}

int output_get_next_fd(Output *output)
{
    const OutputChunk *chunk = g_queue_peek_head(&output->chunks);

    return chunk ? chunk->fd : -1;
}

/*
 * Make the guest close the stream @fd, so that the command's next write to it
 * fails, as it would on the host.
 */
static void handle_write_error(Output *output, int fd)
{
    output->write_errno = errno == EPIPE ? output->write_errno : errno;
    output->is_closed[fd] = true;
    channel_send_number(output->channel, MSG_CLOSE, fd);
}

bool output_write(Output *output)
{
    OutputChunk *chunk = g_queue_peek_head(&output->chunks);
    size_t size = chunk->size - chunk->written_size;

    if (!output->is_closed[chunk->fd]) {
        /* POLLOUT guarantees space for only PIPE_BUF bytes. */
        ssize_t n = write(chunk->fd, chunk->data + chunk->written_size,
                          MIN(size, PIPE_BUF));

        if (n >= 0) {
            size = n;
        } else if (errno == EINTR || errno == EAGAIN) {
            return false;
        } else {
            handle_write_error(output, chunk->fd);
        }
    }
    chunk->written_size += size;
    if (chunk->written_size == chunk->size) {
        g_free(g_queue_pop_head(&output->chunks));
    }
    output->size -= size;
    output->unacked_byte_count += size;
    if (!output->skips_acks &&
        output->unacked_byte_count >= OUTPUT_WINDOW / 2) {
        channel_send_number(output->channel, MSG_WRITTEN,
                            output->unacked_byte_count);
        output->unacked_byte_count = 0;
    }
    return true;
}

void output_discard(Output *output)
{
    g_queue_clear_full(&output->chunks, g_free);
    output->size = 0;
}
