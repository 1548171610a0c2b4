/*
 * The mode and size of the user's terminal
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_UTIL_TERMINAL_H
#define VPMU_UTIL_TERMINAL_H

#include <stdint.h>

/* Put standard input into raw mode, so that every key reaches the guest. */
void terminal_make_raw(void);

/* Undo terminal_make_raw(), if it took effect. */
void terminal_restore(void);

/*
 * Return the window size of standard output, as rows << 16
 *
 * columns.
 */
uint32_t terminal_get_size(void);

#endif
