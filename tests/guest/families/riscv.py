# SPDX-License-Identifier: GPL-2.0-or-later
"""The RISC-V machine."""

from . import Machine, round_of

RAW = {"conditional": 0x102, "taken": 0x103, "calls": 0x104, "returns": 0x105,
       "loads": 0x106, "stores": 0x107, "indirect": 0x108, "atomics": 0x10b}

# Sixteen are programmable, and minstret is one more.
MACHINES = [Machine("riscv64", "riscv64",
                    r"riscv-pmu-sbi: 16 firmware and 18 hardware counters", 17,
                    RAW, family="riscv", target="riscv64")]

VARIANTS = []


def each(instructions, indirect=0, atomics=0, **counts):
    """`indirect` branches, besides the returns, have a computed target."""
    events = round_of(instructions, **counts)
    return events | {"indirect": events["returns"] + indirect,
                     "atomics": atomics}


# ECALL does not retire.
LOOPS = {
    "plain": (100000, each(5)),
    "faults": (200, each(5, stores=1)),
    "branches": (30000, each(21, conditional=3, not_taken=1, jumps=3, calls=3,
                             indirect=2, loads=2, stores=1)),
    "syscall": (1000, each(3)),
    "atomic": (2000, each(6, loads=2, stores=3, atomics=3)),
    "helpers": (2000, each(5, stores=1)),
    "special1": (300, each(4)),
    "special2": (1000, each(5)),
}
