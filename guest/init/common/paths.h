/*
 * Paths in the guest's file system
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_COMMON_PATHS_H
#define VPMU_INIT_COMMON_PATHS_H

/* The directory that holds all of vpmu's files. */
#define VPMU_DIR "/.vpmu"

/* Debian's perf and binutils, with their dependencies. */
#define TOOLS_DIR VPMU_DIR "/tools"

/* The host's root or a cross compiler's sysroot, and the files of --package. */
#define HOST_ROOT_DIR VPMU_DIR "/outside"
#define PACKAGES_DIR  VPMU_DIR "/packages"

/* The kernel's modules, for a modprobe that runs with VPMU_DIR as its root. */
#define MODULES_DIR VPMU_DIR "/lib/modules"

#define HOME_DIR "/run/home"

/* perf's build ID cache, which has a copy of each profiled program. */
#define PERF_CACHE_DIR HOME_DIR "/.debug"

#endif
