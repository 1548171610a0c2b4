# SPDX-License-Identifier: GPL-2.0-or-later
"""The classes of events that count 0, as patterns for their names.

docs/reference/counting.md lists the classes too.
"""

X86 = {
    "the pipeline":
        r"^uop|^two_uop|^idq|^lsd|^dsb|^rs_|^rat_|^partial_|^ild_|^decode\.|"
        r"^de_|^arith\.(?!div$|fpu_div$)|^ex_div_busy|^exe_act|"
        r"^cycle_activity|^int_misc|^inst_queue|"
        r"^resource_stalls|^inst_decoded|^insts_written|^macro_|^move_elim|"
        r"^machine_clears|^other_assists|^rob_misc|^seg_rename|^es_reg|^agu_|"
        r"^baclear|^bpu_|^bp_(l[12]_btb|dyn|de_|snp|redir|tlb_rel)|^resyncs|"
        r"^op_cache|^ic_oc|^ic_fetch_stall|^ex_no_ret|^ex_ret_(c?ops|ucode|fus|"
        r"brn_resync)|^load_(block|dispatch)|^ld_blocks|^store_blocks|^sb_|"
        r"^memory_disamb|^ls_(bad|stlf|st_commit)|^l1d_blocks|^sq_|^frontend_|"
        r"^ls_locks\.spec|^assists|^rs\.|^xq\.|^inst_retired\.(macro|rep)|"
        r"lbr_inserts",
    "kinds of instruction":
        r"^fpu?_(?!arith_inst_retired\.(?!512)|comp_ops_exe\.(x87|sse_)|"
        r"ret_sse_avx_ops\.(all|.*(add_sub|mult|div|_add)_flops|mac))|"
        r"^simd_int|^sse_|vector_integer|^avx|^packed_int|_instr\.mmx|"
        r"^ls_r(et_|dtsc)|"
        r"^inst_retired\.(mmx|nop)|misal|split_|^io_trans|bus_lock|"
        r"^sw_prefetch_access\.(?!any)|^ls_pref_instr_disp\.(?!all)|"
        r"lock_cycles|_lock[._]|\.lock\.|\.uc$|uncach|^hle_|^rtm_|^tx_|"
        r"^l2_request_g(2|1\.group2)|^int_vec|amx|pause|lfence",
    "interrupts and faults":
        r"^hw_interrupts|^ls_(int|smi)|ring0_trans|tlbs?_flush",
    "prefetching":
        r"prefetch|_pf|pf_|\.pf|hwpf|_pref|^hw_pre|^load_hit_pre",
    "coherence, and the states of lines":
        r"snoop|xsnp|hitm|other_core|_state$|change_to_x|ls_rd_blk_(c_?s|x|l_)|"
        r"ic_fill_hit|^ic_cache_inval|^l2_lines_in\.[ise]$|^idi_misc|"
        r"^mem_uncore|_rqsts\.hit_[em]",
    "write-backs and evictions":
        r"wb|wcb|evict|writeback|^l2_lines_out|^linux\.ll\.op_write|"
        r"^l2_trans\w*\.(any|all_requests)",
    "other buffers, and other levels of TLB":
        r"tlb.*l2_hit$|l2_tlb_hit|hit_lfb|"
        r"fb_hit|stlb_hit|pde_|^page_walk|^ept\.|^ls_tablewalker\..*type|"
        r"^linux\.itlb\.op_read\.result_access",
    "large pages": r"large_|2m|1g|32k|coalesced",
    "remote memory and caches":
        r"remote|rmt_|far_|_far$|(int|ext|lcl|near)_cache|ccx|pmm|alternate_m|"
        r"^linux\.node",
    "durations":
        r"walk_(cycles|duration|active|pending)|outstanding|^l1d_pend|_stall|"
        r"latency|^mem_trans|sq_full|^l2_fill_pend|^ls_alloc_mab|"
        r"^l1i\.cycles|^icache_(tag|data)|^memory_activity",
    "other units, threads and clocks":
        r"ibs|one_thread_active|^core_power|bus_cycles|unhalted\.c0",
    "direct branches, which never miss": r"^br_misp_exec\.\w*(?<!in)direct",
}

# Offcore responses: the request, then who answers.
ABSENT_RESPONSES = (
    r"^(offcore_response|ocr)($|\.(\w*pf_|prefetch|other|corewb|split_lock|"
    r"streaming|all_demand_mlc|any_request\.(lru|portio)|\w+\.\w*(remote|"
    r"other_core|pmm|l4_|mmio|supplier_none)|.*(hitm|spl_hit|hit_other|"
    r"snoop_(hit|none|non_dram|miss$)|snc_)|hw|write_est|modified_w|itom))")

