/*
 * The state of the counting engine's hooks in TCG's execution loop
 *
 * include/accel/tcg/pmu-exec.h declares the hooks themselves.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_EXEC_STATE_H
#define ACCEL_TCG_PMU_EXEC_STATE_H

#include "accel/tcg/pmu/tb-info.h"

/**
 * PmuTbExitReason: why an instruction left its TB early
 * @PMU_TB_EXIT_NONE: no instruction has, or a helper raised an exception
 *                    without unwinding
 * @PMU_TB_EXIT_UNWOUND: the CPU state was restored to the start of the
 *                       instruction, which therefore did not retire
 * @PMU_TB_EXIT_TRAPPED: the instruction retired and raised a trap; it does not
 *                       count as retired if the delivery of the trap faults
 */
typedef enum PmuTbExitReason {
    PMU_TB_EXIT_NONE,
    PMU_TB_EXIT_UNWOUND,
    PMU_TB_EXIT_TRAPPED,
} PmuTbExitReason;

/**
 * PmuExecState: what the hooks keep between their calls
 * @exit_reason: why the most recent TB was left early
 * @trap_tb_info: with PMU_TB_EXIT_TRAPPED, the TB of the trapping instruction
 * @trap_insn_index: with PMU_TB_EXIT_TRAPPED, that instruction's index
 * @is_host_overcommitted: there are more vCPU threads than host CPUs
 * @pause_count: the PAUSE instructions executed while @is_host_overcommitted
 */
typedef struct PmuExecState {
    PmuTbExitReason exit_reason;
    const PmuTbInfo *trap_tb_info;
    int trap_insn_index;
    bool is_host_overcommitted;
    unsigned pause_count;
} PmuExecState;

/* Initialize @exec, which must be zero-filled. */
void pmu_exec_init(PmuExecState *exec);

#endif
