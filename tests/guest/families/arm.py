# SPDX-License-Identifier: GPL-2.0-or-later
"""The Arm machines."""

from . import Machine, round_of

RAW = {"loads": 0x06, "stores": 0x07, "taken": 0x0c, "immediate": 0x0d,
       "returns": 0x0e, "accesses": 0x13, "indirect": 0x7a}


def machine(name, **more):
    # Linux counts the cycle counter too.
    return Machine(name, "arm64", r"armv8_pmuv3 PMU driver, 7 \S* ?counters", 6,
                   RAW, family="arm", target="aarch64", **more)


MACHINES = [machine("cortex-a57")]

VARIANTS = [
    machine("cortex-a53"),
    machine("cortex-a72"),
    machine("neoverse-n1"),
    machine("neoverse-n2"),
    # PMUv3p5.  QEMU's default for pointer authentication is slow.
    machine("cortex-a57", cpu="max,pauth=off", label="pmuv3p5"),
]


def each(instructions, indirect=0, **counts):
    """`indirect` branches, besides the returns, have a computed target."""
    events = round_of(instructions, **counts)
    return events | {
        "indirect": events["returns"] + indirect,
        "immediate": events["branches"] - events["returns"] - indirect}


LOOPS = {
    "plain": (100000, each(5)),
    "faults": (200, each(5, stores=1)),
    "branches": (30000, each(17, conditional=3, not_taken=1, jumps=3, calls=2,
                             indirect=2, loads=2, stores=1)),
    "syscall": (1000, each(4)),
    "atomic": (2000, each(7, loads=2, stores=3)),
    "helpers": (2000, each(5, stores=1)),
    "special1": (1000, each(2)),
}
