#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""What a counting port costs: the time of disk reads, relative to stock QEMU.

docs/reference/dwc-pcie.md has the method.
"""

import argparse
import random
import statistics
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from guests import STAT, Guest, Setup, built, qemu_options

# For each setup and workload, its time over the baseline's in each round.
Ratios = dict[str, dict[str, list[float]]]

# The launcher's own disk is below the port.  This one is beside it.
BESIDE = qemu_options("-blockdev", "null-co,node-name=disk,read-zeroes=on",
                      "-device", "virtio-blk-pci,drive=disk")

# A disk, the size of a read, and how many.
WORKLOADS = {
    "below_1M": ("nvme0n1", "1M", 256),
    "below_4k": ("nvme0n1", "4k", 1000),
    "beside_1M": ("vda", "1M", 256),
    "beside_4k": ("vda", "4k", 1000),
}

SETUPS = [
    Setup("unpatched", stock=True, options=BESIDE),
    Setup("unpatched again", stock=True, options=BESIDE),
    Setup("plain port", options=(*BESIDE, "--set", "vpmu=off")),
    Setup("counting port", options=BESIDE,
          wrapper=f"{STAT} -a -e dwc_rootport/eventid=0x21/"
                  " -e dwc_rootport/eventid=0x70b,type=1,lane=0/"),
]


def write_workloads(directory: Path) -> None:
    (directory / "workloads").write_text("".join(
        f"run_{name}() {{ busybox dd if=/dev/{disk} of=/dev/null iflag=direct "
        f"bs={size} count={count} status=none || echo failed; }}\n"
        for name, (disk, size, count) in WORKLOADS.items()))


def run_round(guests: list[Guest], ratios: Ratios) -> None:
    for workload in WORKLOADS:
        seconds = {guest.setup.name: guest.measure(workload)
                   for guest in random.sample(guests, len(guests))}
        for setup in SETUPS[1:]:
            ratios.setdefault(setup.name, {}).setdefault(workload, []).append(
                seconds[setup.name] / seconds[setup.baseline])


def summary(ratios: list[float]) -> str:
    low, median, high = statistics.quantiles(ratios * 2, method="inclusive")
    return f"**{median:.2f}** ({low:.2f} to {high:.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boots", type=int, default=3,
                        help="how often to start the guests afresh")
    parser.add_argument("--rounds", type=int, default=15,
                        help="measurements of each workload, a boot")
    args = parser.parse_args()
    if args.boots < 1 or args.rounds < 1:
        parser.error("--boots and --rounds must be at least 1")

    stock = built("stock", "x86_64")
    ratios: Ratios = {}
    for boot in range(args.boots):
        with ExitStack() as stack:
            directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            write_workloads(directory)
            guests = []
            for setup in SETUPS:
                guests.append(Guest("dwc-pcie", setup, stock, directory))
                stack.callback(guests[-1].close)
            run_round(guests, {})  # translates the code
            for index in range(args.rounds):
                print(f"disk: boot {boot + 1}, round {index + 1}",
                      file=sys.stderr)
                run_round(guests, ratios)

    print(f"| Setup | {' | '.join(WORKLOADS).replace('_', ', ')} |")
    print("|---" * (len(WORKLOADS) + 1) + "|")
    for name, columns in ratios.items():
        print(f"| {name} | {' | '.join(map(summary, columns.values()))} |")


if __name__ == "__main__":
    main()
