/*
 * SPARC PMUs: the TCG helpers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#if defined(TARGET_SPARC64) && !defined(CONFIG_USER_ONLY)
DEF_HELPER_2(sparc_pmu_read, tl, env, i32)
DEF_HELPER_3(sparc_pmu_write, void, env, i32, tl)
DEF_HELPER_1(sparc_pmu_nop, void, env)
#endif
