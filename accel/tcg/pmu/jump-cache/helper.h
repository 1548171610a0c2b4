/* SPDX-License-Identifier: GPL-2.0-or-later */

/* As helper_lookup_tb_ptr(), and add the result to the inline jump cache. */
DEF_HELPER_FLAGS_3(pmu_lookup_tb_ptr, TCG_CALL_NO_WG_SE, cptr, env, cptr, i64)
