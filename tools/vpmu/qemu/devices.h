/*
 * QEMU's arguments for the devices that have PMUs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_QEMU_DEVICES_H
#define VPMU_QEMU_DEVICES_H

#include "config/options.h"

/* Add to @args the machine's root port or SMMU, if it has one. */
void devices_add_pmus(GStrvBuilder *args, const RunOptions *options);

/*
 * Add to @args the disk whose traffic those devices count, if @machine has one.
 */
void devices_add_disk(GStrvBuilder *args, const Machine *machine);

#endif
