/*
 * RISC-V PMU: the TCG helper that counts LR and failed SC instructions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "state.h"
#include "exec/helper-proto.h"

void HELPER(riscv_vpmu_count_event)(CPURISCVState *env, uint32_t event)
{
    pmu_cpu_count_event(&env_archcpu(env)->vpmu_state->vcpu, event);
}
