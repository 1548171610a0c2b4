# SPDX-License-Identifier: GPL-2.0-or-later
"""PEBS and IBS: samples that name the guilty instruction, under Linux."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from harness import launch, symbols_of
from machines import offered
from samples import (RECORD, SHOW, check_samples, overflows, places, record,
                     symbols)

INTEL = "nehalem", "skylake", "icelake", "sapphire-rapids"
AMD = "epyc", "zen4"
ROUNDS, PERIOD = 2_000_000, 10007

# Linux takes QEMU's Sandy Bridge to have microcode whose PEBS is broken.
OTHERS = "Westmere", "Haswell", "Broadwell"

each_kernel = pytest.mark.parametrize("distro", [
    "trixie", pytest.param("trixie-backports", marks=pytest.mark.slow)])


@pytest.mark.on(offered(*INTEL, *OTHERS))
@each_kernel
@pytest.mark.slow(but=["skylake"])
def test_pebs_names_the_guilty_instruction(guest, distro):
    """
    As a real-time task.  From format 1 Linux works that out by the branch
    records, which it wipes at a context switch.
    """
    guest.build_spin(ROUNDS)
    guest.run("chrt -f -p 50 $$\n" + record("instructions:upp", PERIOD, "own") +
              record("instructions:up", PERIOD, "next") +
              record("branches:upp", 3001, "branches"), "--distro", distro,
              "--check=fail")
    guilty = replace(guest.machine, samples_cause=True)
    check_samples(guilty, places(guest.read("own")), ROUNDS, PERIOD)
    check_samples(guest.machine, places(guest.read("next")), ROUNDS, PERIOD)
    assert symbols(guest.read("branches")) == ["step4"] * (ROUNDS // 3001)


@pytest.mark.on(offered(*INTEL))
@pytest.mark.slow
def test_a_record_has_the_registers_after_its_instruction(guest):
    """`step3` counts the rounds down in CX, and `step2` up in SI."""
    guest.build_spin(ROUNDS)
    lines = guest.run(
        f"chrt -f 50 perf record -q -e instructions:upp -c {PERIOD} "
        "--intr-regs=cx,si -o /run/data ./spin\n"
        "perf script -i /run/data -F iregs").splitlines()
    assert [line.split()[1:] for line in lines] == [
        [f"CX:{ROUNDS - retired // 5:#x}", f"SI:{(retired + 1) // 5:#x}"]
        for retired in overflows(ROUNDS, PERIOD)]


@pytest.mark.on(offered("skylake", "icelake"))
@pytest.mark.slow
def test_a_large_buffer_takes_few_interrupts_and_loses_nothing(guest):
    guest.build_spin(ROUNDS)
    count = "awk '$1 == \"PMI:\" { print $2 }' /proc/interrupts"
    before, after, *samples = guest.run(
        f"{count}\nperf record -q -m 4096 -e branches:upp -c 101 -o /run/data "
        f"./spin\n{count}\nperf script -i /run/data -F ip,sym").splitlines()
    assert symbols("\n".join(samples)) == ["step4"] * (ROUNDS // 101)
    assert int(after) - int(before) < len(samples) / 100


@pytest.mark.on(offered("skylake"))
@pytest.mark.slow
def test_an_overflow_within_a_string_names_that_instruction(guest):
    """Nearly all of the loop's cycles are those of one REP MOVSB."""
    guest.build_workload()
    found = Counter(guest.run(
        "perf record -q -e cycles:upp -c 100003 -o /run/data ./workload run "
        "copy 8000 1\nperf script -i /run/data -F ip,sym").splitlines())
    place, samples = found.most_common(1)[0]
    assert "memmove" in place and samples > 0.9 * sum(found.values()), found


def get_retired_count(line):
    """
    Return how many instructions of `spin` had retired at a sample, or None if
    `line` is no sample of its loop.  `step3` decrements CX.
    """
    match = re.search(r" step(\d) .*CX:(\w+)", line)
    return match and 5 * (ROUNDS - int(match[2], 16)) + (int(match[1]) + 2) % 5


@pytest.mark.on(offered(*AMD))
@each_kernel
@pytest.mark.parametrize("event", [
    "cycles/period={}/pp", "ibs_op/cnt_ctl=1,period={}/",
    "ibs_fetch/period={}/"], ids=["cycles", "op", "fetch"])
