/*
 * RISC-V: the layouts in which qemu-system-riscv64 10.0 saved a hart and its
 * timer
 *
 * Every register had 64 bits in the stream, and RV32's upper halves were
 * separate fields.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/module.h"
#include "qemu/timer.h"
#include "cpu.h"
#include "hw/intc/riscv_aclint.h"
#include "hw/pmu/vmstate-compat.h"
#include "migration/qemu-file-types.h"

#define OLD_TRIGGER_COUNT 2

/*
 * Read 64 bits into a field of @size bytes.  Upper bits that a guest could set
 * in QEMU 10.0 were reserved, and are no longer stored.
 */
static bool load_narrowed(QEMUFile *f, void *opaque, size_t size,
                          const VMStateField *field, Error **errp)
{
    stn_he_p(opaque, (int)size, qemu_get_be64(f));
    return true;
}

/*
 * Read an RV32 upper half into a field that now holds both halves.  On RV64 the
 * saved value is 0, and is ignored.
 */
static bool load_upper_half(QEMUFile *f, void *opaque, size_t size,
                            const VMStateField *field, Error **errp)
{
    uint64_t *value = opaque, upper = qemu_get_be64(f);

    if (riscv_cpu_mxl(cpu_env(first_cpu)) == MXL_RV32) {
        *value = deposit64(*value, 32, 32, upper);
    }
    return true;
}

static const VMStateInfo vmstate_info_narrowed = {
    .name = "narrowed uint64",
    .load = load_narrowed,
};

static const VMStateInfo vmstate_info_upper_half = {
    .name = "upper half",
    .load = load_upper_half,
};

/*
 * REGISTER() describes a CPURISCVState field of any size that has 64 bits in
 * the stream.
 */
#define REGISTER(field)                                                     \
    VMSTATE_SINGLE(env.field, RISCVCPU, 0, vmstate_info_narrowed,           \
                   typeof(((RISCVCPU *)0)->env.field))

static const VMStateDescription vmstate_counter = {
    .name = "cpu/pmu",
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64(mhpmcounter_val, PMUCTRState),
        VMSTATE_SINGLE(mhpmcounter_val, PMUCTRState, 0, vmstate_info_upper_half,
                       uint64_t),
        VMSTATE_UINT64(mhpmcounter_prev, PMUCTRState),
        VMSTATE_SINGLE(mhpmcounter_prev, PMUCTRState, 0,
                       vmstate_info_upper_half, uint64_t),
        VMSTATE_END_OF_LIST()
    },
};

static const VMStateField cpu_fields[] = {
    VMSTATE_UINT64_ARRAY(env.gpr, RISCVCPU, 32),
    VMSTATE_UINT64_ARRAY(env.fpr, RISCVCPU, 32),
    VMSTATE_UINT8_ARRAY(env.miprio, RISCVCPU, 64),
    VMSTATE_UINT8_ARRAY(env.siprio, RISCVCPU, 64),
    REGISTER(pc), REGISTER(load_res), REGISTER(load_val), REGISTER(frm),
    REGISTER(badaddr), REGISTER(guest_phys_fault_addr), REGISTER(priv_ver),
    REGISTER(vext_ver),
    VMSTATE_UINT32(env.misa_mxl, RISCVCPU),
    VMSTATE_UINT32(env.misa_ext, RISCVCPU),
    VMSTATE_UNUSED(4),
    VMSTATE_UINT32(env.misa_ext_mask, RISCVCPU),
    REGISTER(priv),
    VMSTATE_BOOL(env.virt_enabled, RISCVCPU),
    REGISTER(resetvec), REGISTER(mhartid), REGISTER(mstatus), REGISTER(mip),
    REGISTER(miclaim), REGISTER(mie), REGISTER(mvien), REGISTER(mvip),
    REGISTER(sie), REGISTER(mideleg), REGISTER(satp), REGISTER(stval),
    REGISTER(medeleg), REGISTER(stvec), REGISTER(sepc), REGISTER(scause),
    REGISTER(mtvec), REGISTER(mepc), REGISTER(mcause), REGISTER(mtval),
    REGISTER(miselect), REGISTER(siselect),
    VMSTATE_UINT32(env.scounteren, RISCVCPU),
    VMSTATE_UINT32(env.mcounteren, RISCVCPU),
    VMSTATE_UINT32(env.scountinhibit, RISCVCPU),
    VMSTATE_UINT32(env.mcountinhibit, RISCVCPU),
    VMSTATE_STRUCT_ARRAY(env.pmu_ctrs, RISCVCPU, RV_MAX_MHPMCOUNTERS, 0,
                         vmstate_counter, PMUCTRState),
    VMSTATE_UINT64_ARRAY(env.mhpmevent_val, RISCVCPU, RV_MAX_MHPMEVENTS),
    VMSTATE_ARRAY(env.mhpmevent_val, RISCVCPU, RV_MAX_MHPMEVENTS, 0,
                  vmstate_info_upper_half, uint64_t),
    REGISTER(sscratch), REGISTER(mscratch), REGISTER(stimecmp),
    VMSTATE_END_OF_LIST()
};

