/*
 * Operations on directory trees in which a guest can create symbolic links
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_UTIL_TREE_H
#define VPMU_UTIL_TREE_H

#include <glib.h>
#include <time.h>

/* Return a value below, at or above 0 if @a is before, at or after @b. */
int compare_times(struct timespec a, struct timespec b);

/*
 * Open the directory @name in @parent_fd, unless it is a symbolic link.
 * Returns: a descriptor, or -1 with errno set.
 */
int tree_open_directory(int parent_fd, const char *name);

/*
 * Return the names in the directory @fd, without "." and "..".  The caller
 * frees the result.
 */
GStrv tree_list_directory(int fd);

/*
 * Delete @name in @parent_fd recursively, except for files whose ctime is after
 * @cutoff.  Return false with errno set if anything remains; EBUSY indicates a
 * file newer than @cutoff.
 */
bool tree_remove(int parent_fd, const char *name, struct timespec cutoff);

/*
 * Rename the file @source to @name, both in @parent_fd, unless tree_remove()
 * would fail for @name and @cutoff.  Return false with errno set on failure.
 */
bool tree_replace(int parent_fd, const char *source, const char *name,
                  struct timespec cutoff);

#endif
