# SPDX-License-Identifier: GPL-2.0-or-later
"""The branch, cache and TLB models, under perf's generic names."""

import re
import subprocess

import pytest

from harness import LIMIT, symbols_of
from machines import MACHINES, VARIANTS, having, named

BRANCHES, BRANCH_MISSES, CACHE_MISSES = "0:4:u", "0:5:u", "0:3:u"
L1D_MISSES, DTLB_MISSES = f"3:{0x10000}:u", f"3:{0x10003}:u"
L1I_MISSES, ITLB_MISSES = f"3:{0x10001}:u", f"3:{0x10004}:u"
N = 300_000


def counts(guest, *experiments, options=()):
    guest.build_workload()
    output = guest.run("\n".join(f"./workload count {loop} {N} {events}"
                                 for loop, events in experiments), *options)
    return [list(map(int, line.split())) for line in output.splitlines()]


@pytest.mark.on(having("branch-misses"))
@pytest.mark.without_perf
@pytest.mark.slow(but=["skylake", "epyc", "power9", "mpc7450", "cortex-a57"])
def test_branch_misses(guest):
    """Of the coin's branches, one a round is a toss."""
    coin, steady, calls = counts(
        guest, *((loop, f"{BRANCH_MISSES} {BRANCHES}")
                 for loop in ("coin", "plain", "branches")))
    assert 0.4 < coin[0] / N < 0.6
    assert abs(steady[0]) < steady[1] / 100
    assert abs(calls[0]) < calls[1] / 100


@pytest.mark.on(named("skylake", "cortex-a57", "power9"))
@pytest.mark.without_perf
def test_a_settled_branch_takes_two_to_turn(guest):
    """
    A loop longer than the history misses at its end.  With counters of one bit
    it would miss again in its next run.
    """
    guest.build_workload({
        "x86": ["mov $20, %ecx", "1: dec %ecx", "jnz 1b"],
        "arm": ["mov x2, #20", "1: subs x2, x2, #1", "b.ne 1b"],
        "ppc": ["li 5, 20", "1: addic. 5, 5, -1", "bne 1b"],
    }[guest.machine.family])
    misses = int(guest.run(f"./workload count generated {N} {BRANCH_MISSES}"))
    assert misses / N == pytest.approx(1, abs=0.01)


@pytest.mark.on(having("cache-misses"))
@pytest.mark.without_perf
@pytest.mark.slow(but=["skylake", "epyc", "power9", "cortex-a57"])
def test_cache_misses(guest):
    events = f"{CACHE_MISSES} {L1D_MISSES}"
    wide, narrow = counts(guest, ("wide", events), ("narrow", events))
    # The largest last level holds 8 of the 128 MiB.
    assert all(0.9 < misses / N < 1.1 for misses in wide), wide
    assert all(abs(misses) < N / 100 for misses in narrow), narrow


@pytest.mark.on(having("dTLB-misses"))
@pytest.mark.without_perf
@pytest.mark.slow(but=["skylake", "power9", "cortex-a57"])
def test_tlb_misses(guest):
    [wide], [narrow] = counts(guest, ("wide", DTLB_MISSES),
                              ("narrow", DTLB_MISSES))
    # POWER10's 4,096 entries cover an eighth of the 128 MiB.
    hits = 1 / 8 if guest.machine.name == "power10" else 0
    assert 0.9 < wide / N + hits < 1.1 and abs(narrow) < N / 100


@pytest.mark.on(named("skylake", "athlon", "power9", "mpc7450", "cortex-a57"))
@pytest.mark.slow(but=["skylake", "power9", "cortex-a57"])
@pytest.mark.without_perf
def test_a_flushed_line_misses(guest):
    loops = [("flush", L1D_MISSES)]
    if guest.machine.family != "x86":
        loops.append(("flush_code", L1I_MISSES))
    options = ["--set", "clflush=on", "--set", "sse2=on"]
    for [misses] in counts(guest, *loops, options=options * (
            guest.machine.name == "athlon")):
        assert misses / N == pytest.approx(1, abs=0.01)


