/*
 * The TCG helpers that the counting engine's generated code calls
 *
 * A helper with TCG_CALL_NO_WG, rather than TCG_CALL_NO_RWG, needs the guest's
 * registers to be up to date.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/* pmu_simulate_access may restart its instruction. */
DEF_HELPER_FLAGS_3(pmu_simulate_access, TCG_CALL_NO_WG, void, env, i64, i32)

DEF_HELPER_FLAGS_1(pmu_flush_access_log, TCG_CALL_NO_RWG, void, env)
DEF_HELPER_FLAGS_2(pmu_count_mispredict, TCG_CALL_NO_RWG, void, env, i32)

/* pmu_evict_line may have to walk the guest's page tables. */
DEF_HELPER_FLAGS_3(pmu_evict_line, TCG_CALL_NO_WG, void, env, i64, i32)
DEF_HELPER_FLAGS_2(pmu_evict_all, TCG_CALL_NO_RWG, void, env, i32)

DEF_HELPER_FLAGS_1(pmu_stop_string_insn, TCG_CALL_NO_RWG, void, env)

DEF_HELPER_FLAGS_4(pmu_record_branch, TCG_CALL_NO_RWG, void, env, i64, i64, i32)

/* pmu_record_branch_to_pc reads the branch's target from the guest's PC. */
DEF_HELPER_FLAGS_3(pmu_record_branch_to_pc, TCG_CALL_NO_WG, void, env, i64, i32)
