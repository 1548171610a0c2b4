/*
 * The pmu-* qtest commands
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_QTEST_H
#define HW_PMU_QTEST_H

/* If @words is a pmu-* command, execute it, reply on @chr and return true. */
bool pmu_qtest_command(CharFrontend *chr, char **words);

#endif
