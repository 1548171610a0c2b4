/*
 * Wrappers for the pmu-* qtest commands
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TESTS_QTEST_LIBPMU_H
#define TESTS_QTEST_LIBPMU_H

#include "../libqtest.h"

/* These return false where the guest would get a fault. */
bool qpmu_try_read(QTestState *qts, int cpu, const char *space, uint32_t index,
                   uint64_t *value);
bool qpmu_try_write(QTestState *qts, int cpu, const char *space, uint32_t index,
                    uint64_t value);

/* These assert that it would not. */
uint64_t qpmu_read(QTestState *qts, int cpu, const char *space, uint32_t index);
void qpmu_write(QTestState *qts, int cpu, const char *space, uint32_t index,
                uint64_t value);

void qpmu_inject(QTestState *qts, int cpu, const char *event, const char *level,
                 uint64_t count);

/* Do what one line of a record says, which must be what happens. */
void qpmu_play(QTestState *qts, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Migrate @from to a new QEMU with @arguments, and end @from. */
QTestState *qpmu_migrate(QTestState *from, const char *arguments);

#endif
