# SPDX-License-Identifier: GPL-2.0-or-later
"""The SPARC machines."""

from . import Machine, round_of

# A raw code is the selector << 16, with 1 for the upper counter or 2 the lower.
ULTRA3 = {"loads": 0x090002, "stores": 0x0a0002, "not-taken": 0x1e0001,
          "conditional-taken": 0x160002, "nops": 0x140002}


def ultra(driver, cpu=None):
    return Machine(
        "ultrasparc3", "sparc64",
        rf"(?s)Testing NMI watchdog \.\.\. .*OK.*PMU type is '{driver}'", 2,
        ULTRA3, cpu=cpu and f"Sun-UltraSparc-{cpu}", family="sparc",
        target="sparc64", cpus=1, small_memory="256M",
        lacks=("branches", "branch-misses", "migration", "halt"))


MACHINES = [ultra("ultra3")]

# One for each other name that Linux has for the PMU.
VARIANTS = [ultra(r"ultra3\+", "III-Cu"), ultra("ultra3i", "IIIi"),
            ultra(r"ultra4\+", "IV-plus")]


def each(instructions, conditional=1, not_taken=0, nops=0, **others):
    return round_of(instructions, conditional, not_taken, **others) | {
        "conditional-taken": conditional - not_taken, "nops": nops}


LOOPS = {
    "plain": (100000, each(5)),
    "faults": (200, each(5, stores=1)),
    "branches": (30000, each(16, conditional=2, not_taken=1, jumps=1, calls=2,
                             loads=2, stores=1)),
    "syscall": (1000, each(9)),
    "atomic": (2000, each(5, loads=2, stores=2)),
    "special1": (30000, each(9, conditional=4, not_taken=2, jumps=2, loads=1)),
    "special2": (1000, each(28)),
    "special3": (2000, each(6, loads=1)),
    "special4": (2000, each(5, nops=2)),
}
