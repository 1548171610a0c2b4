/*
 * Applying the command's changes in the guest's /tmp to the host's
 *
 * A file is written under a temporary name and then renamed, so that a failure
 * leaves the host's version intact.  If the command cannot have seen the host's
 * version, both versions are kept.  No symbolic link is followed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include "session/tmp-export.h"
#include "util/tree.h"

#define TMP_DIRECTORY       "/tmp"
#define MAX_REPORTED_ERRORS 10

/**
 * TmpExport:
 * @start_time: the command has not seen a host file that changed after this
 *              time; 0 if it has seen none of the host's /tmp
 * @directory_modes: maps a directory's path to its mode.  A directory is
 *                   created only once a file needs it.
 * @path: the path of the current entry, relative to /tmp
 * @parent_fd: the directory of @path, or -1
 * @file_fd: the regular file that is being received, or -1
 * @temporary_name: the name in @parent_fd of the entry's new version
 * @mtime: the modification time of the current entry
 */
struct TmpExport {
    GString *notice;
    struct timespec start_time;
    GHashTable *directory_modes;
    unsigned error_count;
    char *path;
    int parent_fd, file_fd;
    char *temporary_name;
    struct timespec mtime;
};

TmpExport *tmp_export_new(GString *notice)
{
    g_autofree char *uuid = g_uuid_string_random();
    TmpExport *export = g_new(TmpExport, 1);

    *export = (TmpExport) {
        .notice = notice,
        .directory_modes = g_hash_table_new_full(g_str_hash, g_str_equal,
                                                 g_free, NULL),
        .parent_fd = -1,
        .file_fd = -1,
        .temporary_name = g_strconcat(".vpmu-", uuid, NULL),
    };
    clock_gettime(CLOCK_REALTIME, &export->start_time);
    return export;
}

static void close_fd(int *fd)
{
    if (*fd >= 0) {
        close(*fd);
    }
    *fd = -1;
}

/* Report errno for the current entry, with @suffix after the message. */
static void report_error(TmpExport *export, const char *action,
                         const char *suffix)
{
    const char *cause = errno != EBUSY ? g_strerror(errno) :
                        export->start_time.tv_sec
                        ? "the host has changed it during the run"
                        : "the guest could not see the host's version";

    if (export->error_count++ < MAX_REPORTED_ERRORS) {
        g_string_append_printf(export->notice, "vpmu: cannot %s '"
                               TMP_DIRECTORY "/%s' on the host: %s%s\n", action,
                               export->path, cause, suffix);
    }
}

/* Report errno for the current entry, and delete its new version. */
static void fail_entry(TmpExport *export, const char *action)
{
    report_error(export, action, "");
    close_fd(&export->file_fd);
    if (export->parent_fd >= 0) {
        unlinkat(export->parent_fd, export->temporary_name, 0);
    }
}

static const char *get_entry_name(const TmpExport *export)
{
    const char *slash = strrchr(export->path, '/');

    return slash ? slash + 1 : export->path;
}

/* Set @export->parent_fd, creating the missing directories if @create. */
static bool open_parent(TmpExport *export, bool create)
{
    g_auto(GStrv) names = g_strsplit(export->path, "/", -1);
    g_autoptr(GString) prefix = g_string_new(NULL);
    int fd = open(TMP_DIRECTORY, O_PATH | O_DIRECTORY | O_CLOEXEC);

    for (char **name = names; fd >= 0 && *name && name[1]; name++) {
        int parent_fd = fd, error;
        mode_t mode;

        g_string_append_printf(prefix, "%s%s", prefix->len ? "/" : "", *name);
        mode = GPOINTER_TO_UINT(g_hash_table_lookup(export->directory_modes,
                                                    prefix->str));
        if (create) {
            mkdirat(parent_fd, *name, (mode & ACCESSPERMS) | S_IRWXU);
        }
        fd = tree_open_directory(parent_fd, *name);
        error = errno;
        close(parent_fd);
        errno = error;
    }
    export->parent_fd = fd;
    return fd >= 0;
}

/* Report errno, and keep the entry's new version under a name of its own. */
static void save_conflicting_entry(TmpExport *export)
{
    int error = errno;
    g_autofree char *name = g_strdup_printf("%.200s.vpmu-%08x",
                                            get_entry_name(export),
                                            g_random_int());
    g_autofree char *suffix = g_strdup_printf("; the guest's version is '%s' "
                                              "in the same directory", name);

    if (renameat(export->parent_fd, export->temporary_name, export->parent_fd,
                 name) < 0) {
        fail_entry(export, "write");
    } else {
        errno = error;
        report_error(export, "replace", suffix);
    }
}

