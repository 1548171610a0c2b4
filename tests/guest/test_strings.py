# SPDX-License-Identifier: GPL-2.0-or-later
"""Instructions that move much memory: their cycles, and their misses."""

from dataclasses import replace

import pytest

from machines import named

CYCLES, INSTRUCTIONS = "0:0:u", "0:1:u"
MOPS = replace(*named("cortex-a57"), cpu="max,pauth=off")

# Each round is ROUND[family][0] instructions with the loop's own two.
ROUND = {
    "x86": (9, ["mov N, %rdx", "mov MEMORY, %r8", "lea 0x100000(MEMORY), DI",
                "mov ${size}, %ecx", "rep movsb", "mov %r8, MEMORY",
                "mov %rdx, N"]),
    "arm": (8, [".arch armv8.8-a", "mov x3, x1", "add x2, x1, #0x100000",
                "mov x4, #{size}", "cpyfp [x2]!, [x3]!, x4!",
                "cpyfm [x2]!, [x3]!, x4!", "cpyfe [x2]!, [x3]!, x4!"]),
}


def build(guest, size):
    instructions, lines = ROUND[guest.machine.family]
    guest.build_workload([line.format(size=size) for line in lines])
    return instructions


@pytest.mark.on([*named("skylake"), MOPS])
@pytest.mark.parametrize("size", [
    262144, pytest.param(31, marks=pytest.mark.slow)])
def test_eight_cycles_for_64_bytes(guest, size):
    instructions = build(guest, size)
    output = guest.run(f"./workload count generated 10 {CYCLES},{INSTRUCTIONS}")
    assert list(map(int, output.split())) == [
        10 * (instructions + size // 64 * 8), 10 * instructions]


@pytest.mark.on([*named("skylake"), MOPS])
@pytest.mark.slow(but=["skylake"])
def test_no_sample_is_lost_within_one(guest):
    instructions = build(guest, 262144)
    output = guest.run("perf record -q -e cycles:u -c 10007 -o /run/data "
                       "./workload run generated 100 1\n"
                       "perf script -i /run/data -F ip,sym")
    assert output.count("loop_generated") == pytest.approx(
        100 * (instructions + 32768) / 10007, abs=1)


@pytest.mark.on(named("skylake", "nehalem", "cortex-a57", "power9"))
@pytest.mark.slow
def test_a_longer_copy_takes_longer_and_is_found(guest):
    """The C library changes its method on the way."""
    guest.build_workload()
    small, large, *report = guest.run(
        f"./workload count copy 1 {CYCLES}; ./workload count copy 32 {CYCLES}\n"
        "perf record -q -o /run/data ./workload run copy 8000 1\n"
        "perf report -i /run/data --stdio -q --sort sym --dsos workload"
    ).splitlines()
    assert int(large) >= 16 * int(small) > 0
    assert " mem" in report[0].replace("__", "")
    assert float(report[0].split("%")[0]) > 10


@pytest.mark.on(named("skylake", "cortex-a57", "power9"))
@pytest.mark.without_perf
@pytest.mark.slow(but=["power9"])
def test_a_helpers_accesses_miss(guest):
    """Each round writes so many new lines."""
    code, lines, text = {
        "x86": (0xe224, 8, ["fxsave (MEMORY)", "add $512, MEMORY"]),
        "arm": (0x43, 1, ["dc zva, x1", "add x1, x1, #64"]),
        "ppc": (0x300f0, 1, ["dcbz 0, 4", "addi 4, 4, 128"]),
    }[guest.machine.family]
    guest.build_workload(text)
    misses = guest.count("generated", 20000, {"stores": code}, "--set",
                         "vpmu-l1d-size=2K")["stores"]
    assert misses == pytest.approx(20000 * lines, rel=0.05)