@pytest.mark.on(named("ultrasparc3"))
@pytest.mark.without_perf
@pytest.mark.slow
def test_a_system_call_empties_no_tlb(guest):
    guest.build_workload()
    assert abs(int(guest.run(f"./workload count syscall 20000 {ITLB_MISSES}"))
               ) < 200


@pytest.mark.on(named("nehalem"))
@pytest.mark.slow
def test_geometry_is_a_property(guest):
    """Half of a 4 KiB range fits a cache of 2 KiB."""
    [[misses]] = counts(guest, ("narrow", L1D_MISSES),
                        options=["--set", "vpmu-l1d-size=2K"])
    assert misses / N == pytest.approx(0.5, abs=0.02)


@pytest.mark.on(named("nehalem", "skylake"))
@pytest.mark.slow(but=["skylake"])
def test_perf_stat_detailed(guest):
    events = ("L1-dcache-loads LLC-loads LLC-load-misses L1-icache-load-misses"
              " iTLB-load-misses").split()
    guest.build_workload()
    guest.run("\n".join(f"perf stat -x, --append -o out -e {event}:u "
                        f"./workload run wide {N} 1" for event in events))
    loads, reached, missed, code, pages = guest.stat("out").values()
    assert N <= loads and 0.9 * N < missed < reached < 1.1 * N
    assert code > 0 and pages > 0


@pytest.mark.on(named("nehalem", "athlon"))
@pytest.mark.slow(but=["nehalem"])
def test_penalties_are_the_stalls(guest):
    group = "0:0:u,0:1:u,0:7:u,0:8:u"
    wide, coin = counts(guest, ("wide", group), ("coin", group),
                        options=["--set", "vpmu-cycles=penalties"])
    for cycles, instructions, frontend, backend in wide, coin:
        assert cycles == instructions + frontend + backend
    assert wide[3] > 200 * 0.9 * N
    assert coin[2] > 15 * 0.4 * N


@pytest.mark.on(named("nehalem"))
def test_samples_of_misses_follow_the_load(guest):
    guest.build_workload()
    lines = guest.run("perf record -q -e cache-misses:u -c 1000 -o /run/data "
                      f"./workload run wide {N} 1\n"
                      "perf script -i /run/data -F ip,sym").splitlines()
    in_loop = [line for line in lines if "loop_wide" in line]
    assert len(in_loop) > 0.9 * N / 1000 and len(set(in_loop)) == 1


@pytest.mark.on(named("skylake"))
@pytest.mark.parametrize("event, lines", [
    ("L1-dcache-load-misses", ["add $64, %eax", "and $0x3ffc0, %eax",
                               "mov (MEMORY, %rax), %edx", "after: nop"]),
    # The branch's two targets take turns, and it is expected to repeat itself.
    ("branch-misses", ["lea after(%rip), %rcx", "mov %edi, %eax",
                       "and $1, %eax", "add %rax, %rcx", "jmp *%rcx",
                       "after: nop", "nop"])])
def test_a_long_period_of_misses_has_no_skid(guest, event, lines):
    """Most of such a period's misses are worked out in batches."""
    rounds, period = 10_000_000, 2_400_000
    guest.build_workload(lines)
    samples = guest.run(f"perf record -q -e {event}:u -c {period} -o /run/data "
                        f"./workload run generated {rounds} 1\n"
                        "perf script -i /run/data -F ip").split()
    after = symbols_of(guest.directory / "workload")["after"]
    assert len(samples) == rounds // period
    assert {int(ip, 16) - after for ip in samples} <= (
        {0, 1} if event == "branch-misses" else {0})


