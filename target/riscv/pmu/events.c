/*
 * RISC-V PMU: event codes, and their description for firmware
 *
 * The architecture leaves the event codes to the platform.  An event that has
 * an SBI event number uses it as its code, so firmware needs no translation.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "system/device_tree.h"
#include "events.h"
#include "state.h"
#include "hooks.h"

#define EV PMU_EV

/* This value of PmuEventCode.flags marks an SBI event number. */
#define SBI 1

enum { L1D, L1I, LAST_LEVEL, DTLB, ITLB, PREDICTOR };
enum { READ, READ_MISS, WRITE, WRITE_MISS };

#define CACHE(cache, access, events) \
    { 0x10000 | (cache) << 3 | (access), events, 0, SBI }

const PmuEventCode riscv_vpmu_events[] = {
    { RISCV_PMU_CYCLES, EV(CYCLE), 0, SBI },
    { RISCV_PMU_INSTRUCTIONS, EV(INSN), 0, SBI },
    { 0x3, PMU_EVS_L2_MISS, 0, SBI },           /* cache-references */
    { 0x4, PMU_EVS_LLC_MISS, 0, SBI },          /* cache-misses */
    { 0x5, EV(BRANCH), 0, SBI },
    { 0x6, EV(BRANCH_MISS), 0, SBI },
    { 0x7, EV(CYCLE), 0, SBI },                 /* bus-cycles */
    { 0x8, EV(FRONTEND_STALL), 0, SBI },
    { 0x9, EV(BACKEND_STALL), 0, SBI },
    { 0xa, EV(CLOCK), 0, SBI },                 /* ref-cycles */

    CACHE(L1D, READ, EV(LOAD)),
    CACHE(L1D, READ_MISS, EV(L1D_LOAD_MISS)),
    CACHE(L1D, WRITE, EV(STORE)),
    CACHE(L1D, WRITE_MISS, EV(L1D_STORE_MISS)),
    CACHE(L1I, READ, EV(INSN)),
    CACHE(L1I, READ_MISS, EV(L1I_MISS)),
    CACHE(LAST_LEVEL, READ, EV(L2_LOAD_MISS)),
    CACHE(LAST_LEVEL, READ_MISS, EV(LLC_LOAD_MISS)),
    CACHE(LAST_LEVEL, WRITE, EV(L2_STORE_MISS)),
    CACHE(LAST_LEVEL, WRITE_MISS, EV(LLC_STORE_MISS)),
    CACHE(DTLB, READ, EV(LOAD)),
    CACHE(DTLB, READ_MISS, EV(DTLB_LOAD_MISS)),
    CACHE(DTLB, WRITE, EV(STORE)),
    CACHE(DTLB, WRITE_MISS, EV(DTLB_STORE_MISS)),
    CACHE(ITLB, READ, EV(INSN)),
    CACHE(ITLB, READ_MISS, EV(ITLB_MISS)),
    CACHE(PREDICTOR, READ, EV(BRANCH)),
    CACHE(PREDICTOR, READ_MISS, EV(BRANCH_MISS)),

    /*
     * The remaining codes are specific to vpmu.  The exact events start at
     * 0x100, and the arithmetic events at 0x200.
     */
    { 0x100, EV(INSN) },
    { 0x101, EV(BRANCH) },
    { 0x102, EV(CONDITIONAL) },
    { 0x103, EV(TAKEN) },
    { 0x104, EV(CALL) },
    { 0x105, EV(RETURN) },
    { 0x106, EV(LOAD) },
    { 0x107, EV(STORE) },
    { 0x108, EV(INDIRECT) },
    { 0x109, EV(INDIRECT_CALL) },
    { 0x10a, EV(UPDATE) },
    { 0x10b, EV(ATOMIC) },
    { 0x10c, EV(FAR) },
    { 0x10d, EV(PREFETCH) },
    { 0x10e, EV(RESERVATION) },
    { 0x10f, EV(FAILED_STORE) },
    { 0x110, EV(EXCEPTION) },
    { 0x111, EV(EXCEPTION_RETURN) },
    { 0x112, EV(CONTEXT_WRITE) },
    { 0x113, EV(TABLE_WRITE) },
    { 0x114, EV(SOFTWARE) },

    { 0x200, EV(FLOAT_INSN) },
    { 0x201, EV(VECTOR_INSN) },
    { 0x202, EV(SCALABLE_INSN) },
    { 0x203, EV(INTEGER_DIVIDE) },
    { 0x204, EV(FLOAT_DIVIDE) },
    { 0x205, EV(SCALAR_SINGLE) },
    { 0x206, EV(SCALAR_DOUBLE) },
    { 0x207, EV(VECTOR_SINGLE) },
    { 0x208, EV(VECTOR_DOUBLE) },
    { 0x209, EV(WIDE_SINGLE) },
    { 0x20a, EV(WIDE_DOUBLE) },
    { 0x20b, EV(HALF) },
    { 0x20c, EV(EXTENDED) },
    { 0x20d, EV(FUSED_SCALAR_SINGLE) },
    { 0x20e, EV(FUSED_SCALAR_DOUBLE) },
    { 0x20f, EV(FUSED_VECTOR_SINGLE) },
    { 0x210, EV(FUSED_VECTOR_DOUBLE) },
    { 0x211, EV(FUSED_WIDE_SINGLE) },
    { 0x212, EV(FUSED_WIDE_DOUBLE) },
    { 0x213, EV(SINGLE_ADD_FLOP) },
    { 0x214, EV(DOUBLE_ADD_FLOP) },
    { 0x215, EV(SINGLE_MULTIPLY_FLOP) },
    { 0x216, EV(DOUBLE_MULTIPLY_FLOP) },
    { 0x217, EV(SINGLE_DIVIDE_FLOP) },
    { 0x218, EV(DOUBLE_DIVIDE_FLOP) },
    { 0x219, EV(SINGLE_FUSED_FLOP) },
    { 0x21a, EV(DOUBLE_FUSED_FLOP) },
    { 0x21b, EV(HALF_FLOP) },
    { 0x21c, EV(SCALABLE_FLOP) },

    /* The modelled events start at 0x300. */
    { 0x300, EV(BRANCH_MISS) },
    { 0x301, EV(CONDITIONAL_MISS) },
    { 0x302, EV(NOT_TAKEN_MISS) },
    { 0x303, EV(CALL_MISS) },
    { 0x304, EV(RETURN_MISS) },
    { 0x305, EV(L1I_MISS) },
    { 0x306, EV(L2_FETCH_MISS) },
    { 0x307, EV(LLC_FETCH_MISS) },
    { 0x308, EV(ITLB_MISS) },
    { 0x309, EV(L1D_LOAD_MISS) },
    { 0x30a, EV(L1D_STORE_MISS) },
    { 0x30b, EV(L2_LOAD_MISS) },
    { 0x30c, EV(L2_STORE_MISS) },
    { 0x30d, EV(LLC_LOAD_MISS) },
    { 0x30e, EV(LLC_STORE_MISS) },
    { 0x30f, EV(DTLB_LOAD_MISS) },
    { 0x310, EV(DTLB_STORE_MISS) },
    { 0x311, EV(PEER_LOAD) },
    { 0x312, EV(PEER_STORE) },
    { 0x313, EV(SLOW_LOAD) },
    { 0x314, EV(FRONTEND_STALL) },
    { 0x315, EV(BACKEND_STALL) },
    { 0x316, EV(RECOVERY) },
    { 0x317, EV(FLUSH) },
    { 0x318, EV(STRING_CYCLE) },
    { 0 }
};

