# SPDX-License-Identifier: GPL-2.0-or-later
"""The machines of all families."""

import os

from families import arm, ppc, riscv, sparc, x86

FAMILIES = {"x86": x86, "ppc": ppc, "sparc": sparc, "arm": arm, "riscv": riscv}
MACHINES = [m for family in FAMILIES.values() for m in family.MACHINES]
VARIANTS = [m for family in FAMILIES.values() for m in family.VARIANTS]
if os.environ.get("VPMU_TEST_VARIANTS"):
    MACHINES, VARIANTS = MACHINES + VARIANTS, []
LOOPS = {name: family.LOOPS for name, family in FAMILIES.items()}


def named(*names):
    return [machine for machine in MACHINES if machine.name in names]


def offered(*names):
    """The launcher's machines of these names, whether variants or not."""
    return [machine for machine in MACHINES + VARIANTS
            if str(machine) in names]


def having(feature):
    return [machine for machine in MACHINES if feature not in machine.lacks]
