/*
 * PowerPC PMUs: SPR accesses, and the counter negative conditions of MMCR0
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_PPC_PMU_REGISTERS_H
#define TARGET_PPC_PMU_REGISTERS_H

#include "state.h"

/* Return true if @sprn is a PMU register of this model. */
bool ppc_pmu_has_spr(PpcPmu *pmu, unsigned sprn);

/*
 * Read or write the PMU register @sprn as the guest's mfspr and mtspr do.
 * @is_user is true for an access in problem state.
 */
PpcPmuAccessResult ppc_pmu_mfspr(PpcPmu *pmu, unsigned sprn, bool is_user,
                                 uint64_t *value);
PpcPmuAccessResult ppc_pmu_mtspr(PpcPmu *pmu, unsigned sprn, bool is_user,
                                 uint64_t value);

/* Return the counter whose privileged SPR number is @sprn, or NULL. */
PmuCounter *ppc_pmu_find_counter(PpcPmu *pmu, unsigned sprn);

/*
 * Process the counter negative conditions, program the counters and update the
 * interrupt lines.  Call this between pmu_cpu_begin() and pmu_cpu_commit().
 */
void ppc_pmu_reprogram_counters(PpcPmu *pmu);

/* Call ppc_pmu_reprogram_counters() in a transaction of its own. */
void ppc_pmu_update_counters(PpcPmu *pmu);

/* Process the counters in the mask @counters, which have become negative. */
void ppc_pmu_handle_overflow(PmuCpu *vcpu, uint32_t counters);

/*
 * Raise the alert.  A delayed interrupt is lost if the guest has cleared
 * MMCR0[PMAE] in the meantime.
 */
PmuDelivery ppc_pmu_deliver_irq(PmuCpu *vcpu);

/* Set the CPU's interrupt input @line, a PPC_INTERRUPT_* bit, to @level. */
void ppc_pmu_set_irq_line(PpcPmu *pmu, int line, bool level);

/*
 * Return @value masked by @valid_bits.  Any other bit that is set is reported
 * as a reserved bit of @sprn.
 */
uint64_t ppc_pmu_mask_reserved_bits(PpcPmu *pmu, unsigned sprn, uint64_t value,
                                    uint64_t valid_bits);

/*
 * Return the definition of the event @code or @alternative.  If neither is
 * modelled, report that for counter @n and return NULL.
 */
const PmuEventCode *ppc_pmu_find_event(PpcPmu *pmu, unsigned n, uint64_t code,
                                       uint64_t alternative);

/* Return the mask of the counters whose condition MMCR0 enables. */
uint32_t ppc_pmu_get_enabled_conditions(PpcPmu *pmu);

#endif
