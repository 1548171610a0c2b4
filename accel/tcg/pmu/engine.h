/*
 * The per-vCPU state of the counting engine
 *
 * The events that a TB retires are known when it is translated.  The TB's entry
 * code subtracts that cost from the budget of its privilege level, or exits to
 * the execution loop if the budget is too small.  If the TB exits early, the
 * cost of the instructions that did not retire is restored.  The counters are
 * updated later, from the difference between the refilled and the remaining
 * budget.
 *
 * A refill never reaches a counter's overflow.  The TB that contains an
 * overflow therefore exits at its entry, is retranslated to end with the
 * overflowing instruction, and receives a budget of exactly its cost.  The next
 * TB finds the budget empty, and the interrupt is raised before that TB runs.
 *
 * Each line of this list calls only the lines below it:
 *
 *   backend.c, exec.c   the interfaces to the PMU core and the execution loop
 *   pmi-tracker.c       entry to and exit from the overflow handler
 *   gen/                code generation
 *   clock/              the vCPU's part in the virtual clock
 *   runtime/            the budget, the helpers and the simulations
 *   mode.c              the table of instrumentation modes
 *
 * These headers describe the fields of CPUPmuState that the engine uses:
 *
 *   runtime/budget-words.h   budget, granted, held
 *   tb-info.h                in_flight
 *   tcg-compat.h             block_pc
 *   runtime/access-desc.h    helper_site
 *   runtime/access-log.h     log
 *   runtime/simulator.h      history, stack
 *   runtime/deferred.h       surprises
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_ENGINE_H
#define ACCEL_TCG_PMU_ENGINE_H

#include "hw/pmu/core/backend.h"
#include "accel/tcg/pmu/clock/vcpu-clock.h"
#include "accel/tcg/pmu/exec.h"
#include "accel/tcg/pmu/pmi-tracker.h"
#include "accel/tcg/pmu/runtime/access-log.h"
#include "accel/tcg/pmu/runtime/branch-log.h"
#include "accel/tcg/pmu/runtime/budget.h"
#include "accel/tcg/pmu/runtime/mode-switch.h"
#include "accel/tcg/pmu/runtime/overflow.h"
#include "accel/tcg/pmu/runtime/pending.h"
#include "accel/tcg/pmu/runtime/simulator.h"

/**
 * PmuEngine: the state of the counting engine for one vCPU
 * @isa: the target's description of its instruction set
 * @demand: what the vCPU's PMU units require of the engine; the PMU core keeps
 *          it up to date
 * @gen_context: the state of the TB that the vCPU is translating
 *
 * Each other member is owned by the module whose header defines its type.  Any
 * module may read a member, but changes it only as that header describes.
 * The members are embedded so that generated code and the helpers reach all of
 * them from the one pointer CPUPmuState.engine.
 */
typedef struct PmuEngine {
    PmuSimulator simulator;
    const PmuIsa *isa;
    const PmuRequirements *demand;
    PmuPendingState pending;
    PmuBudgetState budget;
    PmuModeState mode;
    PmuAccessLog access_log;
    PmuBranchLog branch_log;
    PmuOverflowState overflow;
    PmuExecState exec;
    PmuEngineClock clock;
    PmuPmiTracker pmi_tracker;
    struct PmuGenContext *gen_context;
} PmuEngine;

#endif
