/*
 * Generating the code that simulates the branch predictor
 *
 * Each pmu_gen_predict_*() function emits code that compares a prediction with
 * the outcome of the current instruction, counts a misprediction and trains the
 * predictor.  The TB must have PMU_INSTR_PREDICTOR.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_PMU_GEN_PREDICTOR_H
#define ACCEL_TCG_PMU_GEN_PREDICTOR_H

#include "accel/tcg/pmu/gen/context.h"

/* Predict a conditional branch, on the path where its outcome is @is_taken. */
void pmu_gen_predict_direction(DisasContextBase *db, bool is_taken);

/* Predict an indirect jump or call whose actual destination is @target. */
void pmu_gen_predict_target(DisasContextBase *db, TCGv target);

/* Push @return_address on the predictor's return address stack. */
void pmu_gen_push_return_address(TCGv return_address);

/* Predict a return to @target by popping the return address stack. */
void pmu_gen_predict_return(DisasContextBase *db, TCGv target);

/* Emit the slow paths of the TB's mispredictions, after all its other code. */
void pmu_gen_emit_slow_paths(const PmuGenContext *ctx);

#endif
