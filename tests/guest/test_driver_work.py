# SPDX-License-Identifier: GPL-2.0-or-later
"""Linux's drivers under --check and --trace, faults and hotplug."""

import json
import re
import subprocess

import pytest

from harness import LIMIT, VPMU, launch, wait_until
from machines import MACHINES, VARIANTS, named
from models import Client
from samples import (KERNEL, RECORD, SHOW, SWITCH, check_samples, overflows,
                     places, record, symbols)

# The launcher's machines that the other tests treat as variants.
OFFERED = MACHINES + [m for m in VARIANTS if not m.cpu and not m.extra]
ROUNDS, PERIOD = 200_000, 10007

# Linux's real mistakes, which docs/reference/check.md lists.
KNOWN = {"pentium4": "(stale-rewrite|unacknowledged): MSR 0x3[016]"}


def run(guest, script, *options):
    """As Guest.run(), but returns the process, and lets Linux complain."""
    result = launch("run", *guest.machine.options, "--timeout", LIMIT - 10,
                    *options, "--", "sh", "-ec", f"{script}\ndmesg >dmesg",
                    cwd=guest.directory)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


@pytest.mark.on(OFFERED)
@pytest.mark.slow
def test_normal_use_passes_the_check_and_is_traced(guest):
    guest.build_spin(ROUNDS)
    events = ",".join(guest.machine.offers(dict.fromkeys([
        "cycles", "instructions", "branches", "branch-misses", "cache-misses",
        "cycles:u", "instructions:k", "instructions:u"])))
    # Linux cannot multiplex the Pentium 4's counters.
    if guest.machine.name == "pentium4":
        events = "cycles,instructions,branches"
    system_wide = ",".join(guest.machine.offers(dict.fromkeys([
        "branches", "instructions", "cycles"])))
    result = run(guest, f"perf stat -o stat -e {events} ./spin\n"
                 "perf stat -o stat ./spin\n"
                 f"perf stat -o stat -a -e {system_wide} ./spin\n"
                 "perf record -q -g -o /run/data ./spin\n" +
                 record("instructions:u", PERIOD, "out"),
                 "--check", "--trace", "trace", "--smp", guest.machine.cpus)
    known = KNOWN.get(guest.machine.name, "^$")
    assert [line for line in result.stderr.splitlines()
            if not re.search(f"{known}|^vpmu: +(in|called from) ", line)] == []

    trace = json.loads(guest.read("trace"))
    assert trace["otherData"] == {"dropped": 0}
    names = [event.get("name", "") for event in trace["traceEvents"]]
    samples = len(overflows(ROUNDS, PERIOD))
    assert len(symbols(guest.read("out"))) == samples
    assert names.count("pmu_cpu_overflow") >= samples
    assert names.count("pmu_cpu_deliver") >= samples
    writes = [event["args"] for event in trace["traceEvents"]
              if re.search("_pmu_wr(ite|msr)$", event.get("name", ""))]
    register = {"x86": "msr", "ppc": "spr", "sparc": "asr", "arm": "register",
                "riscv": "csr"}
    assert {tuple(write) for write in writes} == {
        (register[guest.machine.family], "value")}
    assert all(re.fullmatch("0x[0-9a-f]+", write["value"]) for write in writes)
    assert "instructions" in names
    tracks = {}
    for event in trace["traceEvents"]:
        if event["ph"] in "BE":
            tracks.setdefault(event["tid"], []).append(event["ph"])
    assert all(re.fullmatch("(BE)*B?", "".join(track))
               for track in tracks.values())


@pytest.mark.slow
def test_the_ports_driver_is_checked_and_traced(tmp_path):
    result = launch(
        "run", "dwc-pcie", "--timeout", LIMIT - 10, "--check", "--trace",
        "trace", "--", "sh", "-ec",
        "perf stat -a -o stat -e dwc_rootport/eventid=0x21/ "
        "-e dwc_rootport/eventid=0x70c,type=1,lane=0/ "
        "dd if=/dev/nvme0n1 of=/dev/null bs=1M count=4 status=none",
        cwd=tmp_path)
    assert result.returncode == 0
    assert set(re.findall(r"vpmu check: ([\w-]+)", result.stderr)) == {
        "unshifted-enable"}
    events = json.loads((tmp_path / "trace").read_text())["traceEvents"]
    assert "dwc_pcie_pmu_store" in [event.get("name") for event in events]


@pytest.mark.on(named("skylake", "power9", "ultrasparc3", "cortex-a57"))
@pytest.mark.slow
def test_skid_moves_each_sample(guest):
    """POWER's counters freeze as they overflow, so there the skids add up."""
    guest.build_spin(ROUNDS)
    guest.run(record("instructions:u", 10000, "out"), "--set", "vpmu-skid=2")
    if guest.machine.family == "ppc":
        seen, skidded = symbols(guest.read("out"))[:99], {0}
        assert len(seen) == 99 and seen.count(KERNEL) < 10
        for place in seen:
            # A timer may interrupt the skid, after one instruction or none.
            skidded = {n + more for n in skidded
                       for more in ((0, 1) if place == KERNEL else (2,))
                       if place in (KERNEL, f"step{(9999 + n + 2) % 5}")}
            assert skidded, seen
    else:
        check_samples(guest.machine, places(guest.read("out")), ROUNDS, 10000,
                      skid=2)


