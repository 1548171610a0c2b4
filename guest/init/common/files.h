/*
 * File system utilities
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_COMMON_FILES_H
#define VPMU_INIT_COMMON_FILES_H

#include <stdbool.h>

/* Create the directory @path and its missing ancestors, ignoring errors. */
void make_directories(const char *path);

/* Replace the contents of the file @path with @text, ignoring errors. */
void write_file(const char *path, const char *text);

/*
 * Create a symbolic link at @path to @target, unless @path exists.  Any other
 * error is fatal.
 */
void create_symlink_if_absent(const char *target, const char *path);

/* Run the busybox applet @argv[0], and wait for it to exit. */
void run_busybox(char *const *argv);

/*
 * Set or clear the immutable flag of the directory @path, which prevents the
 * creation and removal of its entries.  Return true on success.
 */
bool set_immutable(const char *path, bool immutable);

#endif
