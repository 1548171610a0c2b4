# SPDX-License-Identifier: GPL-2.0-or-later
"""perf's everyday commands: their default events, periods and arguments."""

import pytest

from harness import launch
from machines import MACHINES, VARIANTS, named

OFFERED = MACHINES + [m for m in VARIANTS if not m.cpu]


@pytest.mark.on(OFFERED)
@pytest.mark.slow(but=["epyc"])
def test_plain_record_samples_all_of_a_short_program(guest):
    """No sample stands for over a quarter of it, nor does what is left over."""
    guest.build_spin(4_000_000)
    # At a frequency, Linux keeps the event only on sparc64's upper counter.
    event = "r10001" if guest.machine.family == "sparc" else "instructions"
    output = guest.run(f"perf record -q -e {event} -o /run/data ./spin\n"
                       "perf script -i /run/data -F period")
    periods = list(map(int, output.split()))
    assert max(periods) < 20e6 / 4 and sum(periods) > 20e6 * 3 / 4


@pytest.mark.on(named("mpc7450"))
@pytest.mark.slow
def test_an_overflow_within_a_tick_does_not_lengthen_the_period(guest):
    """In about one run of twelve, Linux then takes two interrupts."""
    guest.build_spin(4_000_000)
    output = guest.run(60 * (
        "perf record -q -e instructions -o /run/data ./spin\n"
        "perf script -i /run/data -F period | sort -n | tail -1\n"))
    assert max(map(int, output.split())) < 20e6 / 4


@pytest.mark.on(named("athlon", "epyc"))
@pytest.mark.slow
def test_plain_record_soon_finds_its_period_on_two_vcpus(guest):
    """
    Linux starts at 1 or 2, and lengthens that once time has passed between
    two samples.  Each of three processes does so on each vCPU.
    """
    guest.build_spin(200_000)
    output = guest.run(10 * (
        "perf record -q -e cycles -o /run/data sh -c './spin & ./spin; wait'\n"
        "perf script -i /run/data -F period | grep -cw '[12]'\n"), "--smp", 2)
    assert max(map(int, output.split())) < 100


@pytest.mark.on(named("skylake", "power9", "cortex-a57"))
@pytest.mark.slow(but=["skylake"])
def test_the_launcher_names_an_absent_event_once(guest):
    event, code = {"x86": ("hw_interrupts.received", "r1cb"),
                   "ppc": ("pm_ext_int", "r200f8"),
                   "arm": ("bus_access", "r19")}[guest.machine.family]
    result = launch("run", guest.machine.name, "--", "sh", "-c",
                    f"for i in 1 2; do perf stat -x, -e {event} true; done")
    *counts, notice = result.stderr.splitlines()
    assert result.returncode == 0
    assert [line.split(",")[0] for line in counts] == ["0", "0"]
    assert notice.startswith(
        f"vpmu: counted 0, as not modelled: event {event} ({code});")


@pytest.mark.on(named("pentium4"))
@pytest.mark.parametrize("events, status", [
    ("instructions:u,branch-misses:u", 125), ("instructions:u,branches:u", 0),
    ("cycles,cache-misses", 125),
    ("L1-dcache-load-misses,dTLB-load-misses", 125)])
def test_two_events_on_one_counter_fail_the_run(guest, events, status):
    guest.build_spin(4_000_000)
    result = launch("run", "pentium4", "--", "perf", "stat", "-e", events,
                    "./spin", cwd=guest.directory)
    assert result.returncode == status
    assert ("some counts are wrong" in result.stderr) == bool(status)


@pytest.mark.on(named("pentium4"))
def test_only_the_default_events_are_replaced(guest):
    output = guest.run("""
        perf stat -x, -I 5000 --interval-count 1 -e instructions:u true 2>&1
        perf stat -x, --log-fd 1 --repeat 1 true -e cycles""")
    lines = output.splitlines()
    assert lines[0].split(",")[3] == "instructions:u"
    assert len([line for line in lines[1:] if line[0] != ","]) == 8


@pytest.mark.on(named("skylake"))
def test_perf_gets_the_users_arguments(guest):
    """--threads rejects some options, and the command then never runs."""
    command = "perf record -q --threads --call-graph dwarf -o /run/data"
    output = guest.run(f"{command} sh -c 'xargs -0 </proc/$PPID/cmdline'")
    assert output.startswith(f"{command} sh -c ")
