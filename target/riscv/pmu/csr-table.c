/*
 * RISC-V PMU: the table of the counter CSRs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "csr-table.h"
#include "state.h"

#define COUNTER CSR_KIND_COUNTER
#define CONFIG  CSR_KIND_CONFIG
#define HIGH    .is_high_half = true
#define SHADOW  .is_shadow = true

const RiscvPmuCsrRange riscv_vpmu_csr_ranges[] = {
    { "mcountinhibit", CSR_MCOUNTINHIBIT, CSR_KIND_INHIBIT },
    { "scountovf", CSR_SCOUNTOVF, CSR_KIND_OVERFLOW },
    { "mcycle", CSR_MCYCLE, COUNTER, HPM_CYCLE },
    { "minstret", CSR_MINSTRET, COUNTER, HPM_INSTRET },
    { "mhpmcounter#", CSR_MHPMCOUNTER3, COUNTER, HPM_FIRST },
    { "mcyclecfg", CSR_MCYCLECFG, CONFIG, HPM_CYCLE },
    { "minstretcfg", CSR_MINSTRETCFG, CONFIG, HPM_INSTRET },
    { "mhpmevent#", CSR_MHPMEVENT3, CONFIG, HPM_FIRST },
    { "cycle", CSR_CYCLE, COUNTER, HPM_CYCLE, SHADOW },
    { "instret", CSR_INSTRET, COUNTER, HPM_INSTRET, SHADOW },
    { "hpmcounter#", CSR_HPMCOUNTER3, COUNTER, HPM_FIRST, SHADOW },
    { "mcycleh", CSR_MCYCLEH, COUNTER, HPM_CYCLE, HIGH },
    { "minstreth", CSR_MINSTRETH, COUNTER, HPM_INSTRET, HIGH },
    { "mhpmcounter#h", CSR_MHPMCOUNTER3H, COUNTER, HPM_FIRST, HIGH },
    { "mcyclecfgh", CSR_MCYCLECFGH, CONFIG, HPM_CYCLE, HIGH },
    { "minstretcfgh", CSR_MINSTRETCFGH, CONFIG, HPM_INSTRET, HIGH },
    { "mhpmevent#h", CSR_MHPMEVENT3H, CONFIG, HPM_FIRST, HIGH },
    { "cycleh", CSR_CYCLEH, COUNTER, HPM_CYCLE, HIGH, SHADOW },
    { "instreth", CSR_INSTRETH, COUNTER, HPM_INSTRET, HIGH, SHADOW },
    { "hpmcounter#h", CSR_HPMCOUNTER3H, COUNTER, HPM_FIRST, HIGH, SHADOW },
    { NULL }
};

unsigned riscv_vpmu_get_range_length(const RiscvPmuCsrRange *range)
{
    return range->first == HPM_FIRST ? PMU_MAX_COUNTERS - HPM_FIRST : 1;
}

const RiscvPmuCsrRange *riscv_vpmu_find_csr_range(unsigned csr, unsigned *n)
{
    for (const RiscvPmuCsrRange *range = riscv_vpmu_csr_ranges; range->name;
         range++) {
        if (csr - range->csr < riscv_vpmu_get_range_length(range)) {
            *n = range->first + csr - range->csr;
            return range;
        }
    }
    return NULL;
}

/*
 * The target calls this for every CSR access, so reject most CSR numbers before
 * the search of the table.
 */
bool riscv_vpmu_has_csr(unsigned csr)
{
    unsigned n;

    return (csr >= CSR_MCYCLE || (csr & 0x3e0) == CSR_MCOUNTINHIBIT) &&
           riscv_vpmu_find_csr_range(csr, &n);
}
