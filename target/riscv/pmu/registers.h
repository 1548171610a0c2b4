/*
 * RISC-V PMU: reads and writes of the counter CSRs in machine mode
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_RISCV_PMU_REGISTERS_H
#define TARGET_RISCV_PMU_REGISTERS_H

#include "state.h"

/* Return the implemented bits of counter @n's configuration register. */
uint64_t riscv_vpmu_get_config_write_mask(const RiscvPmu *pmu, unsigned n);

/* Return the code of the event that counter @n selects, or 0 for none. */
uint64_t riscv_vpmu_get_event_code(const RiscvPmu *pmu, unsigned n);

/* Return the privilege modes in which counter @n is not inhibited. */
uint8_t riscv_vpmu_get_counting_levels(const RiscvPmu *pmu, unsigned n);

/* Program every counter from its configuration register and mcountinhibit. */
void riscv_vpmu_reprogram_counters(RiscvPmu *pmu);

/* Return the value of @csr, without synchronization or side effects. */
uint64_t riscv_vpmu_get_csr_value(const RiscvPmu *pmu, unsigned csr);

/* Read @csr as machine mode does. */
uint64_t riscv_vpmu_read_csr(RiscvPmu *pmu, unsigned csr);

/* Set the bits of @csr in @mask from @value, as machine mode does. */
void riscv_vpmu_write_csr(RiscvPmu *pmu, unsigned csr, uint64_t value,
                          uint64_t mask);

#endif
