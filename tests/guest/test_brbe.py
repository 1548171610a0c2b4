# SPDX-License-Identifier: GPL-2.0-or-later
"""Arm's branch records, under Linux 7, which has the driver."""

import re

import pytest

from harness import compile_for
from machines import offered
from samples import check_records

pytestmark = [pytest.mark.on(offered("neoverse-n2")), pytest.mark.slow]

OPTIONS = ("--cpu", "max", "--set", "vpmu-brbe=on", "--check=fail",
           "--distro", "trixie-backports")

# A round of programs/arm/chain.S has 12 instructions.
CHAIN = [("call1", "outer"), ("call2", "inner"), ("jump", "leave2"),
         ("leave2", "back2"), ("back2", "back1"), ("back1", "over"),
         ("again", "top")]
VHE = ["--qemu-arg=-M", "--qemu-arg=virtualization=on"]
ROUNDS, PERIOD = 300000, 100003


@pytest.mark.parametrize("board", [[], VHE])
def test_each_filter_gives_the_exact_pairs(guest, board):
    filters = {"any": CHAIN, "any_call": CHAIN[:2], "ind_call": CHAIN[1:2],
               "ind_jmp": CHAIN[2:3], "any_ret": CHAIN[3:5], "cond": CHAIN[6:]}
    guest.build("arm/chain.S", "-nostdlib", f"-DROUNDS={ROUNDS}")
    guest.run("".join(
        f"chrt -f 50 perf record -q -e instructions:u -c {PERIOD} -j {name},u "
        "--switch-events -o /run/data ./chain\n"
        f"perf script -i /run/data --show-switch-events -F brstacksym >{name}\n"
        for name in filters), *OPTIONS, *board, "--package", "util-linux")
    for name, chain in filters.items():
        check_records(guest.read(name), (12 * ROUNDS + 4) // PERIOD, chain, 32)


def test_the_records_freeze_at_the_overflow_and_have_exceptions(guest):
    """With the kernel's branches too, the handler's own would push them out."""
    guest.build_workload()
    lines = guest.run(
        "perf record -q -e instructions:u -c 1009 -j any,u,k,save_type -o "
        "/run/data ./workload run syscall 100000 1\n"
        "perf script -i /run/data -F brstacksym", *OPTIONS).splitlines()
    newest = [line.split()[0] for line in lines
              if re.match(r" *\S*loop_syscall", line)]
    assert len(newest) == pytest.approx(4 * 100000 / 1009, abs=2)
    # Each of a round's four instructions overflows in its turn.
    assert {record.split("/")[-2] for record in newest} == {"COND", "ERET",
                                                            "SYSCALL"}


def test_bolt_takes_a_profile(guest):
    compile_for("arm64", guest.directory / "reader", "-no-pie",
                "-Wl,--emit-relocs", "reader.c")
    guest.run("perf record -q -j any,u -e branches:u -c 1009 -o /run/data "
              "./reader 16 16000000\n"
              "/usr/lib/llvm-19/bin/perf2bolt -p /run/data -o bolt ./reader",
              "--package", "bolt-19", *OPTIONS)
    hottest = max((line.split() for line in guest.read("bolt").splitlines()),
                  key=lambda words: int(words[-1]))
    assert hottest[1].startswith("read_lines") and hottest[4] == hottest[1]
