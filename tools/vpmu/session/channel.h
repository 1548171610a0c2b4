/*
 * The launcher's end of the channel to the guest's init
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_SESSION_CHANNEL_H
#define VPMU_SESSION_CHANNEL_H

#include <glib.h>
#include <poll.h>
#include "protocol.h"

/**
 * Channel:
 * @input: the bytes received from the guest
 * @output: the bytes not yet sent, queued so that a hung guest cannot block the
 *          launcher
 * @input_offset: the offset in @input of the next message
 */
typedef struct Channel {
    int fd;
    GByteArray *input, *output;
    size_t input_offset;
} Channel;

/**
 * Message: a message from the guest
 * @number: the value of a four-byte @payload; 0 for any other @size
 */
typedef struct Message {
    MessageType type;
    const uint8_t *payload;
    size_t size;
    uint32_t number;
} Message;

void channel_init(Channel *channel, int fd);
void channel_destroy(Channel *channel);

/* These functions queue a message, which channel_flush() sends. */
void channel_send(Channel *channel, MessageType type, const void *payload,
                  size_t size);
void channel_send_text(Channel *channel, MessageType type, const char *text);
void channel_send_number(Channel *channel, MessageType type, uint32_t number);

/*
 * Send as much queued output as possible without blocking.  Return the events
 * to poll for before calling channel_receive() or flushing again.
 */
struct pollfd channel_flush(Channel *channel);

/* Read without blocking.  Return false once QEMU has closed the channel. */
bool channel_receive(Channel *channel);

/*
 * Remove the next complete message from the input, or return false if there is
 * none.  @message->payload is valid until the next channel_receive().
 */
bool channel_dequeue(Channel *channel, Message *message);

#endif
