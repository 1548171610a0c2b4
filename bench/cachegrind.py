#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""A program's misses from vpmu and from cachegrind: the time from end to end.

docs/reference/performance.md has the method and the figures.
"""

import argparse
import shlex
import tempfile
from pathlib import Path

import workloads
from guests import STAT, TOP, built
from start import measure, medians

OURS = [str(TOP / "vpmu"), "run", "nehalem", "--", *STAT.split(), "-e",
        "instructions,cache-misses,branch-misses"]
THEIRS = ["valgrind", "--tool=cachegrind", "--cache-sim=yes",
          "--branch-sim=yes", "--cachegrind-out-file=/dev/null"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--size", type=int, default=60,
                        help="how long each workload is")
    args = parser.parse_args()
    if min(args.rounds, args.size) < 1:
        parser.error("--rounds and --size must be at least 1")
    built("packages", "valgrind")

    print("| Workload | vpmu | cachegrind | Ratio |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as directory:
        workloads.write("nehalem", Path(directory), args.size)
        measure([*OURS, "true"], directory)  # builds, and saves the boot
        for name, command in workloads.commands(args.size).items():
            # Cachegrind sees no kernel, and the host may have no busybox.
            if command.startswith("busybox"):
                continue
            ours, theirs = medians(
                [tool + shlex.split(command) for tool in (OURS, THEIRS)],
                args.rounds, directory)
            print(f"| {name} | {ours:.1f} s | {theirs:.1f} s "
                  f"| **{ours / theirs:.2f}** |")


if __name__ == "__main__":
    main()
