# SPDX-License-Identifier: GPL-2.0-or-later
"""The branch trace store, stepping by branch, and profiles made of branches."""

import re
import subprocess

import pytest

from harness import LIMIT, built, compile_for, symbols_of
from machines import MACHINES, offered
from test_x86 import CHAIN

ROUNDS = 3000


@pytest.mark.on(offered("nehalem", "skylake", "icelake", "sapphire-rapids"))
@pytest.mark.parametrize("distro", [
    "trixie", pytest.param("trixie-backports", marks=pytest.mark.slow)])
@pytest.mark.slow(but=["skylake"])
def test_bts_has_every_branch_in_order(guest, distro):
    """
    They fill Linux's own buffer six times.  The last round falls through.
    Linux allows a Nehalem no period of 1, which is how samples ask for BTS.
    """
    guest.build("x86/chain.S", "-nostdlib", f"-DROUNDS={ROUNDS}")
    events = ["intel_bts//u"]
    if guest.machine.name != "nehalem":
        events.append("branches:u -c 1 -d")
    guest.run("".join(
        f"perf record -q -m 1024,1024 --per-thread -e {event} -o /run/data "
        f"./chain\nperf script -i /run/data --itrace=b -F ip,addr >{i}\n"
        for i, event in enumerate(events)), "--distro", distro, "--check=fail")

    at = symbols_of(guest.directory / "chain")
    expected = [(at[source], at[target]) for source, target in CHAIN] * ROUNDS
    for i, event in enumerate(events):
        # The branches from the kernel have longer addresses.
        pairs = re.findall(r"(?m)^ +(4\w{5}) => +(\w+)$", guest.read(str(i)))
        # perf's decoder of a trace leaves out its last record.
        end = -2 if event.startswith("intel_bts") else -1
        assert [(int(source, 16), int(target, 16))
                for source, target in pairs] == expected[:end]


@pytest.mark.on(offered("skylake"))
@pytest.mark.slow
def test_gdb_goes_back_through_a_trace(guest):
    guest.build("x86/chain.S", "-nostdlib", "-DROUNDS=3")
    commands = ["starti", "record btrace bts", "break *again + 2", "continue",
                "info record", "record instruction-history -",
                "reverse-stepi 4", "x/i $pc"]
    output = guest.run("gdb -batch ./chain " +
                       " ".join(f"-ex '{command}'" for command in commands))
    assert f"Recorded {1 + 3 * 10} instructions" in output
    assert re.findall(r"(?m)^\d+\s+0x\w+ <(\w+)\+0>", output) == (
        "top call1 outer inner leave2 back2 back1 over never again".split())
    assert re.search(r"=> 0x\w+ <back1>", output)


@pytest.mark.on([machine for machine in MACHINES if machine.family == "x86"])
@pytest.mark.slow(but=["pentium3", "epyc"])
def test_stepping_by_branch_stops_at_the_taken_ones(guest):
    guest.build("x86/stepper.c")
    assert guest.run("./stepper; perf stat -o /dev/null ./stepper") == (
        "199\n199\n")


@pytest.mark.on(offered("nehalem", "skylake", "sapphire-rapids"))
@pytest.mark.slow
def test_autofdo_and_bolt_take_a_profile(guest):
    built("packages", "llvm-19", "bolt-19")
    event = ("br_inst_exec.taken:u" if guest.machine.name == "nehalem"
             else "br_inst_retired.near_taken:upp")
    compile_for("x86_64", guest.directory / "reader", "-g", "-no-pie",
                "-Wl,--emit-relocs", "reader.c")
    guest.run(f"perf record -q -b -e {event} -c 1009 -o perf.data "
              "./reader 16 16000000\n"
              "perf script --show-mmap-events -F ip,brstack >script\n"
              "/usr/lib/llvm-19/bin/perf2bolt -p perf.data -o bolt ./reader")
    subprocess.run(["llvm-profgen-19", "--binary=reader", "--perfscript=script",
                    "--format=text", "--output=profile"], cwd=guest.directory,
                   check=True, timeout=LIMIT)
    assert guest.read("profile").startswith("read_lines")
    hottest = max((line.split() for line in guest.read("bolt").splitlines()),
                  key=lambda words: int(words[-1]))
    assert hottest[1].startswith("read_lines") and hottest[4] == hottest[1]