static void append_fdt_cell(GArray *cells, uint32_t value)
{
    value = cpu_to_be32(value);
    g_array_append_val(cells, value);
}

/*
 * OpenSBI rejects an event that is not listed.  The stall events are listed
 * only in the cycle mode that has stalls.
 */
void riscv_vpmu_describe(RISCVCPU *cpu, void *fdt, const char *path)
{
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(uint32_t));
    uint32_t programmable_mask = cpu->pmu_avail_ctrs;

    if (!cpu->vpmu_state) {
        return;
    }
    for (const PmuEventCode *event = riscv_vpmu_events; event->flags == SBI;
         event++) {
        uint32_t counters =
            programmable_mask |
            (event->code == RISCV_PMU_CYCLES ? BIT(HPM_CYCLE) : 0) |
            (event->code == RISCV_PMU_INSTRUCTIONS ? BIT(HPM_INSTRET) : 0);

        if (counters && (!(event->events & PMU_EVS_STALL) ||
                         cpu->vpmu.cycles == PMU_CYCLES_PENALTIES)) {
            append_fdt_cell(cells, event->code);
            append_fdt_cell(cells, event->code);
            append_fdt_cell(cells, counters);
        }
    }
    qemu_fdt_setprop(fdt, path, "riscv,event-to-mhpmcounters", cells->data,
                     (int)(cells->len * sizeof(uint32_t)));

    /*
     * Allow every raw code that fits the EVENT field, so that an unmodelled
     * code reaches the PMU and is reported.
     */
    qemu_fdt_setprop_cells(fdt, path, "riscv,raw-event-to-mhpmcounters", 0, 0,
                           ~R_HPM_EVENT_MASK >> 32, 0, programmable_mask);
}
