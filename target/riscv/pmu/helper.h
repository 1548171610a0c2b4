/* SPDX-License-Identifier: GPL-2.0-or-later */

#ifndef CONFIG_USER_ONLY
DEF_HELPER_2(riscv_vpmu_count_event, void, env, i32)
#endif
