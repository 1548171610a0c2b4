/*
 * The Linux ABI constants that differ between architectures
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_VIRTIO_FS_ABI_H
#define HW_VIRTIO_FS_ABI_H

/**
 * FsAbi: the guest's values of the constants that FUSE does not translate
 * @convert_errno: returns the guest's errno for @host_error
 */
typedef struct FsAbi {
    uint32_t o_append, o_dsync, o_excl, o_trunc;
    uint32_t f_rdlck, f_wrlck, f_unlck;
    int (*convert_errno)(int host_error);
} FsAbi;

/* Return the guest's ABI, or NULL with @errp set if it is unsupported. */
const FsAbi *fs_get_abi(Error **errp);

#endif
