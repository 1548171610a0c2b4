/*
 * Seeding the kernel's random number generator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef VPMU_INIT_KERNEL_ENTROPY_H
#define VPMU_INIT_KERNEL_ENTROPY_H

#include "../protocol.h"

/* Add @seed to the kernel's entropy pool, and reseed the generator. */
void reseed_random(const uint8_t seed[SEED_SIZE]);

#endif
