/*
 * A virtio serial port that hides the host's timing from the guest
 *
 * The vCPU blocks while it writes, and after a request until the whole response
 * has arrived.  Under -icount the guest is therefore deterministic, provided
 * that the peer sends only responses.  Unsolicited data is delivered
 * asynchronously, as on any other port.
 *
 * Each message is a type byte, a 32-bit big-endian length, and a payload of
 * that length.  The port forwards all messages unchanged.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "chardev/char-fe.h"
#include "hw/core/cpu.h"
#include "hw/core/qdev-properties-system.h"
#include "hw/virtio/virtio-serial.h"
#include "qapi/error.h"
#include "qemu/guest-random.h"
#include "qemu/main-loop.h"
#include "qemu/module.h"
#include "qemu/timer.h"

#define TYPE_LOCKSTEP_PORT "virtio-lockstep-port"
OBJECT_DECLARE_SIMPLE_TYPE(LockstepPort, LOCKSTEP_PORT)

#define HEADER_SIZE 5
#define CHUNK_SIZE  4096

enum {
    NO_MESSAGE = -1,
    MSG_ASK = '?',      /* a request from the guest */
    MSG_ANSWERED = '.', /* the end of the response */
    MSG_HOLD = '!',     /* in a response: block until the VM is stopped */
};

/**
 * FrameParser: finds the message boundaries in one direction of the stream
 * @offset: the bytes parsed of the current message, including its header
 */
typedef struct FrameParser {
    uint8_t header[HEADER_SIZE];
    uint64_t offset;
} FrameParser;

/* @pending_input holds the data for which the guest has had no buffer. */
struct LockstepPort {
    VirtIOSerialPort parent_obj;
    CharFrontend chr;
    FrameParser from_guest, to_guest;
    GByteArray *pending_input;
};

/*
 * Return the number of bytes that are missing from the current header or, if
 * that is complete, from the payload.
 */
static uint64_t get_remaining_size(const FrameParser *parser)
{
    uint32_t payload_size = parser->offset < HEADER_SIZE
                            ? 0 : ldl_be_p(parser->header + 1);

    return HEADER_SIZE - parser->offset + payload_size;
}

/*
 * Advance @parser by @byte.  Return the type of the message that @byte
 * completes, or NO_MESSAGE.
 */
static int parse_byte(FrameParser *parser, uint8_t byte)
{
    if (parser->offset < HEADER_SIZE) {
        parser->header[parser->offset] = byte;
    }
    parser->offset++;
    if (get_remaining_size(parser)) {
        return NO_MESSAGE;
    }
    parser->offset = 0;
    return parser->header[0];
}

/*
 * Queue @size @bytes for the guest.  Return the result of parse_byte() for the
 * last byte.
 */
static int queue_input(LockstepPort *port, const uint8_t *bytes, int size)
{
    int type = NO_MESSAGE;

    g_byte_array_append(port->pending_input, bytes, size);
    for (int i = 0; i < size; i++) {
        type = parse_byte(&port->to_guest, bytes[i]);
    }
    return type;
}

static void flush_input(VirtIOSerialPort *parent)
{
    LockstepPort *port = LOCKSTEP_PORT(parent);

    if (port->pending_input->len && virtio_serial_guest_ready(parent)) {
        g_byte_array_remove_range(port->pending_input, 0, virtio_serial_write(
            parent, port->pending_input->data, port->pending_input->len));
    }
    qemu_chr_fe_accept_input(&port->chr);
}

/*
 * Block @cpu until the VM is stopped.  If the vCPU stopped itself, it would
 * appear idle, and the virtual clock would warp forward.
 */
static void wait_for_vm_stop(CPUState *cpu, run_on_cpu_data unused)
{
    while (!cpu->stop && !cpu->stopped) {
        qemu_cond_wait_bql(cpu->halt_cond);
    }
}

static void wait_for_response(LockstepPort *port)
{
    uint8_t chunk[CHUNK_SIZE];
    bool hold = false;
    int type = NO_MESSAGE;

    while (type != MSG_ANSWERED) {
        int size = qemu_chr_fe_read_all(
            &port->chr, chunk,
            MIN(get_remaining_size(&port->to_guest), CHUNK_SIZE));

        if (size <= 0) {
            return;
        }
        type = queue_input(port, chunk, size);
        hold |= type == MSG_HOLD;
    }
    flush_input(VIRTIO_SERIAL_PORT(port));

    /*
     * Reseed from the virtual clock, which migrates, whereas the generator
     * state of -seed does not.
     */
    qemu_guest_random_reseed_thread(qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL));
    if (hold && current_cpu) {
        async_run_on_cpu(current_cpu, wait_for_vm_stop, RUN_ON_CPU_NULL);
    }
}

static ssize_t handle_guest_output(VirtIOSerialPort *parent,
                                   const uint8_t *bytes, ssize_t size)
{
    LockstepPort *port = LOCKSTEP_PORT(parent);
    int type = NO_MESSAGE;

    qemu_chr_fe_write_all(&port->chr, bytes, size);
    for (ssize_t i = 0; i < size; i++) {
        type = parse_byte(&port->from_guest, bytes[i]);
    }
    /*
     * Read no response while input is pending, which bounds the buffer if the
     * guest never reads.
     */
    if (type == MSG_ASK && !port->pending_input->len) {
        wait_for_response(port);
    }
    return size;
}

static int can_read(void *opaque)
{
    return LOCKSTEP_PORT(opaque)->pending_input->len ? 0 : CHUNK_SIZE;
}

static void handle_unsolicited_input(void *opaque, const uint8_t *bytes,
                                     int size)
{
    queue_input(opaque, bytes, size);
    flush_input(opaque);
}

static void port_realize(DeviceState *dev, Error **errp)
{
    LockstepPort *port = LOCKSTEP_PORT(dev);

    if (!qemu_chr_fe_backend_connected(&port->chr)) {
        error_setg(errp, "a chardev is needed");
        return;
    }
    port->pending_input = g_byte_array_new();
    qemu_chr_fe_set_handlers(&port->chr, can_read, handle_unsolicited_input,
                             NULL, NULL, port, NULL, true);
    virtio_serial_open(VIRTIO_SERIAL_PORT(port));
}

static void port_unrealize(DeviceState *dev)
{
    qemu_chr_fe_deinit(&LOCKSTEP_PORT(dev)->chr, false);
    g_byte_array_unref(LOCKSTEP_PORT(dev)->pending_input);
}

static const Property port_properties[] = {
    DEFINE_PROP_CHR("chardev", LockstepPort, chr),
};

static void port_class_init(ObjectClass *klass, const void *data)
{
    VirtIOSerialPortClass *port = VIRTIO_SERIAL_PORT_CLASS(klass);

    DEVICE_CLASS(klass)->desc = "the channel of vpmu's --repeatable";
    device_class_set_props(DEVICE_CLASS(klass), port_properties);
    port->realize = port_realize;
    port->unrealize = port_unrealize;
    port->have_data = handle_guest_output;
    port->guest_writable = flush_input;
}

static const TypeInfo port_types[] = {
    {
        .name = TYPE_LOCKSTEP_PORT,
        .parent = TYPE_VIRTIO_SERIAL_PORT,
        .instance_size = sizeof(LockstepPort),
        .class_init = port_class_init,
    },
};

DEFINE_TYPES(port_types)
