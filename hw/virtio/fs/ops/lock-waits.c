/*
 * The queue of requests that wait for a file lock, common to all shares
 *
 * The host does not notify QEMU when a lock is released, so a timer retries the
 * waiting requests.  virtiofs also does not report that a waiting thread has
 * received a signal, which must interrupt the wait.  A watcher process in the
 * guest polls for that: each of its ioctls returns the ID of a waiting thread,
 * and the next one reports whether that thread has a pending signal.  The ioctl
 * blocks while no request waits.  See guest/init/filesystem/lock-watcher.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/timer.h"
#include "hw/virtio/fs/ops/lock-waits.h"
#include "hw/virtio/fs/ops/locks.h"
#include "hw/virtio/fs/request.h"
#include "hw/virtio/fs/share.h"

/*
 * The type and number fields of the watcher's ioctl.  The other fields depend
 * on the guest's architecture.
 */
#define WATCH_IOCTL 0x764c
#define IOCTL_MASK  0xffff

#define RETRY_MS 5

/* This limit keeps virtqueue entries free for the unlock request. */
#define MAX_WAITERS (FS_QUEUE_SIZE / 2)

static GQueue wait_queue = G_QUEUE_INIT;
static QEMUTimer *retry_timer;

/*
 * @watcher_req is the watcher's pending ioctl.  @watched_req is the request
 * whose thread ID the previous ioctl returned.
 */
static FsRequest *watcher_req, *watched_req;

static void dequeue_request(FsRequest *req)
{
    g_queue_remove(&wait_queue, req);
    if (watched_req == req) {
        watched_req = NULL;
    }
}

void fs_lock_waits_retry(void)
{
    for (GList *next = wait_queue.head; next; ) {
        FsRequest *req = next->data;
        int result = fs_resolve_handle(req) ?: fs_op_setlkw(req);

        next = next->next;
        if (result != FS_REPLY_DEFERRED) {
            dequeue_request(req);
            fs_complete_request(req, result);
        }
    }
}

/*
 * Complete the watcher's pending ioctl, if any, with the thread ID of @req, or
 * with 0 if @req is NULL.
 */
static void reply_to_watcher(FsRequest *req)
{
    struct fuse_ioctl_out out = { 0 };
    uint32_t thread_id = req ? req->header.pid : 0;

    if (watcher_req) {
        watched_req = req;
        fs_append_reply(watcher_req, &out, sizeof(out), "");
        fs_append_reply(watcher_req, &thread_id, sizeof(thread_id), "4");
        fs_complete_request(g_steal_pointer(&watcher_req), 0);
    }
}

void fs_lock_waits_release_watcher(void)
{
    reply_to_watcher(NULL);
}

static void arm_retry_timer(void)
{
    timer_mod_anticipate(retry_timer,
                         qemu_clock_get_ms(QEMU_CLOCK_VIRTUAL) + RETRY_MS);
}

static void handle_retry_timer(void *opaque)
{
    static unsigned next_index;

    fs_lock_waits_retry();
    if (wait_queue.length) {
        reply_to_watcher(
            g_queue_peek_nth(&wait_queue, next_index++ % wait_queue.length));
        arm_retry_timer();
    }
}

int fs_op_setlk(FsRequest *req)
{
    int result = fs_try_set_lock(req);

    if (fs_is_unlock_request(req)) {
        fs_lock_waits_retry();
    }
    return result;
}

int fs_op_setlkw(FsRequest *req)
{
    int result = fs_op_setlk(req);

    if (result != -EAGAIN) {
        return result;
    }
    if (!g_queue_find(&wait_queue, req)) {
        if (wait_queue.length >= MAX_WAITERS) {
            return -ENOLCK;
        }
        g_queue_push_tail(&wait_queue, req);
        if (!retry_timer) {
            retry_timer = timer_new_ms(QEMU_CLOCK_VIRTUAL, handle_retry_timer,
                                       NULL);
        }
        arm_retry_timer();
    }
    return FS_REPLY_DEFERRED;
}

int fs_op_ioctl(FsRequest *req)
{
    FsRequest *signalled = watched_req;
    uint32_t has_signal;

    if ((req->in.ioctl.cmd & IOCTL_MASK) != WATCH_IOCTL ||
        !fs_read_argument(req, &has_signal, sizeof(has_signal), "4")) {
        return -ENOTTY;
    }
    if (watcher_req) {
        return -EBUSY;
    }
    if (has_signal && signalled) {
        dequeue_request(signalled);
        fs_complete_request(signalled, -EINTR);
    }
    watcher_req = req;
    return FS_REPLY_DEFERRED;
}

void fs_lock_waits_cancel(const FsShare *share)
{
    for (GList *next = wait_queue.head; next; ) {
        FsRequest *req = next->data;

        next = next->next;
        if (req->share == share) {
            dequeue_request(req);
            fs_cancel_request(req);
        }
    }
    if (watcher_req && watcher_req->share == share) {
        fs_cancel_request(g_steal_pointer(&watcher_req));
    }
}
