/*
 * Side-effect-free access to guest RAM by virtual address
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "exec/cpu-common.h"
#include "hw/core/cpu.h"
#include "hw/pmu/core/guest-memory.h"
#include "system/memory.h"

static bool is_ram_address(CPUState *cpu, uint64_t address)
{
    TranslateForDebugResult result;
    hwaddr offset, size = 1;

    if (!cpu_translate_for_debug(cpu, address, &result)) {
        return false;
    }
    RCU_READ_LOCK_GUARD();
    return memory_region_is_ram(address_space_translate(
        cpu_get_address_space(cpu, cpu_asidx_from_attrs(cpu, result.attrs)),
        result.physaddr, &offset, &size, false, result.attrs));
}

bool pmu_is_guest_ram(CPUState *cpu, uint64_t address, size_t size)
{
    return is_ram_address(cpu, address) &&
           is_ram_address(cpu, address + size - 1);
}

bool pmu_read_guest_ram(CPUState *cpu, uint64_t address, void *bytes,
                        size_t size)
{
    return pmu_is_guest_ram(cpu, address, size) &&
           cpu_memory_rw_debug(cpu, address, bytes, size, false) == 0;
}
