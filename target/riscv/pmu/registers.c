/*
 * RISC-V PMU: reads and writes of the counter CSRs in machine mode
 *
 * csr.c restricts what the other privilege modes see of these registers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/pmu/check/check.h"
#include "hw/pmu/check/unmodelled.h"
#include "hw/pmu/core/event-config.h"
#include "hw/pmu/core/observer.h"
#include "csr-table.h"
#include "events.h"
#include "interrupt.h"
#include "registers.h"
#include "state.h"
#include "hooks.h"
#include "trace.h"

uint64_t riscv_vpmu_get_config_write_mask(const RiscvPmu *pmu, unsigned n)
{
    const RISCVCPUConfig *cfg = &pmu->cpu->cfg;
    uint64_t inhibit_bits = (uint64_t)pmu->level_mask << R_HPM_INHIBIT_SHIFT;

    if (!(pmu->counter_mask & BIT(n))) {
        return 0;
    }
    if (n < HPM_FIRST) {
        return cfg->ext_smcntrpmf ? inhibit_bits : 0;
    }
    return R_HPM_EVENT_MASK |
           (cfg->ext_sscofpmf ? inhibit_bits | R_HPM_OF_MASK : 0);
}

uint64_t riscv_vpmu_get_event_code(const RiscvPmu *pmu, unsigned n)
{
    return n == HPM_CYCLE ? RISCV_PMU_CYCLES :
           n == HPM_INSTRET ? RISCV_PMU_INSTRUCTIONS :
           FIELD_EX64(pmu->config[n], HPM, EVENT);
}

uint8_t riscv_vpmu_get_counting_levels(const RiscvPmu *pmu, unsigned n)
{
    return pmu->level_mask & ~FIELD_EX64(pmu->config[n], HPM, INHIBIT);
}

static void reprogram_counter(RiscvPmu *pmu, unsigned n)
{
    uint64_t code = riscv_vpmu_get_event_code(pmu, n);
    PmuEventConfig filter = { 0 };

    if (code && !(pmu->inhibit & BIT(n)) &&
        riscv_vpmu_get_counting_levels(pmu, n)) {
        const PmuEventCode *event = pmu_event_find_code(riscv_vpmu_events,
                                                        code);

        filter.levels = riscv_vpmu_get_counting_levels(pmu, n);
        filter.has_selection = true;
        if (event) {
            filter.events = event->events;
        } else {
            pmu_cpu_report_unmodelled(&pmu->vcpu, "mhpmevent", n, code);
        }
    }
    pmu_cpu_set_event_config(&pmu->vcpu, n, filter);
}

void riscv_vpmu_reprogram_counters(RiscvPmu *pmu)
{
    PMU_FOREACH(n, pmu->counter_mask) {
        reprogram_counter(pmu, n);
    }
}

/* Return all 64 bits of the register of @kind for counter @n. */
static uint64_t get_full_value(const RiscvPmu *pmu, RiscvPmuCsrKind kind,
                               unsigned n)
{
    uint32_t overflows = 0;

    switch (kind) {
    case CSR_KIND_COUNTER:
        return pmu->vcpu.bank.counter[n].value;
    case CSR_KIND_CONFIG:
        return pmu->config[n];
    case CSR_KIND_INHIBIT:
        return pmu->inhibit;
    default:
        PMU_FOREACH(i, pmu->counter_mask) {
            overflows |= FIELD_EX64(pmu->config[i], HPM, OF) << i;
        }
        return overflows;
    }
}

static uint64_t extract_csr_value(const RiscvPmu *pmu,
                                  const RiscvPmuCsrRange *range, uint64_t value)
{
    return riscv_vpmu_is_rv32(pmu)
               ? extract64(value, 32 * range->is_high_half, 32)
               : value;
}

uint64_t riscv_vpmu_get_csr_value(const RiscvPmu *pmu, unsigned csr)
{
    unsigned n = 0;
    const RiscvPmuCsrRange *range = riscv_vpmu_find_csr_range(csr, &n);

    return extract_csr_value(pmu, range, get_full_value(pmu, range->kind, n));
}

static void sync_counters_on_vcpu(CPUState *cs, run_on_cpu_data unused)
{
    pmu_cpu_sync(cs->pmu.vcpu);
}

