/*
 * The subset of QEMU's osdep.h that unit-tested modules may use
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef QEMU_OSDEP_H
#define QEMU_OSDEP_H

#include <assert.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define QEMU_FLATTEN __attribute__((flatten))

#endif
