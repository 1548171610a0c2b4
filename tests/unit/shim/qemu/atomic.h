/*
 * The subset of QEMU's atomic.h that unit-tested modules may use
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef QEMU_ATOMIC_H
#define QEMU_ATOMIC_H

#define qatomic_read(pointer) __atomic_load_n(pointer, __ATOMIC_RELAXED)
#define qatomic_cmpxchg       __sync_val_compare_and_swap

#endif
