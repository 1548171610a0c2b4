# SPDX-License-Identifier: GPL-2.0-or-later
"""With a quirk off a model does as the manual says, and checks the driver."""

from dataclasses import replace

import pytest

from harness import LIMIT, launch
from machines import named
from models import MODELS, Bench

MMCR0, MMCR1, MMCR2, MMCRA, PMC1, SDAR = 795, 798, 785, 786, 787, 797
on_and_off = pytest.mark.parametrize("quirk", ["on", "off"])


def bench_with(model, name, quirk, directory):
    return Bench(model.words("vpmu-check=on", f"vpmu-quirk-{name}={quirk}"),
                 directory)


def read(bench, *register):
    return int(bench.qtest("pmu-read", 0, *register), 16)


@on_and_off
def test_stale_rewrite(quirk, tmp_path):
    with bench_with(MODELS["p4"], "stale-rewrite", quirk, tmp_path) as bench:
        bench.write(*(("msr", 0x300, 2**40 - period)
                      for period in (100, 100, 70, 100)))
        period = 2**40 - read(bench, "msr", 0x300)
        assert period == {"on": 70, "off": 100}[quirk]
        assert "stale-rewrite" in bench.output()


@on_and_off
@pytest.mark.slow
def test_fcnp0_freezes_host(quirk, tmp_path):
    """Only powernv has a host, and the quick build lacks that board."""
    model = replace(MODELS["power9"], board="powernv9", memory="2G")
    with bench_with(model, "fcnp0-freezes-host", quirk, tmp_path) as bench:
        bench.write(("spr", MMCR1, 0x2000000), ("spr", MMCR2, 1 << 62),
                    ("spr", MMCR0, 0))
        bench.qtest("pmu-inject", 0, "instructions", "user", 1)
        bench.qtest("pmu-inject", 0, "instructions", "host-user", 2)
        assert read(bench, "spr", PMC1) == {"on": 0, "off": 2}[quirk]
        assert ("host-user" in bench.output()) == (quirk == "off")


@on_and_off
def test_lazy_recording(quirk, tmp_path):
    """The counter starts far from its overflow, and seems not to sample."""
    with bench_with(MODELS["power9"], "lazy-recording", quirk,
                    tmp_path) as bench:
        bench.write(("spr", MMCR1, 0x2000000), ("spr", MMCRA, 3 << 42),
                    ("spr", PMC1, 1), ("spr", MMCR0, 0x4008010),
                    ("access", 1, 0x1234))
        bench.inject(2**31 - 1)
        assert read(bench, "spr", SDAR) == {"on": 0, "off": 0x1234}[quirk]


@pytest.mark.on(named("epyc"))
@on_and_off
@pytest.mark.slow
def test_quiet_handler(guest, quirk):
    """AMD's driver leaves a counter running in its handler."""
    result = launch(
        "run", "epyc", "--timeout", LIMIT - 10, "--check", "--set",
        f"vpmu-quirk-quiet-handler={quirk}", "--", "sh", "-c",
        "echo 1000 >/proc/sys/kernel/perf_event_max_sample_rate\n"
        "perf record -q -e instructions:k -c 300 -o /run/data true")
    assert result.returncode == 0, result.stderr
    assert ("short-period" in result.stderr) == (quirk == "off")


@pytest.mark.on(named("power9"))
@on_and_off
@pytest.mark.slow
def test_first_interrupt(guest, quirk):
    """A decrementer that expires with interrupts off competes with an alert."""
    result = launch(
        "run", "power9", "--timeout", LIMIT - 10, "--check", "--set",
        f"vpmu-quirk-first-interrupt={quirk}", "--", "perf", "record", "-q",
        "-e", "instructions", "-c", "2003", "-o", "/run/data", "perf", "bench",
        "sched", "pipe", "-l", "3000")
    assert result.returncode == 0, result.stderr
    assert ("overtaken" in result.stderr) == (quirk == "off")
