# SPDX-License-Identifier: GPL-2.0-or-later
"""The programs that the benchmarks run in a guest, and under which tools."""

import random
import shutil
import subprocess
from pathlib import Path

from guests import RECORD, STAT, TOP, built

SOURCES = TOP / "bench/programs"

# The guest's architecture, for each machine.
MACHINES = {row.split()[0]: row.split()[1] for row in subprocess.check_output(
    [TOP / "vpmu", "list"], text=True).splitlines()[1:]}

NAMES = "lua", "sqlite", "tcc", "branches", "gzip", "syscalls"


def commands(size: int) -> dict[str, str]:
    """Each takes some 60 ms of a fast host for each unit of `size`."""
    return {
        "lua": f"./lua interpreter.lua {size}",
        "sqlite": "./sqlite3 :memory:" + " '.read database.sql'" * size,
        "tcc": "./tcc -w -c" + " input.c" * ((size + 1) // 2),
        "branches": f"./branches {4 * size}",
        "gzip": "busybox gzip -9 -c" + " text" * size,
        "syscalls": "busybox dd if=/dev/zero of=/dev/null bs=1 "
                    f"count={15000 * size}",
    }


def wrappers(machine: str) -> dict[str, str]:
    """What a guest runs its workloads under, by the name of the setup."""
    branches = ",branches" * (machine != "ultrasparc3")
    precise = MACHINES[machine] == "x86_64"
    loads = " -t load" * (machine == "nehalem")
    return {
        "counting": f"{STAT} -e cycles,instructions{branches}",
        "record": f"{RECORD} -e cycles",
        "timer record": f"{RECORD} -e cpu-clock",
        "default stat": STAT,
        "cache misses": f"{STAT} -e cache-misses",
    } | ({
        "precise record": RECORD,
        "memory record": f"perf mem{loads} {RECORD.removeprefix('perf ')}",
    } if precise else {}) | ({
        "spe record": RECORD.replace("-F 1000", "-e arm_spe//"),
        "spe at 4096": RECORD.replace("-F 1000", "-e arm_spe// -c 4096"),
    } if machine.startswith("neoverse") else {})


def write(machine: str, directory: Path, size: int) -> None:
    """Fill `directory` for a Guest, which will run a copy from its memory."""
    parts = built("workloads", MACHINES[machine])
    for source in Path(parts["workloads"]), SOURCES:
        shutil.copytree(source, directory, dirs_exist_ok=True)
    subprocess.check_call(
        [parts["cc"], "-static", "-O2", "-o", "branches", "branches.c"],
        cwd=directory)

    rng = random.Random(0)
    words = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 9)))
             for _ in range(2000)]
    (directory / "text").write_text("".join(
        " ".join(rng.choices(words, k=6)) + "\n" for _ in range(10000)))
    (directory / "workloads").write_text(
        # Addresses decide what competes for QEMU's own TLB.
        "echo 0 >/proc/sys/kernel/randomize_va_space\n"
        "[ -d /run/bench ] || busybox cp -r . /run/bench\n"
        "cd /run/bench\n" + "".join(
            f"run_{name}() {{ {command} >/dev/null 2>&1 || echo failed; }}\n"
            for name, command in commands(size).items()))
