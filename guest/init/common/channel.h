/*
 * The guest's end of the channel to the launcher, and fatal error reporting
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_COMMON_CHANNEL_H
#define VPMU_INIT_COMMON_CHANNEL_H

#include <stdbool.h>
#include <stddef.h>
#include "../protocol.h"

/* A received message.  @payload is NUL-terminated, and the caller frees it. */
typedef struct Message {
    MessageType type;
    uint32_t size;
    uint8_t *payload;
} Message;

/* The descriptor of the channel, or -1 if it is not open. */
extern int channel_fd;

/* True if the channel is the virtio-lockstep-port of --repeatable. */
extern bool in_lockstep;

/* Open the virtio serial port of the channel.  A timeout is a fatal error. */
void channel_open(void);

/* Block until the next message has arrived, and return it. */
Message channel_receive(void);

/* Send a message of @type with the @size bytes at @payload. */
void channel_send(MessageType type, const void *payload, size_t size);

/* Send a message of @type whose payload is the 32-bit @number. */
void channel_send_number(MessageType type, uint32_t number);

/*
 * Serve the launcher's remaining MSG_FETCH requests, if the channel is open,
 * and power off the guest.
 */
__attribute__((noreturn)) void power_off(void);

/*
 * Report the message @format and the description of errno to the launcher, or
 * else on the console, and power off the guest.
 */
__attribute__((noreturn, format(printf, 1, 2)))
void exit_with_error(const char *format, ...);

#endif