static const VMStateDescription vmstate_pmp_entry = {
    .name = "cpu/pmp/entry",
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64(addr_reg, pmp_entry_t),
        VMSTATE_UINT8(cfg_reg, pmp_entry_t),
        VMSTATE_END_OF_LIST()
    },
};

static const VMStateField pmp_fields[] = {
    VMSTATE_STRUCT_SUB_ARRAY(env.pmp_state.pmp, RISCVCPU, 0, OLD_MAX_RISCV_PMPS,
                             0, vmstate_pmp_entry, pmp_entry_t),
    VMSTATE_END_OF_LIST()
};

static const VMStateField hyper_fields[] = {
    REGISTER(hstatus), REGISTER(hedeleg), REGISTER(hideleg),
    VMSTATE_UINT32(env.hcounteren, RISCVCPU),
    REGISTER(htval), REGISTER(htinst), REGISTER(hgatp), REGISTER(hgeie),
    REGISTER(hgeip), REGISTER(hvien), REGISTER(hvip), REGISTER(htimedelta),
    REGISTER(vstimecmp), REGISTER(hvictl),
    VMSTATE_UINT8_ARRAY(env.hviprio, RISCVCPU, 64),
    REGISTER(vsstatus), REGISTER(vstvec), REGISTER(vsscratch), REGISTER(vsepc),
    REGISTER(vscause), REGISTER(vstval), REGISTER(vsatp), REGISTER(vsiselect),
    REGISTER(vsie), REGISTER(mtval2), REGISTER(mtinst), REGISTER(stvec_hs),
    REGISTER(sscratch_hs), REGISTER(sepc_hs), REGISTER(scause_hs),
    REGISTER(stval_hs), REGISTER(satp_hs), REGISTER(mstatus_hs),
    VMSTATE_END_OF_LIST()
};

static const VMStateField vector_fields[] = {
    VMSTATE_UINT64_ARRAY(env.vreg, RISCVCPU, 32 * RV_VLEN_MAX / 64),
    REGISTER(vxrm), REGISTER(vxsat), REGISTER(vl), REGISTER(vstart),
    REGISTER(vtype),
    VMSTATE_BOOL(env.vill, RISCVCPU),
    VMSTATE_END_OF_LIST()
};

static bool has_old_trigger_count(void *opaque, int version_id)
{
    const RISCVCPU *cpu = opaque;

    return cpu->env.num_triggers == OLD_TRIGGER_COUNT;
}

#define TRIGGER_DATA(field)                                                 \
    VMSTATE_VARRAY_UINT32(env.field, RISCVCPU, env.num_triggers, 0,         \
                          vmstate_info_uint64, uint64_t)

static const VMStateField debug_fields[] = {
    VMSTATE_VALIDATE("num-triggers is 2", has_old_trigger_count),
    REGISTER(trigger_cur),
    TRIGGER_DATA(tdata1), TRIGGER_DATA(tdata2), TRIGGER_DATA(tdata3),
    VMSTATE_END_OF_LIST()
};

static const PmuCompatLayout cpu_layout = {
    .name = "cpu",
    .version_id = 10,
    .fields = cpu_fields,
    .subsections = (const PmuCompatLayout[]) {
        { "cpu/pmp", 1, pmp_fields },
        { "cpu/hyper", 4, hyper_fields },
        { "cpu/vector", 2, vector_fields },
        { "cpu/debug", 2, debug_fields },
        { "cpu/rv128", 1 },
        { "cpu/envcfg", 1 },
        { "cpu/jvt", 1 },
        { "cpu/ssp", 1 },
        { }
    },
};

/* Version 1 stores the compare values but not the timers, so re-arm them. */
static int mtimer_post_load(void *opaque, int version_id)
{
    RISCVAclintMTimerState *mtimer = opaque;
    uint64_t last_tick = muldiv64(INT64_MAX, mtimer->timebase_freq,
                                  NANOSECONDS_PER_SECOND);

    for (unsigned i = 0; i < mtimer->num_harts; i++) {
        uint64_t tick = mtimer->timecmp[i] - mtimer->time_delta;

        if (mtimer->timers[i] && tick < last_tick) {
            timer_mod(mtimer->timers[i], muldiv64_round_up(
                tick, NANOSECONDS_PER_SECOND, mtimer->timebase_freq));
        }
    }
    return 0;
}

static const PmuCompatLayout mtimer_layout = {
    .name = "riscv_mtimer",
    .version_id = 1,
    .post_load = mtimer_post_load,
    .fields = (const VMStateField[]) {
        VMSTATE_VARRAY_UINT32(timecmp, RISCVAclintMTimerState, num_harts, 0,
                              vmstate_info_uint64, uint64_t),
        VMSTATE_END_OF_LIST()
    },
};

static void register_layouts(void)
{
    pmu_compat_register_layout(&cpu_layout);
    pmu_compat_register_layout(&mtimer_layout);
}

type_init(register_layouts)
