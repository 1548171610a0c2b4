/*
 * FUSE requests: reading their arguments and sending their replies
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/iov.h"
#include "qemu/timer.h"
#include "hw/virtio/fs/request.h"
#include "hw/virtio/fs/share.h"
#include "trace.h"

/* The longest delay of the interrupt for FS_FORGET_QUEUE. */
#define FORGET_NOTIFY_DELAY_MS 10

/*
 * Byte-swap the structure at @field, which @layout describes, if the guest's
 * byte order differs from the host's.
 */
static void swap_fields(const FsShare *share, uint8_t *field,
                        const char *layout)
{
    for (; share->swapped && *layout; field += *layout++ - '0') {
        stn_be_p(field, *layout - '0', ldn_le_p(field, *layout - '0'));
    }
}

bool fs_read_argument(FsRequest *req, void *data, size_t size,
                      const char *layout)
{
    const VirtQueueElement *element = req->element;

    if (iov_to_buf(element->out_sg, element->out_num, req->read_offset, data,
                   size) != size) {
        return false;
    }
    req->read_offset += size;
    swap_fields(req->share, data, layout);
    return true;
}

bool fs_read_header(FsRequest *req)
{
    struct fuse_in_header *header = &req->header;

    if (!fs_read_argument(req, header, sizeof(*header), "")) {
        return false;
    }
    if (header->opcode == FUSE_INIT ||
        header->opcode == FUSE_INIT_BSWAP_RESERVED) {
        req->share->swapped = header->opcode != FUSE_INIT;
    }
    swap_fields(req->share, (uint8_t *)header, "4488444");
    return true;
}

char *fs_read_string(FsRequest *req)
{
    const VirtQueueElement *element = req->element;
    char text[PATH_MAX];
    size_t size = iov_to_buf(element->out_sg, element->out_num,
                             req->read_offset, text, sizeof(text));

    if (!memchr(text, '\0', size)) {
        return NULL;
    }
    req->read_offset += strlen(text) + 1;
    return g_strdup(text);
}

int fs_resolve_handle(FsRequest *req)
{
    req->handle = g_tree_lookup(req->share->handles,
                                GSIZE_TO_POINTER(req->in.fh));
    if (!req->handle) {
        return -EBADF;
    }
    req->node = req->handle->node;
    return 0;
}

void fs_append_reply(FsRequest *req, void *data, size_t size,
                     const char *layout)
{
    const VirtQueueElement *element = req->element;

    swap_fields(req->share, data, layout);
    req->reply_size += iov_from_buf(element->in_sg, element->in_num,
                                    req->reply_size, data, size);
}

static void free_request(FsRequest *req)
{
    g_free(req->names[0]);
    g_free(req->names[1]);
    g_free(req->element);
    g_free(req);
}

void fs_cancel_request(FsRequest *req)
{
    virtqueue_detach_element(req->queue, req->element, 0);
    free_request(req);
}

void fs_notify_forget_queue(void *share)
{
    VirtIODevice *vdev = share;

    timer_del(VIRTIO_FS_LOCAL(vdev)->forget_timer);
    virtio_notify(vdev, virtio_get_queue(vdev, FS_FORGET_QUEUE));
}

/*
 * Interrupt the guest for a completed request in @queue.  Interrupts for
 * FS_FORGET_QUEUE are coalesced, because each takes the guest longer than the
 * request itself.
 */
static void notify_guest(FsShare *share, VirtQueue *queue)
{
    if (virtio_get_queue_index(queue) == FS_FORGET_QUEUE) {
        timer_mod_anticipate(share->forget_timer,
                             qemu_clock_get_ms(QEMU_CLOCK_VIRTUAL) +
                                 FORGET_NOTIFY_DELAY_MS);
    } else {
        virtio_notify(VIRTIO_DEVICE(share), queue);
    }
}

void fs_complete_request(FsRequest *req, int result)
{
    FsShare *share = req->share;
    struct fuse_out_header header = {
        .len = result ? sizeof(header) : req->reply_size,
        .error = -share->abi->convert_errno(-result),
        .unique = req->header.unique,
    };
    size_t size = MIN(header.len,
                      iov_size(req->element->in_sg, req->element->in_num));

    trace_virtio_fs_local_reply(share->tag, req->header.opcode,
                                req->header.nodeid, req->names[0] ?: "",
                                result);
    req->reply_size = 0;
    fs_append_reply(req, &header, sizeof(header), "448");
    virtqueue_push(req->queue, req->element, size);
    notify_guest(share, req->queue);
    free_request(req);
}
