/*
 * The guest's root directory, assembled from the initramfs, the packages and
 * the host's files
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>
#include "../common/channel.h"
#include "../common/files.h"
#include "../common/macros.h"
#include "../common/paths.h"
#include "module-index.h"
#include "root.h"

#define PACKAGES_TOP_DIR    PACKAGES_DIR "/top"
#define PACKAGES_BOTTOM_DIR PACKAGES_DIR "/bottom"

/* The host's regular files in /, whose attributes a boot snapshot caches. */
static char *root_files[256];
static size_t root_file_count;

/*
 * Mount an overlay of the directories @name of the initrd, the packages and the
 * host at @mount_point.  Return false, and mount nothing, if fewer than two of
 * them exist.
 */
static bool mount_overlay(const char *name, const char *mount_point)
{
    const char *layers[] = { "", PACKAGES_TOP_DIR, HOST_ROOT_DIR,
                             PACKAGES_BOTTOM_DIR };
    char options[4 * (NAME_MAX + 32)] = "lowerdir=";
    char *end = strchr(options, '\0');
    unsigned count = 0;
    /*
     * Follow links if the initrd has this entry: its /lib may be a directory
     * although the host's is a symbolic link.
     */
    bool follow_links = access(mount_point, F_OK) == 0;

    for (size_t i = 0; i < ARRAY_SIZE(layers); i++) {
        int length = sprintf(end, "%s/%s", layers[i], name);
        struct stat status;

        if ((follow_links ? stat(end, &status) : lstat(end, &status)) == 0 &&
            S_ISDIR(status.st_mode)) {
            end = stpcpy(end + length, ":");
            count++;
        }
    }
    if (count < 2) {
        return false;
    }
    end[-1] = '\0';
    mkdir(mount_point, 0755);
    mount("overlay", mount_point, "overlay", MS_RDONLY, options);
    return true;
}

/*
 * Make the entry @name of the directory @source visible in /.  Mount errors are
 * ignored, because the user cannot read such an entry on the host either.
 */
static void mount_root_entry(const char *source, const char *name)
{
    char source_path[PATH_MAX], mount_point[NAME_MAX + 2],
        target[PATH_MAX] = "";
    struct stat status;

    snprintf(source_path, sizeof(source_path), "%s/%s", source, name);
    snprintf(mount_point, sizeof(mount_point), "/%s", name);
    if (lstat(source_path, &status) < 0) {
        return;
    }
    rmdir(mount_point);
    if (mount_overlay(name, mount_point) || access(mount_point, F_OK) == 0) {
        return;
    }
    if (S_ISLNK(status.st_mode)) {
        if (readlink(source_path, target, sizeof(target) - 1) > 0) {
            create_symlink_if_absent(target, mount_point);
        }
    } else if (S_ISDIR(status.st_mode)) {
        mkdir(mount_point, 0755);
        mount(source_path, mount_point, NULL, MS_BIND, NULL);
    } else if (root_file_count < ARRAY_SIZE(root_files) &&
               mknod(mount_point, S_IFREG, 0) == 0) {
        mount(source_path, mount_point, NULL, MS_BIND, NULL);
        root_files[root_file_count++] = strdup(mount_point);
    }
}

/* Return true if /@name belongs to the guest and is never the host's. */
static bool is_reserved_name(const char *name)
{
    static const char *const reserved_names[] = {
        ".", "..", &VPMU_DIR[1], "dev", "proc", "run", "sys", "tmp",
    };

    for (size_t i = 0; i < ARRAY_SIZE(reserved_names); i++) {
        if (strcmp(name, reserved_names[i]) == 0) {
            return true;
        }
    }
    return false;
}

/*
 * Call mount_root_entry() for each entry of @source, except those that also
 * exist in @exclude_directory, which may be NULL.  Return false if @source
 * cannot be opened.
 */
static bool mount_root_entries(const char *source,
                               const char *exclude_directory)
{
    DIR *directory = opendir(source);
    const struct dirent *entry;
    char exclude_path[PATH_MAX];

    if (!directory) {
        return false;
    }
    while ((entry = readdir(directory))) {
        snprintf(exclude_path, sizeof(exclude_path), "%s/%s",
                 exclude_directory ?: "", entry->d_name);
        if (!is_reserved_name(entry->d_name) &&
            (!exclude_directory || access(exclude_path, F_OK) < 0)) {
            mount_root_entry(source, entry->d_name);
        }
    }
    closedir(directory);
    return true;
}

void make_host_root(void)
{
    if (!mount_root_entries(HOST_ROOT_DIR, NULL)) {
        exit_with_error("cannot list the host's files");
    }
    mount_root_entries(PACKAGES_TOP_DIR, HOST_ROOT_DIR);
}

void make_minimal_root(void)
{
    make_directories("/etc");
    create_symlink_if_absent(TOOLS_DIR "/terminfo", "/etc/terminfo");
    if (access("/etc/passwd", F_OK) < 0) {
        write_file("/etc/passwd", "root::0:0::/run/home:/bin/sh\n");
        write_file("/etc/group", "root::0:\n");
    }
    if (access(PACKAGES_TOP_DIR, F_OK) == 0) {
        write_module_index("/usr/lib");
        mount_root_entries(PACKAGES_TOP_DIR, NULL);
    } else {
        write_module_index("/lib");
        mount_root_entry(HOST_ROOT_DIR, "lib");
        mount_root_entry(HOST_ROOT_DIR, "lib64");
        make_directories("/usr");
        create_symlink_if_absent(VPMU_DIR "/busybox", "/bin");
        create_symlink_if_absent(VPMU_DIR "/busybox", "/usr/bin");
    }
    make_directories("/mnt");
}

void revalidate_root_files(void)
{
    for (size_t i = 0; i < root_file_count; i++) {
        statx(AT_FDCWD, root_files[i], AT_STATX_FORCE_SYNC, STATX_BASIC_STATS,
              &(struct statx) { 0 });
    }
}
