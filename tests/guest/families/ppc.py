# SPDX-License-Identifier: GPL-2.0-or-later
"""The PowerPC machines."""

from . import Machine, round_of

POWER8 = {"taken": 0x200fa, "loads": 0x100ee, "stores": 0x200f0}
POWER9 = POWER8 | {"loads": 0x100fc}
MPC7450 = {"taken": 0x319, "not-taken": 0x236, "loads": 0x21a, "stores": 0x114}


def power(name, raw):
    return Machine(name, "ppc64le", f"{name.upper()} performance monitor", 5,
                   raw, family="ppc", target="ppc64", small_memory="512M")


MACHINES = [
    power("power9", POWER9),
    Machine("mpc7450", "powerpc", "MPC7450 family performance monitor", 4,
            MPC7450, family="ppc", target="ppc64", cpus=1,
            small_memory="256M"),
]

VARIANTS = [power("power8", POWER8), power("power10", POWER9)]

each = round_of

LOOPS = {
    "plain": (100000, each(5)),
    "faults": (200, each(5, stores=1)),
    "branches": (30000, each(15, conditional=2, not_taken=1, jumps=1,
                             calls=2, loads=2, stores=1)),
    "syscall": (1000, each(4)),
    "atomic": (2000, each(5, loads=1, stores=2)),
    "helpers": (2000, each(5, loads=1, stores=2)),
}
