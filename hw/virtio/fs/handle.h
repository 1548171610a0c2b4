/*
 * The state of a file or directory that the guest has opened
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_VIRTIO_FS_HANDLE_H
#define HW_VIRTIO_FS_HANDLE_H

#include <dirent.h>
#include "hw/virtio/fs/nodes.h"

/**
 * FsHandle: an open file or directory
 * @fd: the host descriptor, or -1 for a directory
 * @access: O_RDONLY, O_WRONLY or O_RDWR
 * @stream: the directory stream, which the first FUSE_READDIR opens
 * @dir_offsets: for each entry that was read, the telldir() offset of the next
 */
typedef struct FsHandle {
    uint64_t id;
    uint64_t node_id;
    FsNode *node;
    int fd;
    int access;
    DIR *stream;
    GArray *dir_offsets;
} FsHandle;

#endif