@pytest.mark.on(named("skylake", "cortex-a57", "power9"))
@pytest.mark.slow
def test_batches_change_no_count(guest):
    """
    A trace of samples has each miss worked out as it happens.  Its plan may run
    a model unasked, which would then be warmer.  So the first list asks for
    them all, in events that need not take turns.
    """
    events = ["L1-icache-load-misses,dTLB-load-misses,branch-misses",
              "dTLB-load-misses,iTLB-load-misses,cache-misses"]
    guest.build_workload()
    batched, prompt = (
        [line.split(",")[0] for line in guest.run("\n".join(
            f"perf stat -x, -e {some} ./workload run sort 30000 2 2>&1"
            for some in events), "--repeatable", "--qemu-arg=-trace",
            f"--qemu-arg={traced},file=trace").splitlines()]
        for traced in ("pmu_cpu_lose", "pmu_cpu_sample"))
    assert len(batched) == 6 and min(map(int, batched)) > 0
    assert batched == prompt


@pytest.mark.on(named("nehalem"))
def test_l1d_agrees_with_cachegrind(guest):
    command = "./workload run sort 300000 1"
    guest.build_workload()
    guest.run(f"perf stat -x, -o out -e L1-dcache-load-misses:u {command}")
    report = subprocess.run(
        ["valgrind", "--tool=cachegrind", "--cache-sim=yes", "--D1=32768,8,64",
         *command.split()], cwd=guest.directory, capture_output=True,
        text=True, check=True, timeout=LIMIT).stderr
    theirs = int(re.search(r"D1 +misses: +(\d+)", report.replace(",", ""))[1])
    [ours] = guest.stat("out").values()
    print(f"L1D misses: vpmu {ours}, cachegrind {theirs}")
    assert ours == pytest.approx(theirs, rel=0.05)


# Raw codes for loads that miss the first level, and the second.
LEVELS = {"nehalem": (0x324, 0x224), "skylake": (0x8d1, 0x10d1),
          "epyc": (0x8060, 0x864), "pentium3": (0x45, 0x24),
          "power9": (0x3e054, 0x200fe), "mpc7450": (0x225, 0x506),
          "cortex-a57": (0x42, 0x52), "neoverse-n1": (0x42, 0x52),
          "ultrasparc3": (0x90001, 0xf0002)}


@pytest.mark.on([machine for machine in MACHINES + VARIANTS
                 if str(machine) in LEVELS])
@pytest.mark.parametrize("l2", [None, pytest.param(64, marks=pytest.mark.slow)])
@pytest.mark.without_perf
@pytest.mark.slow(but=["skylake", "power9"])
def test_the_second_level(guest, l2):
    """The loop reads 128 KiB at random.  A cache hits for the part it holds."""
    guest.build_workload()
    misses = guest.count(
        "medium", N, dict(enumerate(LEVELS[str(guest.machine)])), "--set",
        "vpmu-l1d-size=16K", *["--set", "vpmu-l2-size=64K"] * bool(l2))
    assert misses[0] / N == pytest.approx(7 / 8, abs=0.02)
    assert misses[1] / N == pytest.approx(0.5 if l2 else 0, abs=0.04)


@pytest.mark.on(named("skylake", "cortex-a57"))
@pytest.mark.slow
def test_a_sample_has_its_whole_pc_and_access(guest):
    """These targets' blocks know only their offset in a page."""
    *lines, size, event = {
        "x86": ("add $64, %eax", "and $0x3ffc0, %eax",
                "store: mov %edx, (MEMORY, %rax)", 4, "r851"),
        "arm": ("add x2, x2, #64", "and x2, x2, #0x3ffc0",
                "store: str x3, [x1, x2]", 8, "r43")}[guest.machine.family]
    guest.build_workload(lines)
    guest.run(f"perf record -q -e {event}:u -c 101 -o /run/data "
              "./workload run generated 10000 1", "--qemu-arg=-trace",
              "--qemu-arg=pmu_cpu_sample,file=trace")
    pc = symbols_of(guest.directory / "workload")["store"]
    samples = re.findall(
        rf"pc {pc:#x} address (\S+) physical \S+ size {size} server [123]",
        guest.read("trace"))
    # The first pass over the 4,096 lines finds those that Linux has cleared.
    assert len(samples) >= (10000 - 4096) // 101
    assert {int(address, 16) % 64 for address in samples} == {0}
