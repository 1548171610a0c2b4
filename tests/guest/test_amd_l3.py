# SPDX-License-Identifier: GPL-2.0-or-later
"""AMD's L3 counters, with no guest.  In test_x86.py Linux uses them."""

import pytest

from models import MODELS, Bench

CONTROL, COUNTER, ENABLE, MISSES = 0xc0010230, 0xc0010231, 1 << 22, 0x0104
ALL_17H, ALL_19H = 0xff0f << 48, 0x0300c << 44


def read(bench, index, space="msr", cpu=0):
    reply = bench.qtest("pmu-read", cpu, space, index)
    return None if reply == "fault" else int(reply, 16)


def test_registers(tmp_path):
    with Bench(MODELS["zen"].words("vpmu-check=on"), tmp_path) as bench:
        assert read(bench, 0x80000001, "cpuid-ecx") & 0x10400000 == 0x10400000
        assert [read(bench, CONTROL + n) for n in range(12)] == [0] * 12
        assert read(bench, CONTROL + 12) is None
        bench.write(("msr", COUNTER + 10, 2**64 - 1),
                    ("msr", CONTROL, 2**64 - 1))
        assert read(bench, CONTROL) == 0xfffffc000040ffff
        assert "reserved-bits" in bench.output()
        assert read(bench, 15, "pmc") == 2**48 - 1
        assert read(bench, 16, "pmc") is None

        bench.write(("msr", CONTROL + 10, ALL_17H | ENABLE | MISSES))
        assert "l3:" in bench.monitor("info pmu")
        assert bench.pmu()["counters"][6]["unit"] == "l3"
        bench.inject(3, "llc-store-misses")
        assert read(bench, COUNTER + 10) == 2
        assert not bench.pmu()["interrupt-pending"]


@pytest.mark.parametrize("model, selection, counted", [
    ("zen", ALL_17H, 0b1111), ("zen", 0x060f << 48, 0b0110),
    ("zen", 0xff01 << 48, 0), ("perfmon-v2", ALL_19H, 0b1111),
    ("perfmon-v2", 2 << 56 | 1 << 46 | 1 << 42, 0b1000)])
def test_whose_requests_count(model, selection, counted, tmp_path):
    """Of two dies, each with two cores of two threads."""
    words = MODELS[model].words() + ["-smp", "8,dies=2,cores=2,threads=2"]
    with Bench(words, tmp_path) as bench:
        bench.write(("msr", CONTROL, selection | ENABLE | MISSES))
        for cpu in range(8):
            bench.inject(1 << cpu, "llc-load-misses", cpu)
        assert [read(bench, COUNTER, cpu=cpu) for cpu in (3, 4)] == [counted, 0]


def test_it_needs_the_topology_extensions(tmp_path):
    with Bench(MODELS["zen"].words("topoext=off"), tmp_path) as bench:
        assert read(bench, CONTROL) is None
        assert read(bench, 0x80000001, "cpuid-ecx") & 0x10400000 == 0
