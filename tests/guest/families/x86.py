# SPDX-License-Identifier: GPL-2.0-or-later
"""The x86 machines."""

from functools import partial

from . import Machine, round_of

X86 = partial(Machine, shortest_period=2)

P6 = {"taken": 0xc9, "accesses": 0x43}
NEHALEM = {"conditional": 0x1c4, "calls": 0x2c4, "returns": 0x888,
           "near-taken": 0x4088, "intel-loads": 0x10b, "stores": 0x20b,
           "direct-jumps": 0x288, "direct-calls": 0x1088,
           "indirect-calls": 0x2088}
SANDYBRIDGE = {"conditional": 0x1c4, "calls": 0x2c4, "returns": 0x8c4,
               "near-taken": 0x20c4, "not-taken": 0x10c4, "far": 0x40c4,
               "intel-loads": 0x81d0, "stores": 0x82d0, "any-access": 0x83d0,
               "locked": 0x21d0, "prefetches": 0xf32, "branchless": 0x18000c4}
ICELAKE = SANDYBRIDGE | {"conditional": 0x11c4}
K7 = {"taken": 0xc4, "returns": 0xc8, "accesses": 0x40, "far": 0xc6}
ZEN = K7 | {"conditional": 0xd1, "loads": 0x129, "stores": 0x229,
            "updates": 0x429, "indirect-calls": 0xcc}


def p4(event, mask):
    """Linux numbers the Pentium 4's events itself, in the ESCR's field."""
    return (event << 25 | mask << 9) << 32


P4 = {"conditional": p4(28, 2), "calls": p4(28, 4), "returns": p4(28, 8),
      "taken": p4(41, 0xc), "not-taken": p4(41, 3)}

MACHINES = [
    X86("pentium3", "i386", "p6 PMU driver", 2, P6, lacks=("dTLB-misses",)),
    X86("pentium4", "i386", "Netburst P4/Xeon PMU driver", 1, P4),
    X86("athlon", "i386", "AMD PMU driver", 4, K7),
    X86("nehalem", "x86_64", "Nehalem events.*Intel PMU driver", 4, NEHALEM,
        shortest_period=32),
    X86("skylake", "x86_64", "Skylake events.*Intel PMU driver", 4,
        SANDYBRIDGE),
    X86("epyc", "x86_64", r"Fam17h\+ core perfctr, AMD PMU driver", 6, ZEN),
]

# The other CPUs for which Linux has a driver, or a table, of their own.
VARIANTS = [
    X86("icelake", "x86_64", "Icelake events.*Intel PMU driver", 8, ICELAKE),
    X86("sapphire-rapids", "x86_64", "Sapphire Rapids events", 8,
        ICELAKE | {"prefetches": 0xf40}),
    X86("zen4", "x86_64", "16-deep LBR, core perfctr, AMD PMU driver", 6, ZEN),
    X86("nehalem", "x86_64", "Core2 events", 2, cpu="core2duo"),
    X86("nehalem", "x86_64", "Westmere events", 4, cpu="Westmere"),
    X86("nehalem", "x86_64", "SandyBridge events", 4, cpu="SandyBridge"),
    X86("nehalem", "x86_64", "Haswell events", 4, cpu="Haswell",
        shortest_period=32),
    X86("nehalem", "x86_64", "Broadwell events", 4, cpu="Broadwell"),
    X86("epyc", "x86_64", "AMD PMU driver", 4, cpu="Opteron_G3"),
    # With XSAVE but no XSAVEOPT, Linux hangs on stock QEMU too.
    X86("epyc", "x86_64", "Fam15h core perfctr", 6, cpu="Opteron_G4,xsave=off"),
    X86("epyc", "x86_64", r"(?s)Fam17h\+ core.*version: +2", 6,
        cpu="EPYC,perfmon-v2=on"),
]


def each(instructions, far=0, jumps=0, indirect_calls=0, updates=0, locked=0,
         prefetches=0, **counts):
    """`updates` of the loads are stores too.  No jump has a computed target."""
    events = round_of(instructions, jumps=jumps + far, **counts)
    return events | {
        "far": far, "near-taken": events["taken"] - far, "direct-jumps": jumps,
        "direct-calls": events["calls"] - indirect_calls,
        "indirect-calls": indirect_calls, "updates": updates, "locked": locked,
        "prefetches": prefetches, "intel-loads": events["loads"] + prefetches,
        "any-access": events["accesses"] + prefetches - updates}


LOOPS = {
    "plain": (100000, each(5)),
    "faults": (200, each(5, stores=1)),
    "branches": (30000, each(13, conditional=2, not_taken=1, jumps=1, calls=2,
                             indirect_calls=1, loads=5, stores=3, updates=1)),
    "rep": (2, each(9, stores=2) | {"branchless": 8 + 70000 // 64 * 8}),
    "syscall": (1000, each(4, far=1)),
    "atomic": (2000, each(6, loads=2, stores=2, updates=2, locked=2)),
    "helpers": (2000, each(6, loads=1, stores=2)),
    "modifying": (300, each(5, loads=1, stores=1, updates=1)),
    "special1": (2000, each(5, prefetches=2)),
}
