/*
 * Reporting counts that do not measure their events
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_SESSION_INVALID_COUNTS_H
#define VPMU_SESSION_INVALID_COUNTS_H

#include "qemu/process.h"

/**
 * InvalidCounts:
 * @has_zero_event: the guest selected an event that can only count 0
 * @has_wrong_count: the guest's driver gave one event the count of another
 */
typedef struct InvalidCounts {
    bool has_zero_event;
    bool has_wrong_count;
} InvalidCounts;

/* Query @qemu for invalid counts, and append a report of them to @notice. */
InvalidCounts invalid_counts_query(QemuProcess *qemu, GString *notice);

#endif
