#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""How long a run takes: with a saved boot, relative to booting.

docs/reference/performance.md has the method and the figures.
"""

import argparse
import random
import statistics
import subprocess
import tempfile
import time

from guests import TOP

COMMANDS = ["true", "perf stat ls",
            "dd if=/dev/zero of=/dev/null bs=512M count=1"]


def measure(words: list[str], directory: str) -> float:
    start = time.perf_counter()
    subprocess.run(words, cwd=directory, check=True, capture_output=True,
                   stdin=subprocess.DEVNULL)
    return time.perf_counter() - start


def medians(commands: list[list[str]], rounds: int,
            directory: str) -> list[float]:
    """Each round runs the commands in a new order."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(rounds):
        for words, seconds in random.sample(list(zip(commands, times)),
                                            len(commands)):
            seconds.append(measure(words, directory))
    return [statistics.median(each) for each in times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("machine", nargs="?", default="nehalem")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--against", metavar="VPMU",
                        help="compare with this launcher, and not with --cold")
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    ours = [str(TOP / "vpmu"), "run", args.machine]
    theirs = [args.against, *ours[1:]] if args.against else [*ours, "--cold"]
    for words in ours, theirs:  # builds, and saves the boot
        subprocess.run([*words, "--", "true"], check=True)

    print(f"| Command | Resumed | {args.against or 'Booted'} | Ratio |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as directory:
        for command in COMMANDS:
            resumed, other = medians(
                [[*words, "--", *command.split()] for words in (ours, theirs)],
                args.rounds, directory)
            print(f"| `{command}` | {resumed:.2f} s | {other:.2f} s "
                  f"| **{resumed / other:.2f}** |")


if __name__ == "__main__":
    main()
