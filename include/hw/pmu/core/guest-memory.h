/*
 * Side-effect-free access to guest RAM by virtual address
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_CORE_GUEST_MEMORY_H
#define HW_PMU_CORE_GUEST_MEMORY_H

/*
 * Return true if @cpu maps the @size bytes at @address to RAM.  The range may
 * span at most two pages.
 */
bool pmu_is_guest_ram(CPUState *cpu, uint64_t address, size_t size);

/*
 * Read @size bytes at @address as @cpu maps them.  Return false unless they are
 * RAM, because reading a device register can have side effects.
 */
bool pmu_read_guest_ram(CPUState *cpu, uint64_t address, void *bytes,
                        size_t size);

#endif
