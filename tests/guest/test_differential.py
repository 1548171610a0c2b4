# SPDX-License-Identifier: GPL-2.0-or-later
"""Random code: the engine, against single steps and against the code's text.

VPMU_TEST_SEEDS says how many programs each machine gets.
"""

import os
import random
from collections import Counter

import pytest

from harness import QUICK, compile_for, symbols_of
from machines import FAMILIES, named
from samples import SWITCH

SEEDS = int(os.environ.get("VPMU_TEST_SEEDS", 1 if QUICK else 4))
PIECES, PERIOD = 400, 509
# The branches repeat after eight rounds.
COUNTED, SAMPLED = 8, 96


def piece(*lines, **counts):
    return lines, counts


LOAD, STORE = {"loads": 1}, {"stores": 1}

# For each family: pieces of straight code; the last two fault, as each moves
# on to a new page.  Then the lines that call the two of `leaf`, those that
# jump to {to}, and those that do so if {bit} is clear in the count of rounds.
CODE = {
    "x86": ([piece("add $3, %eax"), piece("imul %eax, %edx"), piece("nop"),
             piece("mov 8(MEMORY), %eax", **LOAD),
             piece("mov %edx, 16(MEMORY)", **STORE),
             piece("incl (MEMORY)", updates=1, **LOAD, **STORE),
             piece("lock incl (MEMORY)", updates=1, locked=1, **LOAD, **STORE),
             piece("fldt 32(MEMORY)", "fstp %st", **LOAD),
             piece("add $4096, MEMORY", "mov (MEMORY), %eax", **LOAD),
             piece("add $4096, MEMORY", "mov %eax, (MEMORY)", **STORE)],
            piece("call leaf", loads=2, stores=1), ["jmp {to}"],
            ["test $(1 << {bit}), N", "jz {to}"]),
    "arm": ([piece("add x2, x2, #3"), piece("udiv x3, x2, x4"), piece("isb"),
             piece("ldp x2, x3, [x1]", **LOAD),
             piece("str x2, [x1, #16]", **STORE), piece("dc zva, x1", **STORE),
             piece("add x1, x1, #4096", "ldr x2, [x1]", **LOAD),
             piece("add x1, x1, #4096", "str x2, [x1]", **STORE)],
            piece("bl leaf", **LOAD), ["b {to}"], ["tbz x14, #{bit}, {to}"]),
    "riscv": ([piece("c.addi a2, 3"), piece("divu a3, a2, a4"),
               piece("fence.i"), piece("c.ld a2, 8(MEMORY)", **LOAD),
               piece("sb a2, 16(MEMORY)", **STORE),
               piece("cbo.zero (MEMORY)", **STORE),
               piece("amoor.d a2, a3, (MEMORY)", atomics=1, **LOAD, **STORE),
               piece("add MEMORY, MEMORY, PAGE", "lb a2, (MEMORY)", **LOAD),
               piece("add MEMORY, MEMORY, PAGE", "sd a2, (MEMORY)", **STORE)],
              piece("jal leaf", **LOAD), ["j {to}"],
              ["andi a5, N, 1 << {bit}", "beqz a5, {to}"]),
    "ppc": ([piece("addi 5, 5, 3"), piece("fadd 1, 1, 2"), piece("isync"),
             piece("lwz 5, 8(4)", **LOAD), piece("stw 5, 16(4)", **STORE),
             piece("dcbz 0, 4", **STORE),
             piece("addi 4, 4, 4096", "stw 5, 0(4)", **STORE),
             piece("addi 4, 4, 4096", "lwz 5, 0(4)", **LOAD)],
            piece("bl leaf", **LOAD), ["b {to}"],
            ["andi. 6, 3, 1 << {bit}", "beq {to}"]),
    "sparc": ([piece("add %l0, 3, %l0"), piece("mulx %l0, %l1, %l2"),
               piece("ld [MEMORY + 8], %l0", **LOAD),
               piece("st %l0, [MEMORY + 16]", **STORE),
               piece("sub MEMORY, -4096, MEMORY", "ld [MEMORY], %l0", **LOAD),
               piece("sub MEMORY, -4096, MEMORY", "st %l0, [MEMORY]", **STORE)],
              piece("call leaf", "nop", **LOAD), ["ba {to}", "nop"],
              ["btst 1 << {bit}, N", "be {to}", "nop"]),
}