void riscv_vpmu_synchronize(RISCVCPU *cpu)
{
    if (cpu->vpmu_state && !pmu_cpu_is_accessible(&cpu->vpmu_state->vcpu)) {
        run_on_cpu(CPU(cpu), sync_counters_on_vcpu, RUN_ON_CPU_NULL);
    }
}

uint64_t riscv_vpmu_read_csr(RiscvPmu *pmu, unsigned csr)
{
    uint64_t value;

    /*
     * A thread other than the vCPU's reads the values as of the last
     * riscv_vpmu_synchronize().
     */
    if (pmu_cpu_is_accessible(&pmu->vcpu)) {
        pmu_cpu_sync(&pmu->vcpu);
    }
    value = riscv_vpmu_get_csr_value(pmu, csr);
    if (!pmu->cpu->env.debugger) {
        trace_riscv_pmu_read(pmu->vcpu.cpu->cpu_index, csr, value);
        pmu_cpu_notify_access(&pmu->vcpu, PMU_READ, "csr", csr, value);
    }
    return value;
}

static void write_config(RiscvPmu *pmu, unsigned n, uint64_t value)
{
    /*
     * Firmware sets the inhibit bit of every mode, even of modes that the hart
     * does not implement, so those bits are not reported as reserved.
     */
    uint64_t ignored_bits = R_HPM_INHIBIT_MASK |
                            (n < HPM_FIRST ? 0 : R_HPM_OF_MASK);

    pmu->config[n] = value & riscv_vpmu_get_config_write_mask(pmu, n);
    if ((pmu->config[n] ^ value) & ~ignored_bits &&
        (pmu->counter_mask & BIT(n))) {
        pmu_cpu_report_violation(&pmu->vcpu, PMU_RULE_RESERVED_BITS,
                                 n == HPM_CYCLE ? "mcyclecfg" :
                                 n == HPM_INSTRET ? "minstretcfg" : "mhpmevent",
                                 n < HPM_FIRST ? PMU_NO_INDEX : (int)n, value);
    }
    if (!FIELD_EX64(pmu->config[n], HPM, OF)) {
        pmu->unacknowledged_mask &= ~BIT(n);
    }
    if (pmu->counter_mask & BIT(n)) {
        reprogram_counter(pmu, n);
    }
}

static void write_inhibit(RiscvPmu *pmu, uint32_t value)
{
    uint32_t changed = (pmu->inhibit ^ value) & pmu->counter_mask;

    pmu->inhibit ^= changed;
    PMU_FOREACH(n, changed) {
        reprogram_counter(pmu, n);
    }
}

void riscv_vpmu_write_csr(RiscvPmu *pmu, unsigned csr, uint64_t value,
                          uint64_t mask)
{
    unsigned n = 0;
    const RiscvPmuCsrRange *range = riscv_vpmu_find_csr_range(csr, &n);

    if (riscv_vpmu_is_rv32(pmu)) {
        value <<= 32 * range->is_high_half;
        mask = (uint64_t)(uint32_t)mask << 32 * range->is_high_half;
    }
    pmu_cpu_begin(&pmu->vcpu);
    value = (get_full_value(pmu, range->kind, n) & ~mask) | (value & mask);
    trace_riscv_pmu_write(pmu->vcpu.cpu->cpu_index, csr,
                          extract_csr_value(pmu, range, value));
    pmu_cpu_notify_access(&pmu->vcpu, PMU_WRITE, "csr", csr,
                          extract_csr_value(pmu, range, value));
    if (range->kind == CSR_KIND_COUNTER) {
        PmuCounter *counter = &pmu->vcpu.bank.counter[n];

        pmu_counter_write(counter, value);
        pmu->short_period_mask = deposit32(
            pmu->short_period_mask, (int)n, 1,
            pmu_counter_get_headroom(
                counter) < 2ull * RISCV_PMU_MAX_LRSC_INSNS);
    } else if (range->kind == CSR_KIND_CONFIG) {
        write_config(pmu, n, value);
    } else {
        write_inhibit(pmu, value);
    }
    pmu_cpu_commit(&pmu->vcpu);
}
