# SPDX-License-Identifier: GPL-2.0-or-later
"""What the tests know about each machine, from the manuals and from Linux.

Each module here has MACHINES, which get every test; VARIANTS, which differ
from one of those in little and get the tests of the driver; and LOOPS, read
off programs/FAMILY/loops.S: how many rounds to run, and what each does.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Machine:
    name: str
    arch: str
    # A pattern for the kernel's log.
    driver: str
    # How many events that count instructions fit at once.
    counters: int
    # Raw codes, for the events that perf has no generic name for.
    raw: dict = field(default_factory=dict, hash=False)
    cpu: str = None
    family: str = "x86"
    target: str = "x86_64"
    # More options for the launcher, and a name for them.
    extra: tuple = ()
    label: str = None
    cpus: int = 2
    # Which of perf's generic events Linux does not offer, and why else a test
    # cannot run: "branches", "branch-misses", "cache-misses", "dTLB-misses",
    # "migration", "halt".
    lacks: tuple = ()
    # Whether a sample names the instruction that overflowed, not the next.
    samples_cause: bool = False
    # The fewest instructions after which Linux's driver lets it overflow.
    shortest_period: int = 1
    # Enough for perf in a guest that has no shared directories.
    small_memory: str = "384M"

    @property
    def compiles_perf(self):
        return self.family in ("ppc", "sparc")

    @property
    def exit_branches(self):
        """x86 counts the system call that ends a program as a branch."""
        return int(self.family == "x86")

    @property
    def options(self):
        return [self.name, *(["--cpu", self.cpu] if self.cpu else []),
                *self.extra]

    def offers(self, events):
        """This dictionary, less the events that the machine lacks."""
        return {name: value for name, value in events.items()
                if name.split(":")[0] not in self.lacks}

    def __str__(self):
        return self.label or self.cpu or self.name


def round_of(instructions, conditional=1, not_taken=0, jumps=0, calls=0,
             loads=0, stores=0):
    """The events of one round of a loop.  Each call returns."""
    branches = conditional + jumps + 2 * calls
    return {"instructions": instructions, "branches": branches,
            "conditional": conditional, "not-taken": not_taken,
            "taken": branches - not_taken, "calls": calls, "returns": calls,
            "loads": loads, "stores": stores, "accesses": loads + stores,
            "branchless": instructions - branches}