class Program:
    """The pieces of one round, of which some skip forward to another."""

    def __init__(self, family, seed):
        straight, call, jump, branch = CODE[family]
        choose = random.Random(f"{family} {seed}")
        self.ending = 3 if family == "sparc" else 2
        self.pieces = []
        for n in range(PIECES):
            kind, to = choose.random(), min(n + choose.randrange(1, 9), PIECES)
            if kind < 0.02:
                self.add(*choose.choice(straight[-2:]))
            elif kind < 0.08:
                self.add(call[0], call[1] | {"calls": 1})
            elif kind < 0.11:
                self.add(jump, {"jumps": 1}, to)
            elif kind < 0.22:
                self.add(branch, {"conditional": 1}, to, choose.randrange(3))
            else:
                self.add(*choose.choice(straight[:-2]))

    def add(self, lines, counts, to=None, bit=None):
        lines = [line.format(to=f"p{to}_0", bit=bit) for line in lines]
        self.pieces.append((lines, counts, to, bit))

    def text(self):
        return [f"p{n}_{i}: {line}" for n, (lines, *_) in enumerate(self.pieces)
                for i, line in enumerate(lines)] + [f"p{PIECES}_0:"]

    def run(self, rounds):
        """Returns the counts, and each instruction's label if it has one."""
        total, labels = Counter(), []
        for left in range(rounds, 0, -1):
            n = 0
            while n < PIECES:
                lines, counts, to, bit = self.pieces[n]
                labels += [f"p{n}_{i}" for i in range(len(lines))]
                labels += [None] * 2 * counts.get("calls", 0)
                total.update(counts)
                stays = bit is not None and left >> bit & 1
                total["not_taken"] += stays
                n = n + 1 if to is None or stays else to
            labels += [None] * self.ending
            total["conditional"] += 1
        return total, labels


def check_samples(machine, output, names, labels):
    """What ran before the loop is not known, so try each first place."""
    lines = output.split()[1:]
    seen = [(names.get(line), before == SWITCH)
            for before, line in zip([None] + lines, lines) if line != SWITCH]
    seen = seen[next(i for i, (label, _) in enumerate(seen) if label):]
    seen = seen[:len(labels) // PERIOD - 8]
    assert len(seen) > 50

    def fits(first):
        return all(label in labels[at:at + (machine.shortest_period if switched
                                            else 1)]
                   for at, (label, switched) in
                   zip(range(first, len(labels), PERIOD), seen))

    assert any(map(fits, range(8 * PERIOD))), seen


@pytest.mark.on(named("pentium3", "skylake", "cortex-a57", "power9", "mpc7450",
                      "ultrasparc3", "riscv64"))
@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.without_perf
@pytest.mark.slow(but=["skylake", "cortex-a57", "power9", "ultrasparc3",
                       "riscv64"])
def test_random_code(guest, seed):
    machine = guest.machine
    program = Program(machine.family, seed)
    guest.build_workload(program.text())
    compile_for(machine.arch, guest.directory / "sampler", "-static",
                "sampler.c")
    events = machine.offers({"instructions": "0:1", "branches": "0:4"}) | {
        name: f"4:{code}" for name, code in machine.raw.items()}

    def script(name):
        return (f"./workload count generated {COUNTED} "
                f"{' '.join(f'{event}:u' for event in events.values())}\n"
                f"./sampler {PERIOD} ./workload run generated {SAMPLED} 1 "
                f">{name}\n")

    lines = guest.run_stepwise(script("stepped"), first=script("chained"))

    counts, labels = program.run(COUNTED)
    expected = FAMILIES[machine.family].each(len(labels), **counts)
    assert [dict(zip(events, map(int, line.split())))
            for line in lines.splitlines()] == [
        {event: expected[event] for event in events}] * 2
    symbols = symbols_of(guest.directory / "workload")
    _, labels = program.run(SAMPLED)
    names = {f"{symbols[label]:x}": label for label in {*labels} - {None}}
    for name in "chained", "stepped":
        check_samples(machine, guest.read(name), names, labels)
