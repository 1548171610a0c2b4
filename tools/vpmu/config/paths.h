/*
 * The locations of the launcher's installed files and of its cache
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_CONFIG_PATHS_H
#define VPMU_CONFIG_PATHS_H

/* Each function here returns a string that the caller frees. */

/* Return PREFIX/lib/vpmu, given that the launcher is PREFIX/bin/vpmu. */
char *get_install_directory(void);

/* Return the path of the script @name, in the checkout or the installation. */
char *get_script_path(const char *name);

/*
 * Create the directory @name-UID in the cache, accessible only to this user.
 * Return its path, or NULL if it cannot be created or belongs to another user.
 */
char *get_private_cache_directory(const char *name);

#endif
