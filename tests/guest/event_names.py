# SPDX-License-Identifier: GPL-2.0-or-later
"""What the words in perf's name for an event imply about what it counts."""

import re

# If a name matches the first pattern, what it counts must match the second.
IMPLICATIONS = [
    (r"(_instr|instructions|inst_retired\.any\w*)$", r"^(?!.*slots)"),
    (r"ucode_ops|slots(_p)?$", r"slots"),
    (r"misp|mis_pred|mpred|msprd", r"misses|stalls"),
    (r"tlb\w*(miss|refill|walk)|tlb.*\.miss|erat_miss", r"tlb-\S*misses"),
    (r"itlb|i_tlb|ierat", r"itlb|^instructions"),
    (r"dtlb|d_tlb|derat", r"dtlb|loads|stores"),
    (r"^br_|^pm_br|_brn|brch|brnch", r"branch|call|return|-misses"),
    (r"[._]call", r"call"),
    (r"return|near_ret\b", r"return"),
    (r"indirect|_ind_", r"indirect|call|return|branch-misses"),
    (r"cond(itional)?$", r"conditional|taken"),
    (r"flops?\b", r"flops|single|double"),
    (r"[._]div", r"divide"),
    (r"_single", r"single"),
    (r"_double", r"double"),
    (r"clk_unhalted|not_halted|cpu_cycles$|run_cyc$", r"cycles"),
    (r"load(s|_retired|_uops_retired|_misses)\b", r"load|atomics"),
    (r"(all_stores|\.stores|store_misses)\b", r"store"),
    (r"l1i|icache|^ic_(?!fetch_stall)|code_rd",
     r"l1i|fetch|itlb|instructions|frontend"),
    (r"l1d|dcache|^dc_", r"load|store"),
    (r"(l3|llc)_miss|longest_lat_cache\.miss", r"llc-"),
    (r"l2_miss$", r"l2-|llc-|tlb"),
    (r"stall(?!s_count)", r"stalls"),
]


def find_contradictions(counts):
    """
    `counts` maps names to sets of descriptions, None for an absent event.  On
    SPARC, Linux itself substitutes other events for those that a CPU lacks.
    """
    return sorted((name, event) for name, events in counts.items()
                  if ".linux." not in name
                  for event in events - {None}
                  for name_pattern, event_pattern in IMPLICATIONS
                  if re.search(name_pattern, name) and
                  not re.search(event_pattern, event))
