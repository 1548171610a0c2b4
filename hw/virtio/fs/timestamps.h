/*
 * Conversion of host timestamps, so that none is in the guest's future
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_VIRTIO_FS_TIMESTAMPS_H
#define HW_VIRTIO_FS_TIMESTAMPS_H

/* Return the host's @timestamp, converted for the guest. */
struct statx_timestamp fs_convert_timestamp(struct statx_timestamp timestamp);

/*
 * Exempt @time from conversion, because the guest has set it on a file and must
 * read it back exactly.
 */
void fs_record_explicit_time(struct timespec time);

#endif
