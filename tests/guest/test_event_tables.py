# SPDX-License-Identifier: GPL-2.0-or-later
"""Each event that perf or Linux names counts, or is absent for a reason."""

import re

import pytest

import event_pages
import event_probes as probes
from absent_events import ABSENT, ALWAYS_ZERO
from event_names import find_contradictions


def check_events(probe, family, min_count, examples):
    absent = [name for name, counts in probe.counts.items() if None in counts]
    reasons = "|".join(ABSENT[family].values())
    assert " ".join(name for name in absent
                    if not re.search(reasons, name)) == ""
    assert " ".join(sorted(name for name in probe.silent_names
                           if not re.search(ALWAYS_ZERO, name))) == ""
    assert find_contradictions(probe.counts) == []
    assert len(probe.counts) - len(absent) >= min_count
    assert {name: probe.counts[name] for name in examples} == {
        name: {event} for name, event in examples.items()}

    named_codes = {tuple(line.split()[:2]) for line in
                   probes.NAMES_FILE.read_text().splitlines()}
    assert {(model, f"{code:x}") for model, code, _ in probes.get_perf_names(
        probe)} <= named_codes, "run tests/guest/event_probes.py"


@pytest.mark.parametrize("model", probes.X86)
def test_x86(model, tmp_path):
    check_events(probes.probe_x86(model, tmp_path), "x86", 8, {
        "skylake": {
            "mem_inst_retired.any": "loads + stores + prefetches - updates",
            "mem_load_retired.l2_hit": "l1d-load-misses - l2-load-misses",
            "fp_arith_inst_retired.scalar_double":
                "scalar-double + fused-scalar-double",
            "br_inst_retired.far_branch": "far-branches",
            "cpu_clk_unhalted.ref_xclk": "reference-cycles",
            "cpu_clk_unhalted.ring0_trans": None,
            "hw_interrupts.received": None},
        "sapphire-rapids": {
            "br_inst_retired.cond": "conditional-branches",
            "topdown.bad_spec_slots": "recovery-stalls, 6 slots each"},
        "sandybridge": {
            "dtlb_load_misses.miss_causes_a_walk": "dtlb-load-misses"},
        "perfmon-v2": {
            "ex_ret_ucode_instr": None,
            "ex_ret_ucode_ops": "string-cycles, 6 slots each",
            "fp_ret_sse_avx_ops.div_flops":
                "single-divide-flops + double-divide-flops",
            "l2_cache_accesses_from_dc_misses":
                "l1d-load-misses + l1d-store-misses",
            "bp_l1_tlb_miss_l2_tlb_miss.if4k": "itlb-misses",
            "bp_l1_tlb_miss_l2_tlb_miss.if2m": None},
    }.get(model, {}))


@pytest.mark.parametrize("model", probes.POWER)
def test_power(model, tmp_path):
    check_events(probes.probe_power(model, tmp_path), "power", 80, {
        "power8": {"pm_larx_fin": "reservations"},
        "power9": {"pm_st_fin": "stores"},
        "power10": {"pm_br_fin": "branches"}}[model])


def test_mpc7450(tmp_path):
    check_events(probes.probe_mpc7450(tmp_path), "power", 8, {
        "pm_l2_miss": "llc-fetch-misses + llc-load-misses + llc-store-misses"})


@pytest.mark.parametrize("model", probes.SPARC)
def test_sparc(model, tmp_path):
    check_events(probes.probe_sparc(model, tmp_path), "sparc", 8, {})


@pytest.mark.parametrize("cpu", probes.ARM)
def test_arm(cpu, tmp_path):
    check_events(probes.probe_arm(cpu, tmp_path), "arm", 5, {
        "br_indirect_spec": "indirect-branches",
        "dtlb_walk": "dtlb-load-misses + dtlb-store-misses",
    } if cpu == "neoverse-n1" else {})


@pytest.mark.parametrize("name", event_pages.PAGES)
def test_the_page_is_current(name, tmp_path):
    assert event_pages.path_of(name).read_text() == event_pages.text_of(
        name, tmp_path), "run tests/guest/event_pages.py"
