/*
 * The launcher's end of the channel to the guest's init
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include "session/channel.h"

void channel_init(Channel *channel, int fd)
{
    *channel = (Channel) { fd, g_byte_array_new(), g_byte_array_new() };
}

void channel_destroy(Channel *channel)
{
    g_byte_array_unref(channel->input);
    g_byte_array_unref(channel->output);
}

void channel_send(Channel *channel, MessageType type, const void *payload,
                  size_t size)
{
    uint8_t header[HEADER_SIZE] = { type };

    put_be32(header + 1, size);
    g_byte_array_append(channel->output, header, sizeof(header));
    g_byte_array_append(channel->output, payload, size);
}

void channel_send_text(Channel *channel, MessageType type, const char *text)
{
    channel_send(channel, type, text, strlen(text));
}

void channel_send_number(Channel *channel, MessageType type, uint32_t number)
{
    uint8_t payload[4];

    put_be32(payload, number);
    channel_send(channel, type, payload, sizeof(payload));
}

/*
 * A failed send() means that QEMU has exited, which channel_receive() detects.
 */
struct pollfd channel_flush(Channel *channel)
{
    GByteArray *bytes = channel->output;

    if (bytes->len) {
        ssize_t n = send(channel->fd, bytes->data, bytes->len, MSG_DONTWAIT);

        g_byte_array_remove_range(bytes, 0, MAX(n, 0));
    }
    return (struct pollfd) { channel->fd, POLLIN | (bytes->len ? POLLOUT : 0) };
}

bool channel_receive(Channel *channel)
{
    uint8_t chunk[65536];
    ssize_t n = recv(channel->fd, chunk, sizeof(chunk), MSG_DONTWAIT);

    if (n <= 0) {
        return n < 0 && errno == EAGAIN;
    }
    g_byte_array_remove_range(channel->input, 0, channel->input_offset);
    channel->input_offset = 0;
    g_byte_array_append(channel->input, chunk, n);
    return true;
}

bool channel_dequeue(Channel *channel, Message *message)
{
    size_t available_size = channel->input->len - channel->input_offset;
    const uint8_t *header;
    size_t size;

    if (available_size < HEADER_SIZE) {
        return false;
    }
    header = channel->input->data + channel->input_offset;
    size = MIN(get_be32(header + 1), MAX_PAYLOAD);
    if (available_size < HEADER_SIZE + size) {
        return false;
    }
    *message = (Message) {
        .type = header[0],
        .payload = header + HEADER_SIZE,
        .size = size,
        .number = size == 4 ? get_be32(header + HEADER_SIZE) : 0,
    };
    channel->input_offset += HEADER_SIZE + size;
    return true;
}
