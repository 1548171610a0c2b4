/*
 * SPARC PMUs: register descriptions and counter status
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_SPARC_PMU_MONITOR_DESCRIBE_H
#define TARGET_SPARC_PMU_MONITOR_DESCRIBE_H

#include "../state.h"

/* These functions implement the descriptive callbacks of PmuCpuOps. */
void sparc_pmu_list_registers(PmuCpu *vcpu, GArray *list);
uint64_t sparc_pmu_peek_register(PmuCpu *vcpu, const PmuRegister *reg);
PmuCounterStatus sparc_pmu_get_counter_status(PmuCpu *vcpu, unsigned n);

#endif
