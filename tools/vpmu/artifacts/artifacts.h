/*
 * Obtaining a machine's QEMU, kernel and root file system from the build
 * scripts or from an installation
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_ARTIFACTS_ARTIFACTS_H
#define VPMU_ARTIFACTS_ARTIFACTS_H

#include "config/options.h"

/**
 * Artifacts: the paths of the files that a run needs
 * @has_only_9p: @qemu is the user's, and lacks the virtio-fs-local device
 * @pvh_kernel: an x86 @kernel as an ELF file, which the guest need not
 *              decompress; NULL if there is none, or once it is @kernel
 * @sysroot: the directory with the guest's programs; "/" for the host's own
 * @tools: Debian's perf and its libraries, or NULL for a source-built guest
 * @modules: the guest's /lib/modules/RELEASE, or NULL
 * @packages: the unpacked files of --package, or NULL
 * @build_ids: perf's build ID cache, which persists between runs, or NULL
 * @kvm_modules: the modules that the host of --accel nested loads, or NULL
 */
typedef struct Artifacts {
    char *qemu;
    bool has_only_9p;
    char *kernel;
    char *pvh_kernel;
    char *vmlinux;
    char *initramfs;
    char *sysroot;
    char *tools;
    char *modules;
    char *packages;
    char *build_ids;
    char *kvm_modules;
} Artifacts;

/* Build the artifacts for a run with @options, or find them installed. */
bool artifacts_build(Artifacts *artifacts, const RunOptions *options,
                     GError **error);

/*
 * Build or find the artifacts of @machine, with every device that a run can
 * use.
 */
bool artifacts_build_all(Artifacts *artifacts, const Machine *machine,
                         GError **error);

/* Build or find only @artifacts->qemu for @machine. */
bool artifacts_build_qemu(Artifacts *artifacts, const Machine *machine,
                          GError **error);

/* Replace @artifacts->qemu with a QEMU that runs inside @machine's guest. */
bool artifacts_build_nested(Artifacts *artifacts, const Machine *machine,
                            GError **error);

/*
 * Return true if the guest has the host's architecture and runs its programs.
 */
bool guest_uses_host_root(const Artifacts *artifacts);

#endif
