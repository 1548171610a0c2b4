/* SPDX-License-Identifier: GPL-2.0-or-later */

DEF_HELPER_3(pmu_mfspr, tl, env, tl, i32)
DEF_HELPER_4(pmu_mtspr, void, env, tl, i32, tl)
DEF_HELPER_2(pmu_update_run_latch, void, env, tl)
DEF_HELPER_3(pmu_count_event, void, env, tl, i32)
