/*
 * RISC-V PMU: the table of the counter CSRs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_RISCV_PMU_CSR_TABLE_H
#define TARGET_RISCV_PMU_CSR_TABLE_H

#include "state.h"

/* The kind of a CSR says which part of the PMU's state it accesses. */
typedef enum RiscvPmuCsrKind {
    CSR_KIND_COUNTER,
    CSR_KIND_CONFIG,
    CSR_KIND_INHIBIT,
    CSR_KIND_OVERFLOW,
} RiscvPmuCsrKind;

/**
 * RiscvPmuCsrRange: one CSR, or consecutive CSRs for all programmable counters
 * @csr: the CSR number for the counter @first
 * @first: the first counter; HPM_FIRST if the range has several CSRs
 * @is_high_half: the CSRs hold bits 63:32, on RV32
 * @is_shadow: the CSRs are the read-only shadows for the lower privilege modes
 */
typedef struct RiscvPmuCsrRange {
    const char *name;
    uint16_t csr;
    RiscvPmuCsrKind kind;
    uint8_t first;
    bool is_high_half, is_shadow;
} RiscvPmuCsrRange;

/* This table is terminated by a NULL name. */
extern const RiscvPmuCsrRange riscv_vpmu_csr_ranges[];

/* Return the number of CSRs in @range. */
unsigned riscv_vpmu_get_range_length(const RiscvPmuCsrRange *range);

/*
 * Return the range that contains @csr, and set @n to the number of the CSR's
 * counter.  Return NULL if @csr is not a counter CSR.
 */
const RiscvPmuCsrRange *riscv_vpmu_find_csr_range(unsigned csr, unsigned *n);

/*
 * Return true if @csr is a counter, a counter's configuration, mcountinhibit or
 * scountovf.
 */
bool riscv_vpmu_has_csr(unsigned csr);

#endif