POWER = {
    "the pipeline":
        r"^pm_(mrk_)?(lsu|ls\d|ld\d|st\d|vsu|fxu?\d?_|fx_|isu|iss|isq|cru_|dfu|"
        r"bfu|fpu|gct|ict|grp|ntc|ntf|clb|disp_|decode|flush|fusion|shl|swap|"
        r"castout|darq|eat|ibuf|ifetch|iops|lmq|lrq|real_srq|s2q|thrd_|thread|"
        r"bank|dc_coll|stall_end|st_fwd|st_nest|st_drain|partial_st|mult_mrk|"
        r"inst_(timeo|flushed|imc)|filt|btac|tage|link_stack|br_bc_8|"
        r"br_(mrk_)?2path|\w+pcache|br_corect|pred_br|br_\w+_br[01]|"
        r"ic_demand_l2|ld_ref_l1_lsu)",
    "kinds of instruction":
        r"non_math|flop_sum|sync$|sync_|vector_(?!flop)|mma|"
        r"probe_nop|tlbie|ptesync|"
        r"back_br|data_store|stcx_(succ|pass|lsu)|"
        r"tm_|_tm|tend|tbegin|tabort|tma_|tsuspend|tresume|fav_|_sc$|"
        r"st_caused",
    "interrupts and faults": r"ext_int|suspended|ee_off|dummy",
    "prefetching": r"pref|_pf|l1pf|touch|dc_dealloc|ld_prefetch|^op_prefetch",
    "coherence, and the states of lines":
        r"pump|snp|snoop|_sn\d*_|_rc\d*_|_rc(ld|st)|mepf|conflict|intv|_inv|"
        r"icbi|reload_private|guess|rty|cmpl_int|fab_|int_local|_disp_|"
        r"side_|xfer",
    "write-backs and evictions": r"_co\d*(_|$)|castout|st_done_l2",
    "other buffers, and other levels of TLB":
        r"pteg|radix|slb_|tablewalk|xlate|erat_hit|tlb_hit|^pm_l3_|hit_l3|"
        r"from_l2_all$|from_l[23]\.?1|ll4|from_l_oc|^pm_l2_(ld|st)_miss_\d",
    "large pages": r"_(64k|2m|16m|1g|16g)",
    "remote memory and caches":
        r"from_(r|d|o[nf]f?_?chip|non_regent)|^pm_mem_",
    "durations":
        r"_cyc|stall|_lat|thresh|exposed|held|busy|l2_tlbie",
    "other units, threads and clocks":
        r"^pm_pmc|purr|freq_|nest_|tb_bit|adjunct|ultravisor",
}

ARM = {
    "the pipeline":
        r"^op_|^uop|slot|_dep_stall|interlock|stall_sb|ilock|_commit$|_val|"
        r"_pipe|^rob_|stall_backend_st_stb|effective_inst|pre_?decode|pderr",
    "kinds of instruction":
        r"^(dp|ase_sve|crypto|isb|dsb|dmb|rc|ldrex|strex_(pass|fail)|"
        r"fp_(recpe|cvt|mv|ld|st|.p_scale)|sve(?!_inst)|"
        r"simd|prf|prd|iel|ireg|bc|base|dczva|pre_index|post_index)_|align|"
        r"checked|_nc$",
    "interrupts and faults": r"^exc_|_err(or)?$",
    "prefetching": r"prefetch|prf|hwpf|read_alloc|ws_mode|stash",
    "coherence, and the states of lines": r"snoop|_inval|swap",
    "write-backs and evictions": r"_wb|allocate",
    "other buffers, and other levels of TLB": r"walk_tlb|s2_tlb",
    "remote memory and caches": r"^remote",
    "durations":
        r"_wait|^stall_(frontend_(cache|tlb)|backend_(ld|st))|l2_miss_count",
    "other units, threads and clocks":
        r"^bus_|^ext_mem|^sample_|^trb_|^trcext|^cti_|^cnt_cycles|^ea_|wfe",
}

# Linux gives the UltraSPARC IV+ the III's codes, which mean other things there.
SPARC = {"the pipeline": r"^ultra4-plus\.linux\.l1d\.op_write"}

ABSENT = {"x86": X86, "power": POWER, "arm": ARM, "sparc": SPARC}

# Events that are modelled, and never happen.  QEMU does not report them.
ALWAYS_ZERO = (
    r"\.512b_|smt_contention|uop_dropping|macro_fused|spec_lock_hi_spec|"
    r"^resyncs|^ld_blocks\.store_forward$|^pm_suspended$")
