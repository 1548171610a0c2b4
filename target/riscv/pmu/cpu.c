/*
 * RISC-V PMU: property validation, and the PMU's life cycle within a hart
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/units.h"
#include "system/qtest.h"
#include "hw/pmu/core/lifecycle.h"
#include "hw/pmu/core/properties.h"
#include "hw/pmu/core/sample.h"
#include "events.h"
#include "interrupt.h"
#include "isa-ops.h"
#include "monitor/describe.h"
#include "monitor/qtest.h"
#include "qtest-accel.h"
#include "registers.h"
#include "state.h"
#include "hooks.h"

/* The default frequency and cache geometry are not those of any real core. */
static const PmuOptions default_options = {
    .hz = 2000000000, .line_size = 64,
    .l1i = { 32 * KiB, 4 }, .l1d = { 32 * KiB, 8 },
    .l2 = { 512 * KiB, 8 }, .llc = { 4 * MiB, 16 },
    .itlb = { 32, 32 }, .dtlb = { 64, 64 },
};

/* After a reset, mcycle and minstret run, as they do with vpmu=off. */
static void reset_registers(PmuCpu *vcpu)
{
    RiscvPmu *pmu = riscv_vpmu_from_vcpu(vcpu);

    riscv_vpmu_reset_interrupt(pmu);
    pmu->inhibit = 0;
    memset(pmu->config, 0, sizeof(pmu->config));
    if (vcpu->options->firmware_counter && pmu->cpu->pmu_avail_ctrs) {
        pmu->config[vcpu->bank.size - 1] = RISCV_PMU_CYCLES;
    }
    pmu_cpu_set_load_threshold(vcpu, RISCV_PMU_SLOW_LOAD_CYCLES);
    riscv_vpmu_reprogram_counters(pmu);
}

static void list_events(PmuCpu *vcpu, GArray *list)
{
    pmu_event_append_codes(list, riscv_vpmu_events);
}

static const PmuCpuOps riscv_vpmu_ops = {
    .isa = &riscv_vpmu_isa,
    .spaces = riscv_vpmu_register_spaces,
    .reset = reset_registers,
    .overflow = riscv_vpmu_handle_overflow,
    .deliver_pmi = riscv_vpmu_deliver_irq,
    .is_pmi_pending = riscv_vpmu_is_irq_pending,
    .list_events = list_events,
    .list_registers = riscv_vpmu_list_registers,
    .peek = riscv_vpmu_peek_register,
    .get_counter_status = riscv_vpmu_get_counter_status,
    .replay_handler = riscv_vpmu_replay_handler,
};

bool riscv_vpmu_wants_extensions(RISCVCPU *cpu)
{
    return cpu->vpmu.enabled && !riscv_cpu_is_vendor(OBJECT(cpu));
}

static bool select_counters(RISCVCPU *cpu, Error **errp)
{
    uint32_t counter_mask = cpu->cfg.pmu_mask & MAKE_64BIT_MASK(HPM_FIRST, 32);
    unsigned counter_count = cpu->vpmu.counters ?: ctpop32(counter_mask);

    if (counter_count > ctpop32(counter_mask)) {
        error_setg(errp, "vpmu-counters must be at most %d, as pmu-mask has "
                   "that many", ctpop32(counter_mask));
        return false;
    }
    if (cpu->vpmu.counter_bits > 64) {
        error_setg(errp, "vpmu-counter-bits must be at most 64");
        return false;
    }
    while (ctpop32(counter_mask) > counter_count) {
        counter_mask -= pow2floor(counter_mask);
    }
    cpu->pmu_avail_ctrs = counter_mask;
    return true;
}

static uint8_t get_implemented_levels(CPURISCVState *env)
{
    return BIT(RISCV_PMU_M) |
           (riscv_has_ext(env, RVS) ? BIT(RISCV_PMU_S) : 0) |
           (riscv_has_ext(env, RVU) ? BIT(RISCV_PMU_U) : 0) |
           (riscv_has_ext(env, RVH) ? BIT(RISCV_PMU_VS) | BIT(RISCV_PMU_VU)
                                    : 0);
}

bool riscv_vpmu_realize(RISCVCPU *cpu, Error **errp)
{
    RiscvPmu *pmu;
    PmuBank *bank;

    if (!cpu->vpmu.enabled) {
        return true;
    }
    if (qtest_enabled() && !riscv_vpmu_finalize_for_qtest(cpu, errp)) {
        return false;
    }
    cpu->vpmu.abilities = PMU_CAN_LOSE_COUNTERS | PMU_CAN_LOSE_BITS;
    if (!pmu_options_complete(&cpu->vpmu, &default_options, errp) ||
        !select_counters(cpu, errp)) {
        return false;
    }

    pmu = cpu->vpmu_state = g_new(RiscvPmu, 1);
    *pmu = (RiscvPmu) {
        .vcpu = {
            .name = cpu->cfg.ext_sscofpmf ? "sscofpmf" : "zihpm",
            .cpu = CPU(cpu),
            .ops = &riscv_vpmu_ops,
            .options = &cpu->vpmu,
        },
        .cpu = cpu,
        .counter_mask = HPM_FIXED | cpu->pmu_avail_ctrs,
        .level_mask = get_implemented_levels(&cpu->env),
    };
    bank = &pmu->vcpu.bank;
    pmu_bank_init(bank, 32 - clz32(pmu->counter_mask),
                  pmu_make_wrapping_format(64));
    PMU_FOREACH(n, cpu->pmu_avail_ctrs) {
        bank->counter[n].format =
            pmu_make_wrapping_format(cpu->vpmu.counter_bits ?: 64);
    }
    pmu_cpu_realize(&pmu->vcpu);
    return true;
}

/*
 * A trap or trap return counts in the mode that it leaves.  gdb also sets the
 * mode through this path, from another thread, which must not count.
 */
void riscv_vpmu_change_mode(CPURISCVState *env)
{
    RiscvPmu *pmu = env_archcpu(env)->vpmu_state;
    CPUState *cs = env_cpu(env);

    if (pmu && qemu_cpu_is_self(cs)) {
        pmu_cpu_count_event(&pmu->vcpu, cs->exception_index == RISCV_EXCP_NONE
                                        ? PMU_EV_EXCEPTION_RETURN
                            : PMU_EV_EXCEPTION);
    }
}
