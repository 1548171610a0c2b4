/*
 * FUSE requests: reading their arguments and sending their replies
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_VIRTIO_FS_REQUEST_H
#define HW_VIRTIO_FS_REQUEST_H

#include "hw/virtio/fs/handle.h"
#include "hw/virtio/fs/share.h"

/*
 * A layout string has one digit for the width in bytes of each field of a
 * structure.  It is used to convert the byte order, and is "" for raw data.
 */
#define FS_LAYOUT_ATTR  "8888884444444444"
#define FS_LAYOUT_ENTRY "888844" FS_LAYOUT_ATTR

/**
 * FsRequest: a FUSE request that has not completed
 * @in: the fixed-size arguments
 * @names: the string arguments that follow @in
 * @node: the node that @header or @handle refers to, if the operation has one
 * @fd: the O_PATH descriptor of the node that @header refers to
 * @handle: the handle whose ID starts @in, if the operation has one
 * @read_offset: the number of request bytes that have been read
 * @reply_size: the number of reply bytes so far, including the header
 */
typedef struct FsRequest {
    FsShare *share;
    VirtQueue *queue;
    VirtQueueElement *element;
    struct fuse_in_header header;
    union {
        uint64_t fh;
        struct fuse_create_in create;
        struct fuse_fallocate_in fallocate;
        struct fuse_flush_in flush;
        struct fuse_forget_in forget;
        struct fuse_fsync_in fsync;
        struct fuse_getattr_in getattr;
        struct fuse_getxattr_in getxattr;
        struct fuse_init_in init;
        struct fuse_ioctl_in ioctl;
        struct fuse_link_in link;
        struct fuse_lk_in lock;
        struct fuse_lseek_in lseek;
        struct fuse_mkdir_in mkdir;
        struct fuse_mknod_in mknod;
        struct fuse_open_in open;
        struct fuse_read_in read;
        struct fuse_rename2_in rename;
        struct fuse_setattr_in setattr;
        struct fuse_setxattr_in setxattr;
        struct fuse_write_in write;
    } in;
    char *names[2];
    FsNode *node;
    int fd;
    FsHandle *handle;
    size_t read_offset, reply_size;
} FsRequest;

/*
 * The handler of a FUSE opcode returns 0, a negated errno, or FS_REPLY_DEFERRED
 * if it will complete @req later.
 */
#define FS_REPLY_DEFERRED 1
typedef int FsOperation(FsRequest *req);

/*
 * Read the next @size bytes of @req into @data, and convert them as @layout
 * describes.  Return false if the request is too short.
 */
bool fs_read_argument(FsRequest *req, void *data, size_t size,
                      const char *layout);

/*
 * Read @req->header, and detect the guest's byte order if the request is
 * FUSE_INIT.  Return false if the request is too short.
 */
bool fs_read_header(FsRequest *req);

/*
 * Read the next string of @req.  Return a copy that the caller frees, or NULL
 * if it has no NUL within PATH_MAX bytes.
 */
char *fs_read_string(FsRequest *req);

/* Set @req->handle and @req->node from @req->in.fh.  Return 0 or -EBADF. */
int fs_resolve_handle(FsRequest *req);

/*
 * Append the @size bytes at @data to the reply, after converting them in place
 * as @layout describes.
 */
void fs_append_reply(FsRequest *req, void *data, size_t size,
                     const char *layout);

/* Detach @req from its virtqueue without a reply, and free it. */
void fs_cancel_request(FsRequest *req);

/* Send the delayed interrupt for the FS_FORGET_QUEUE of @share. */
void fs_notify_forget_queue(void *share);

/* Send the reply with @result, 0 or a negated errno, and free @req. */
void fs_complete_request(FsRequest *req, int result);

#endif
