/*
 * Buffering the command's output for a reader that may be slow
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_SESSION_OUTPUT_H
#define VPMU_SESSION_OUTPUT_H

#include "session/channel.h"

/**
 * Output:
 * @chunks: the queued output of both streams, in order
 * @size: the number of unwritten bytes in @chunks
 * @unacked_byte_count: the bytes written or discarded since the last
 *                      MSG_WRITTEN
 * @skips_acks: the guest has no output window, and needs no MSG_WRITTEN
 * @is_closed: for each descriptor, whether a write to it has failed
 * @write_errno: the errno of such a write, unless it was EPIPE
 */
typedef struct Output {
    Channel *channel;
    GQueue chunks;
    size_t size, unacked_byte_count;
    bool skips_acks;
    bool is_closed[3];
    int write_errno;
} Output;

/* Queue @size bytes of @data for @fd, which is standard output or error. */
void output_enqueue(Output *output, int fd, const uint8_t *data, size_t size);

/* Return the descriptor of the next chunk, or -1 if the queue is empty. */
int output_get_next_fd(Output *output);

/*
 * Write part of the next chunk, once poll() has reported that its descriptor is
 * writable.  Return true if any bytes left the queue.
 */
bool output_write(Output *output);

void output_discard(Output *output);

#endif
