# SPDX-License-Identifier: GPL-2.0-or-later
"""perf's top-down analysis, of loops that each have one bottleneck."""

import re

import pytest

from machines import offered

KINDS = "retiring", "bad_speculation", "frontend_bound", "backend_bound"

LOOPS = {
    # A line of code takes 12 cycles to come from the L2, and holds 6 of these.
    # Each load's address is the one before, and a line of 128 KiB.
    "x86": ([".rept 12800", "movabs $0x123456789abc, %rax", ".endr"],
            ["xor %eax, %eax", "mov $2048, %ecx", "1:",
             "mov (MEMORY, %rax), %rdx", "lea 64(%rax, %rdx), %eax",
             "and $0x1ffc0, %eax", "loop 1b"]),
    # Here only 4 instructions of each line run.
    "arm": ([".balign 64", ".rept 2000", "nop", "nop", "nop", "b . + 52",
             ".skip 48", ".endr"],
            ["mov x9, #0", "1:", "ldr x10, [x1, x9]", "add x9, x9, #64",
             "ands x9, x9, #0x1ffc0", "b.ne 1b"]),
}


def shares(text):
    share = r"([-\d.]+) +(% +(tma_)?|percent of slots +)"
    return {kind: float(re.search(rf"{share}{kind}\b", text)[1])
            for kind in KINDS}


@pytest.mark.on(offered("skylake", "icelake", "sapphire-rapids", "zen4",
                        "Haswell", "neoverse-n2"))
@pytest.mark.parametrize("distro", [
    "trixie", pytest.param("trixie-backports", marks=pytest.mark.slow)])
@pytest.mark.slow(but=["icelake"])
def test_each_loop_shows_its_bottleneck(guest, distro):
    """
    A coin that is tossed in each round of 11 instructions or so costs half of
    15 cycles.  So the most that is bad speculation there is about 40%.
    """
    group = "PipelineL1" if guest.machine.name == "zen4" else "TopdownL1"
    huge, chase = LOOPS[guest.machine.family]
    guest.build_workload(huge)
    (guest.directory / "workload").rename(guest.directory / "huge")
    guest.build_workload(chase)
    commands = {
        "retiring": ("./workload run plain 40000000 1", 90),
        "bad_speculation": ("./workload run coin 8000000 1", 30),
        "frontend_bound": ("./huge run generated 4000 1", 55),
        "backend_bound": ("./workload run generated 8000 1", 65)}
    guest.run("".join(f"perf stat -M {group} -o {kind} {command}\n"
                      for kind, (command, _) in commands.items()),
              "--distro", distro, "--check=fail")
    for kind, (_, least) in commands.items():
        found = shares(guest.read(kind))
        assert sum(found.values()) == pytest.approx(100, abs=1.5), found
        assert found[kind] > least and min(found.values()) > -3, found
        assert all(share < 10 for other, share in found.items()
                   if other not in (kind, "retiring")), found


@pytest.mark.on(offered("skylake"))
@pytest.mark.slow
def test_the_topdown_option(guest):
    guest.build_workload()
    names, values = guest.run("perf stat --topdown ./workload run coin 8000000 "
                              "1 2>&1 | grep -A1 tma_").splitlines()
    found = dict(zip(re.findall(r"tma_(\w+)", names),
                     map(float, values.split())))
    assert found["bad_speculation"] > 30 and found["backend_bound"] < 10


@pytest.mark.on(offered("icelake"))
@pytest.mark.slow
def test_cycles_have_penalties_only_meanwhile_and_if_no_mode_is_chosen(guest):
    """A cycle has five slots.  Branch misses cause nearly all the stalls."""
    stat = "perf stat -x, -e {}cycles:u,instructions:u,branch-misses:u -o {} "
    command = "./workload run coin 1000000 1\n"
    script = (stat.format("slots:u,", "with") + command +
              stat.format("", "without") + command)
    guest.build_workload()
    chosen = ["--set", "vpmu-cycles=instructions"]
    for options, penalty in ([], 15), (chosen, 0):
        guest.run(script, *options)
        with_slots, without = guest.stat("with"), guest.stat("without")
        assert with_slots["slots:u"] == 5 * with_slots["cycles:u"]
        assert with_slots["cycles:u"] == pytest.approx(
            with_slots["instructions:u"] +
            penalty * with_slots["branch-misses:u"], rel=0.03)
        assert without["cycles:u"] == pytest.approx(without["instructions:u"],
                                                    rel=0.001)


@pytest.mark.on(offered("neoverse-n2"))
@pytest.mark.slow
@pytest.mark.parametrize("options, penalty", [
    ([], 15), (["--cpu", "neoverse-n2"], 0)], ids=["machine", "cpu"])
def test_cycles_that_take_turns_with_top_down_keep_their_mode(guest, options,
                                                              penalty):
    """Plain "perf stat" has both, and too few counters for them."""
    guest.build_workload()
    guest.run("perf stat -x, -o stat ./workload run coin 8000000 1", *options)
    stat = guest.stat("stat")
    assert stat["cycles"] == pytest.approx(
        stat["instructions"] + penalty * stat["branch-misses"], rel=0.1)
