/*
 * --accel nested: running the machine under the KVM of an emulated host
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_QEMU_NESTED_H
#define VPMU_QEMU_NESTED_H

#include "qemu/context.h"

/*
 * Return the command line of the outer QEMU, which the caller frees, or NULL on
 * error.  This writes the host's initramfs to @initrd_fd, which QEMU must
 * inherit as INITRD_FD.
 */
GStrv nested_build_argv(const RunContext *context, int initrd_fd,
                        GError **error);

#endif
