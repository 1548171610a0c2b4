/*
 * Appending cpio archives to the guest's initramfs
 *
 * Linux unpacks concatenated archives in order, and stops at the first invalid
 * one.  So the user's archive goes between two marker files, and init checks
 * that the second one exists.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <string.h>
#include "artifacts/initrd.h"
#include "util/error.h"
#include "util/io.h"

static void append_padding(GString *cpio)
{
    g_string_append_len(cpio, "\0\0\0", (gssize)(-cpio->len % 4));
}

/* Append a regular file to @cpio, in the newc format. */
static void append_entry(GString *cpio, const char *name, const char *data,
                         size_t size)
{
    g_string_append_printf(cpio, "070701%08x%08x%016x%08x%08x%08zx%032x%08zx"
                           "%08x", 1, 0100644, 0, 1, 0, size, 0,
                           strlen(name) + 1, 0);
    g_string_append_len(cpio, name, (gssize)strlen(name) + 1);
    append_padding(cpio);
    g_string_append_len(cpio, data, (gssize)size);
    append_padding(cpio);
}

void initrd_append_file(GString *cpio, const char *name, const char *data,
                        size_t size)
{
    append_entry(cpio, name, data, size);
    append_entry(cpio, "TRAILER!!!", "", 0);
}

bool initrd_append_user_archive(GString *cpio, const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);

    if (!file) {
        return false;
    }
    initrd_append_file(cpio, INITRD_BEGUN, "", 0);
    g_string_append_len(cpio, g_mapped_file_get_contents(file),
                        (gssize)g_mapped_file_get_length(file));
    /* An lz4 stream ends only at a word of zeroes. */
    g_string_append_len(cpio, "\0\0\0\0", 4);
    append_padding(cpio);
    initrd_append_file(cpio, INITRD_ENDED, "", 0);
    return true;
}

bool initrd_write(int fd, const char *base_path, const GString *cpio,
                  GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(base_path, false, error);

    if (!file) {
        return false;
    }
    if (!write_fully(fd, g_mapped_file_get_contents(file),
                     g_mapped_file_get_length(file)) ||
        !write_fully(fd, cpio->str, cpio->len)) {
        return set_error(error, "cannot write the initrd: %s",
                         g_strerror(errno));
    }
    return true;
}