@pytest.mark.slow(but=["zen4"])
def test_ibs_samples_are_one_period_apart(guest, distro, event):
    """
    IBS has no privilege filter, so the number of samples in user mode depends
    on the number of interrupts.  Tracepoints mark those.  Two samples with no
    record between them are exactly one period apart.
    """
    period = 10016
    guest.build_spin(ROUNDS)
    lines = guest.run(
        f"{RECORD} -B --intr-regs=cx -e {event.format(period)} -o /run/data "
        "-e 'irq_vectors:*_entry' -e irq:irq_handler_entry ./spin\n"
        f"{SHOW},iregs -i /run/data", "--distro", distro,
        "--check=fail").splitlines()
    samples = [(index, count) for index, line in enumerate(lines)
               if (count := get_retired_count(line))]
    intervals = [(end[0] - start[0], end[1] - start[1])
                 for start, end in pairwise(samples)]
    assert {length for record_count, length in intervals
            if record_count == 1} == {period}
    assert [(record_count, length) for record_count, length in intervals
            if not 0 < length <= record_count * period] == []
    assert samples[0][1] <= 2 * period
    assert samples[-1][1] >= 5 * ROUNDS - 2 * period


@pytest.mark.on(offered("zen4"))
@pytest.mark.slow
def test_ibs_describes_each_sample_from_the_first_on(guest):
    """Only `step4` is a branch.  The raw data begins with 4 bytes of flags."""
    guest.build_spin(ROUNDS)
    dump = guest.run("perf record -q -R -e ibs_op// -c 10016 -o /run/data "
                     "./spin\nperf report -i /run/data -D")
    step = symbols_of(guest.directory / "spin")
    samples = {(int(text.split()[0], 16), "OpBrnTaken 1" in text)
               for text in dump.split("IbsOpRip:")[1:]}
    assert {sample for sample in samples if sample[0] < 2**32} == {
        (step[f"step{n}"], n == 4) for n in range(5)}


@pytest.mark.on(offered(*INTEL, *AMD))
@pytest.mark.slow
def test_groups_and_turns_on_two_vcpus(guest):
    """To Linux, IBS is a PMU of its own, which shares no group."""
    guest.build_spin(20 * ROUNDS)
    group = [] if guest.machine.name in AMD else ["-e '{cycles:pp,branches}'"]
    turns = "".join(f" -e {event}" for event in 3 * [
        "instructions", "branches", "branch-misses"])
    for options in "-g", *group, "-e cycles:pp" + turns:
        found = Counter(symbols(guest.run(
            f"perf record -q {options} -o /run/data sh -c './spin & ./spin; "
            "wait'\nperf script -i /run/data -G -F event,ip,sym |"
            "sed -n 's/^ *cycles:[pP]*: *//p'", "--smp", 2, "--check=fail")))
        assert {f"step{n}" for n in range(5)} <= set(found), found


@pytest.mark.on(offered(*INTEL, *AMD))
@pytest.mark.slow
def test_the_shortest_period_ends(guest):
    guest.build_spin(20_000)
    least = {"nehalem": 32, "epyc": 144, "zen4": 144}
    period = least.get(guest.machine.name, 2)
    assert "step" in guest.run(
        f"perf record -q -e cycles:pp -c {period} -o /run/data ./spin\n"
        "perf script -i /run/data -F ip,sym")


@pytest.mark.on(offered("nehalem"))
@pytest.mark.slow
def test_pebs_works_with_the_kernels_pages_isolated(guest):
    guest.build_spin(ROUNDS)
    guest.run(record("branches:upp", 3001, "out"), "--append",
              "mitigations=auto pti=on")
    assert "page tables isolation: enabled" in guest.read("dmesg")
    assert symbols(guest.read("out")) == ["step4"] * (ROUNDS // 3001)


@pytest.mark.on(offered("skylake", "epyc"))
@pytest.mark.slow
def test_it_can_be_switched_off(guest):
    guest.build_spin(ROUNDS)
    output = guest.run(
        "! perf record -e cycles:p -o /run/data ./spin 2>/dev/null\n"
        "perf record -q -o /run/data ./spin\n"
        "perf evlist -v -i /run/data", "--set", "vpmu-precise=off")
    assert "cycles" in output and "precise_ip" not in output


@pytest.mark.parametrize("options, cause", [
    (["--cpu", "core2duo"], "only Intel's CPUs from Nehalem on"),
    (["--set", "pdcm=off"], "without pdcm")])
def test_a_cpu_that_cannot_have_it(options, cause):
    result = launch("run", "nehalem", *options, "--set", "vpmu-precise=on",
                    "--", "true")
    assert result.returncode == 125 and cause in result.stderr
