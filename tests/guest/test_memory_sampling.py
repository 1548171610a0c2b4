# SPDX-License-Identifier: GPL-2.0-or-later
"""perf mem and perf c2c, on programs whose accesses are known."""

import re
from collections import Counter

import pytest

from machines import offered

# From programs/reader.c and neighbours.c.
BASE, LINE = 1 << 32, 64

MACHINES = ("nehalem", "skylake", "icelake", "sapphire-rapids", "epyc", "zen4",
            "neoverse-n1", "neoverse-n2")
LOADS, PERIOD = 2_000_000, 1009

# By a working set in KiB, perf's names for the level that holds it.
LEVELS = {16: "L1", 128: "L2", 4096: "L3|Any cache", 32768: "RAM"}

each_kernel = pytest.mark.parametrize("distro", [
    "trixie", pytest.param("trixie-backports", marks=pytest.mark.slow)])


def has_ibs(machine):
    return machine.name in ("epyc", "zen4")


@pytest.mark.on(offered(*MACHINES))
@each_kernel
@pytest.mark.slow
def test_perf_mem_has_each_address_and_level(guest, distro):
    """A Nehalem cannot sample stores, and IBS has no threshold."""
    options = "" if has_ibs(guest.machine) else "-t load"
    latency = "" if has_ibs(guest.machine) else "--ldlat 3"
    # SPE's interval is a multiple of 256, and perf makes samples of its trace.
    period, trace = ((1024, "--itrace=M") if guest.machine.family == "arm"
                     else (PERIOD, ""))
    guest.build("reader.c")
    guest.run("".join(
        f"perf mem {options} record {latency} -q -c {period} -o /run/data "
        f"./reader {kib} {LOADS}\nperf script {trace} -i /run/data -F "
        f"addr,data_src,ip,sym | grep 'OP LOAD.*read_lines' >{kib}\n"
        for kib in LEVELS), "--distro", distro, "--check=fail")

    for kib, level in LEVELS.items():
        lines = guest.read(str(kib)).splitlines()
        assert len(lines) == pytest.approx(LOADS / period, rel=0.1)
        # The function's return reads the stack.
        addresses = [int(line.split()[0], 16) for line in lines]
        assert sum(address not in range(BASE + 8, BASE + (kib << 10), LINE)
                   for address in addresses) <= 1
        # Only the first pass over a set that fits must go to memory.
        served = Counter(bool(re.search(f"LVL [^|]*({level})[^|]* hit", line))
                         for line in lines)
        assert served[True] > 0.9 * len(lines), (kib, lines[-1])


@pytest.mark.on(offered("skylake", "sapphire-rapids"))
@pytest.mark.slow
def test_the_default_threshold_leaves_out_the_hits(guest):
    guest.build("reader.c")
    near, far = (guest.run(
        f"perf mem -t load record --all-user -q -c {PERIOD} -o /run/data "
        f"./reader {kib} {LOADS}\n"
        "perf script -i /run/data -F weight,ip,sym").count("read_lines")
        for kib in (128, 32768))
    assert near <= 128 * 1024 // LINE // PERIOD + 1
    assert far == pytest.approx(LOADS / PERIOD, abs=2)


@pytest.mark.on(offered(*MACHINES[1:]))
@each_kernel
@pytest.mark.slow
def test_perf_c2c_finds_false_sharing(guest, distro):
    """Its lines with the most hits in another's modified copy come first."""
    guest.build("neighbours.c", "-pthread")
    guest.run("".join(
        f"perf c2c record -- -q -o /run/data ./neighbours {distance}\n"
        f"perf c2c report -i /run/data --stdio --full-symbols >{distance}\n"
        for distance in (8, 128)), "--smp", 2, "--distro", distro)

    shared = guest.read("8").split("Distribution Pareto")[1]
    first = shared.split("-" * 20 + "\n  ")[1:3]
    assert f"{BASE:#x}" in first[0], shared
    assert set(re.findall(r"% +(0x\w+) .* add ", first[1])) == {"0x0", "0x8"}
    assert not re.search(r"0x1000000[08]0\b", guest.read("128"))


@pytest.mark.on(offered("nehalem", "skylake", "icelake"))
@pytest.mark.slow
def test_hits_in_a_modified_line_are_counted(guest):
    """Each thread sees the other's counter move at least 2,000 times."""
    event = "r8cb:u" if guest.machine.name == "nehalem" else "r4d2:u"
    guest.build("neighbours.c", "-pthread")
    guest.run("".join(f"perf stat -x, -o {distance} -e {event} ./neighbours "
                      f"{distance}\n" for distance in (8, 128)), "--smp", 2)
    assert guest.stat("8")[event] >= 2000
    assert guest.stat("128")[event] < 500
