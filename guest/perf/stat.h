/*
 * The default events of "perf stat" on a Pentium 4
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_PERF_STAT_H
#define VPMU_PERF_STAT_H

/*
 * Return the "perf stat" command line @argv, with an --event option inserted if
 * it would count the default events on a Pentium 4.
 */
char **add_default_events(int argc, char **argv);

#endif
