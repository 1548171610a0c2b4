/*
 * Saving a snapshot of a booted guest, and resuming it in later runs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_QEMU_SNAPSHOT_H
#define VPMU_QEMU_SNAPSHOT_H

#include "qemu/context.h"

typedef struct Snapshot Snapshot;

/*
 * Look up the snapshot for @context, which must outlive the result.  Return
 * NULL if this run can neither resume nor save a snapshot.
 */
Snapshot *snapshot_new(const RunContext *context);

/*
 * Return true if an earlier run has saved @snapshot, and false if this run
 * must.
 */
bool snapshot_exists(const Snapshot *snapshot);

/*
 * Before each start of QEMU, create the descriptors that it inherits as
 * SNAPSHOT_QMP_FD and MEMORY_FD.  Return false with errno set on failure.
 */
bool snapshot_open_fds(Snapshot *snapshot, int *qmp_fd, int *memory_fd);

/* Add to @args what QEMU needs to save or resume @snapshot. */
void snapshot_add_arguments(const Snapshot *snapshot, GStrvBuilder *args);

/*
 * Load @snapshot and start the guest.  On failure, snapshot_exists() becomes
 * false, and the caller must restart QEMU.
 */
bool snapshot_resume(Snapshot *snapshot);

/*
 * Save the guest, which has finished booting.  The guest then continues, even
 * if it could not be saved.
 */
void snapshot_save(Snapshot *snapshot);

#endif
