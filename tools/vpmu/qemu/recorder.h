/*
 * --record: writing the record's header and end line, and controlling QEMU's
 * recorder
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_QEMU_RECORDER_H
#define VPMU_QEMU_RECORDER_H

#include "config/options.h"
#include "qemu/qmp.h"

/**
 * Recorder:
 * @fd: the file of --record, or -1 if it is not open
 * @needs_end_line: the header has been written
 */
typedef struct Recorder {
    const RunOptions *options;
    int fd;
    bool needs_end_line;
} Recorder;

/*
 * Open the file of --record, unless it is open already.  An existing file is
 * not truncated until recorder_start().
 */
bool recorder_open(Recorder *recorder, GError **error);

/*
 * Write the header, and make QEMU append to the file, which it must have
 * inherited as RECORD_FD.  This does nothing if the file is not open.
 */
bool recorder_start(Recorder *recorder, Qmp *qmp, GError **error);

/* Make QEMU stop recording.  This does nothing if the file is not open. */
bool recorder_stop(Recorder *recorder, Qmp *qmp, GError **error);

/* Write the end line, if there is a header.  QEMU must have exited. */
bool recorder_finish(Recorder *recorder, GError **error);

#endif