/* Rename the entry's new version into place, even over a directory. */
static void commit_entry(TmpExport *export)
{
    const struct timespec times[] = { { 0, UTIME_OMIT }, export->mtime };
    const char *name = get_entry_name(export);
    int fd = export->parent_fd;

    utimensat(fd, export->temporary_name, times, AT_SYMLINK_NOFOLLOW);
    if (!tree_replace(fd, export->temporary_name, name, export->start_time)) {
        save_conflicting_entry(export);
    }
}

/*
 * Return the mtime in @entry, limited to the present: under --repeatable the
 * guest's clock is in the future.
 */
static struct timespec get_entry_mtime(const uint8_t *entry)
{
    struct timespec now, mtime = {
        .tv_sec = (time_t)get_be64(entry + TMP_ENTRY_MTIME_SECONDS),
        .tv_nsec = get_be32(entry + TMP_ENTRY_MTIME_NS),
    };

    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return compare_times(mtime, now) < 0 ? mtime : now;
}

static bool is_relative_path(const char *path)
{
    return !g_regex_match_simple("(^|/)\\.{0,2}(/|\\z)", path, G_REGEX_RAW, 0);
}

static bool create_file(TmpExport *export, mode_t mode, off_t size)
{
    export->file_fd = openat(export->parent_fd, export->temporary_name,
                             O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return export->file_fd >= 0 && ftruncate(export->file_fd, size) == 0 &&
           fchmod(export->file_fd, mode & ACCESSPERMS) == 0;
}

/* End the current entry.  It fails if some of its data has not arrived. */
static void end_entry(TmpExport *export)
{
    if (export->file_fd >= 0) {
        errno = ECANCELED;
        fail_entry(export, "write");
    }
    close_fd(&export->parent_fd);
    g_clear_pointer(&export->path, g_free);
}

static void handle_entry(TmpExport *export, const Message *message)
{
    size_t text_size = message->size - TMP_ENTRY_PATH;
    const char *text = (const char *)message->payload + TMP_ENTRY_PATH;
    mode_t mode = get_be32(message->payload + TMP_ENTRY_MODE);

    end_entry(export);
    export->path = g_strndup(text, text_size);
    export->mtime = get_entry_mtime(message->payload);
    errno = EINVAL;
    if (strlen(export->path) == text_size || !is_relative_path(export->path)) {
        fail_entry(export, "write");
    } else if (S_ISDIR(mode)) {
        g_hash_table_insert(export->directory_modes, g_strdup(export->path),
                            GUINT_TO_POINTER(mode));
    } else if (S_ISLNK(mode)) {
        size_t target_offset = strlen(export->path) + 1;
        g_autofree char *target = g_strndup(text + target_offset,
                                            text_size - target_offset);

        if (open_parent(export, true) &&
            symlinkat(target, export->parent_fd, export->temporary_name) == 0) {
            commit_entry(export);
        } else {
            fail_entry(export, "write");
        }
    } else if (mode) {
        off_t size = (off_t)get_be64(message->payload + TMP_ENTRY_SIZE);

        if (!open_parent(export, true) || !create_file(export, mode, size)) {
            fail_entry(export, "write");
        }
    } else if (open_parent(export, false)
               ? !tree_remove(export->parent_fd, get_entry_name(export),
                              export->start_time)
               : errno != ENOENT) {
        fail_entry(export, "delete");
    }
}

static void handle_data(TmpExport *export, const Message *message)
{
    const size_t offset_size = sizeof(uint64_t);

    if (message->size < offset_size) {
        int fd = export->file_fd;

        export->file_fd = -1;
        if (close(fd) == 0) {
            commit_entry(export);
        } else {
            fail_entry(export, "write");
        }
        return;
    }
    /* A short write sets no errno. */
    errno = ENOSPC;
    if (pwrite(export->file_fd, message->payload + offset_size,
               message->size - offset_size, (off_t)get_be64(message->payload))
        != (ssize_t)(message->size - offset_size)) {
        fail_entry(export, "write");
    }
}

void tmp_export_handle_message(TmpExport *export, const Message *message)
{
    if (message->type == MSG_TMP_HIDDEN) {
        export->start_time = (struct timespec) { };
    } else if (message->type == MSG_TMP_ENTRY &&
               message->size > TMP_ENTRY_PATH) {
        handle_entry(export, message);
    } else if (message->type == MSG_TMP_DATA && export->file_fd >= 0) {
        handle_data(export, message);
    }
}

bool tmp_export_finish(TmpExport *export)
{
    bool is_complete;

    end_entry(export);
    is_complete = export->error_count == 0;
    if (export->error_count > MAX_REPORTED_ERRORS) {
        g_string_append_printf(export->notice, "vpmu: %u more changes in "
                               TMP_DIRECTORY " did not reach the host\n",
                               export->error_count - MAX_REPORTED_ERRORS);
    }
    g_hash_table_unref(export->directory_modes);
    g_free(export->temporary_name);
    g_free(export);
    return is_complete;
}
