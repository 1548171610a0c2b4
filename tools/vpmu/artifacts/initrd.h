/*
 * Appending cpio archives to the guest's initramfs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_ARTIFACTS_INITRD_H
#define VPMU_ARTIFACTS_INITRD_H

#include <glib.h>

/* Append to @cpio an archive of one file, @name, with @size bytes of @data. */
void initrd_append_file(GString *cpio, const char *name, const char *data,
                        size_t size);

/* Append to @cpio the user's initrd at @path, between two marker files. */
bool initrd_append_user_archive(GString *cpio, const char *path,
                                GError **error);

/* Write to @fd the contents of the file @base_path, followed by @cpio. */
bool initrd_write(int fd, const char *base_path, const GString *cpio,
                  GError **error);

#endif
