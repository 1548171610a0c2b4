/*
 * The guest's end of the channel to the launcher, and fatal error reporting
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/reboot.h>
#include <unistd.h>
#include "../protocol.h"
#include "channel.h"

#define POLL_INTERVAL_US 2000
#define MAX_POLL_COUNT   5000
#define FILE_CHUNK_SIZE  65536

int channel_fd = -1;
bool in_lockstep;

static bool is_channel_port(const char *name_file)
{
    char name[sizeof(CHANNEL_PORT_NAME) + 1] = "";
    FILE *file = fopen(name_file, "re");

    if (file) {
        if (!fgets(name, sizeof(name), file)) {
            name[0] = '\0';
        }
        fclose(file);
    }
    return strcmp(name, CHANNEL_PORT_NAME "\n") == 0;
}

static void try_open_port(void)
{
    glob_t ports;

    if (glob("/sys/class/virtio-ports/vport*" "/name", 0, NULL, &ports) != 0) {
        return;
    }
    for (size_t i = 0; i < ports.gl_pathc && channel_fd < 0; i++) {
        char *path = ports.gl_pathv[i];
        char device[64];

        if (is_channel_port(path)) {
            *strrchr(path, '/') = '\0';
            snprintf(device, sizeof(device), "/dev%s", strrchr(path, '/'));
            channel_fd = open(device, O_RDWR | O_CLOEXEC);
        }
    }
    globfree(&ports);
}

void channel_open(void)
{
    /*
     * Poll, because the driver discovers its ports some time after its probe.
     */
    for (int i = 0; i < MAX_POLL_COUNT; i++) {
        try_open_port();
        if (channel_fd >= 0) {
            return;
        }
        usleep(POLL_INTERVAL_US);
    }
    errno = ENODEV;
    exit_with_error(
        "no port to the launcher (CONFIG_VIRTIO_CONSOLE, CONFIG_VIRTIO_PCI)");
}

static void read_all(uint8_t *bytes, size_t size)
{
    while (size) {
        ssize_t n = read(channel_fd, bytes, size);

        if (n < 0) {
            channel_fd = -1;
            exit_with_error("cannot read from the launcher");
        }
        if (n == 0) {
            /*
             * The host has not yet reported its end of the port as connected.
             */
            usleep(POLL_INTERVAL_US);
        }
        bytes += n;
        size -= n;
    }
}

Message channel_receive(void)
{
    uint8_t header[HEADER_SIZE];
    Message message;

    read_all(header, sizeof(header));
    message.type = header[0];
    message.size = get_be32(header + 1);
    message.payload = calloc(1, (size_t)message.size + 1);
    if (!message.payload) {
        exit_with_error("cannot receive from the launcher");
    }
    read_all(message.payload, message.size);
    return message;
}

/*
 * Write @size @bytes to the channel.  Errors are ignored, because the channel
 * is the only way to report them.
 */
static void write_all(const uint8_t *bytes, size_t size)
{
    ssize_t n;

    while (size && (n = write(channel_fd, bytes, size)) > 0) {
        bytes += n;
        size -= n;
    }
}

void channel_send(MessageType type, const void *payload, size_t size)
{
    uint8_t header[HEADER_SIZE] = { type };

    put_be32(header + 1, size);
    write_all(header, sizeof(header));
    write_all(payload, size);
}

void channel_send_number(MessageType type, uint32_t number)
{
    uint8_t payload[4];

    put_be32(payload, number);
    channel_send(type, payload, sizeof(payload));
}

/*
 * Send the file at @path as MSG_FILE messages.  An unreadable file is sent as
 * empty.  O_NONBLOCK makes /dev/kmsg end where a read would block.
 */
static void send_file(const char *path)
{
    static uint8_t chunk[FILE_CHUNK_SIZE];
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    size_t size = 0;
    ssize_t n;

    while ((n = read(fd, chunk + size, sizeof(chunk) - size)) > 0) {
        size += n;
        if (size > sizeof(chunk) / 2) {
            channel_send(MSG_FILE, chunk, size);
            size = 0;
        }
    }
    if (size) {
        channel_send(MSG_FILE, chunk, size);
    }
    channel_send(MSG_FILE, NULL, 0);
    close(fd);
}

/* Serve MSG_FETCH requests until the launcher sends MSG_FAREWELL. */
static void channel_close(void)
{
    Message message;

    do {
        message = channel_receive();
        if (message.type == MSG_FETCH) {
            send_file((const char *)message.payload);
        }
        free(message.payload);
    } while (message.type != MSG_FAREWELL);
}

void power_off(void)
{
    if (channel_fd >= 0) {
        channel_close();
    }
    reboot(RB_POWER_OFF);
    exit(1);
}

void exit_with_error(const char *format, ...)
{
    const char *cause = strerror(errno);
    char context[1024], text[1200];
    va_list args;

    va_start(args, format);
    /* clang-tidy 22 does not recognise C23's va_start(). */
    /* NOLINTNEXTLINE(clang-analyzer-security.VAList) */
    vsnprintf(context, sizeof(context), format, args);
    va_end(args);
    snprintf(text, sizeof(text), "%s: %s", context, cause);

    if (channel_fd >= 0) {
        channel_send(MSG_FAILURE, text, strlen(text));
    } else {
        fprintf(stderr, "init: %s\n", text);
    }
    power_off();
}