@pytest.mark.on(named("skylake"))
@pytest.mark.slow
def test_a_dropped_interrupt_ends_the_samples(guest):
    """Nothing else but a context switch makes Linux rewind the counter."""
    guest.build_spin(ROUNDS)
    guest.run(record("instructions:u", PERIOD, "out"),
              "--set", "vpmu-drop-every=5")
    marks = "".join("/" if place == SWITCH else "s"
                    for place in places(guest.read("out")))
    # Four samples, and then none unless there is a switch.
    assert re.fullmatch(r"((/*s){4}/)*((/*s){4}|(?<=/)(/*s){0,3})/*", marks)


@pytest.mark.on(named("skylake"))
@pytest.mark.slow
def test_a_repeated_interrupt_is_an_unknown_nmi(guest):
    guest.build_spin(10 * ROUNDS)
    run(guest, record("instructions:u", 1000003, "out"),
        "--set", "vpmu-repeat-every=3")
    assert "NMI received for unknown reason" in guest.read("dmesg")
    assert len(symbols(guest.read("out"))) == 10_000_004 // 1000003


@pytest.mark.on(named("nehalem", "epyc"))
@pytest.mark.slow
def test_linux_complains_of_the_firmwares_counter(guest):
    run(guest, "true", "--set", "vpmu-firmware-counter=on")
    assert "the BIOS has corrupted hw-PMU resources" in guest.read("dmesg")


@pytest.mark.on(named("skylake"))
@pytest.mark.slow
def test_fewer_and_narrower_counters(guest):
    guest.build_spin(ROUNDS)
    guest.run("perf stat -x, -o out -e branches:u ./spin",
              "--set", "vpmu-counters=2", "--set", "vpmu-counter-bits=32")
    assert re.search(r"(?s)bit width: +32\n.*generic (registers|counters): +2",
                     guest.read("dmesg"))
    assert guest.stat("out") == {"branches:u": ROUNDS + 1}


@pytest.mark.on(named("epyc"))
@pytest.mark.slow
def test_amd_with_four_counters(guest):
    guest.build_spin(ROUNDS)
    guest.run("perf stat -x, -o out -e branches:u ./spin",
              "--set", "vpmu-counters=4")
    assert re.search(r"generic (registers|counters): +4", guest.read("dmesg"))
    assert guest.stat("out") == {"branches:u": ROUNDS + 1}


HOTPLUG = f"""
cpu=/sys/devices/system/cpu/cpu1
for round in 1 2; do
    echo plug
    until [ -e $cpu/online ]; do sleep 0.1; done
    echo 1 >$cpu/online
    taskset 2 {RECORD} -e instructions:u -c {PERIOD} -o /run/data ./spin
    {SHOW} -i /run/data >out$round
    perf stat -a -e cycles -o /dev/null sh -c 'echo unplug; sleep 999' &
    while [ -e $cpu/online ]; do sleep 0.1; done
    read reply
done
dmesg >dmesg
"""


@pytest.mark.on(named("skylake"))
@pytest.mark.slow
def test_cpu_hotplug(guest):
    """Under TCG, Linux has room only for the CPUs that it booted with.

    And QEMU starts at most maxcpus threads, counting those that have ended.
    """
    guest.build_spin(ROUNDS)
    driver = "Skylake-Client-x86_64-cpu"
    cpu = {"id": "new", "socket-id": 0, "core-id": 1, "thread-id": 0}
    process = subprocess.Popen(
        [VPMU, "run", "skylake", "--timeout", str(LIMIT), "--qmp", "qmp",
         "--qemu-arg=-smp", "--qemu-arg=1,maxcpus=3", "--qemu-arg=-device",
         "--qemu-arg", json.dumps({"driver": driver, **cpu}),
         "--", "sh", "-ec", HOTPLUG], cwd=guest.directory, text=True,
        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    for absent in False, True:
        assert process.stdout.readline() == "plug\n"
        with Client(guest.directory / "qmp") as qmp:
            if absent:
                qmp.command("device_add", driver=driver, **cpu)
            assert process.stdout.readline() == "unplug\n"
            assert len(qmp.command("query-pmu")) == 2
            qmp.command("device_del", id="new")
            wait_until(lambda: len(qmp.command("query-pmu")) == 1, "its end")
        print(file=process.stdin, flush=True)
    assert process.wait(LIMIT) == 0
    guest.check_log(guest.read("dmesg"))
    for name in "out1", "out2":
        check_samples(guest.machine, places(guest.read(name)), ROUNDS, PERIOD)
