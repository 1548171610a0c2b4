/*
 * Recording the exit status of a command under "perf stat"
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_PERF_STATUS_H
#define VPMU_PERF_STATUS_H

/*
 * Run the command @argv, and write its exit status to STATUS_FILE.  Return that
 * status, or EXIT_VPMU on failure.
 */
int run_and_save_status(char **argv);

#endif
