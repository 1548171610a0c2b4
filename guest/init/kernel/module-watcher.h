/*
 * Reporting module addresses to the launcher, for symbol resolution
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_KERNEL_MODULE_WATCHER_H
#define VPMU_INIT_KERNEL_MODULE_WATCHER_H

#include <stdbool.h>

/*
 * Return a uevent socket that is readable when a module is loaded or unloaded.
 * This also gives the caller real-time priority, so that it reads a module's
 * addresses before the command can unload the module.
 */
int open_module_watcher(void);

/*
 * Read one uevent from @watcher_fd.  Return true if it was a module event and
 * was sent to the launcher.
 */
bool report_module_event(int watcher_fd);

#endif
