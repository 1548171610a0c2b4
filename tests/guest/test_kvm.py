# SPDX-License-Identifier: GPL-2.0-or-later
"""Under KVM: in the emulated host, and on this machine if it has /dev/kvm."""

import json
import os
import re
import shlex
import subprocess

import pytest

from harness import LIMIT, TOP, bare_line, built, launch, parse
from machines import named
from samples import record
from test_bare_metal import compile_bare

# Read off programs/x86/driver.c.
INSTRUCTIONS, PERIOD = 200001, 10007
EXACT = {"count": [INSTRUCTIONS], "sample": [INSTRUCTIONS // PERIOD, 0]}

# A host's counters also see its interrupts and the instructions that trap.
HARDWARE_TOLERANCE = 0.01

# QEMU's refusals that are the fault of this machine, and not of ours.
HOST_LACKS = (r"KVM has no PMU on this host|KVM cannot carry the \w+ PMU.*"
              r"|KVM has only \d+ and \d+|KVM cannot filter the guest's events"
              r"|KVM cannot pass MSRs on")


def count_and_sample(guest, accel):
    rounds = 2_000_000
    guest.build_spin(rounds)
    guest.run("perf stat -x, -o stat -e instructions:u,branches:u ./spin\n" +
              record("instructions:u", 100003, "samples"), "--accel", accel)
    assert re.search(guest.machine.driver, guest.read("dmesg"))
    text = guest.read("samples")
    samples = text.count("step")
    if guest.machine.family == "arm":
        # With no NMI, a timer's handler may come first and take the sample.
        late = len(re.findall(r"(?m)^ *ffff", text))
        assert late < samples
        samples += late
    return (guest.stat("stat") | {"samples": samples},
            {"instructions:u": 5 * rounds + 4,
             "branches:u": rounds + guest.machine.exit_branches,
             "samples": (5 * rounds + 4) // 100003})


@pytest.mark.on(named("epyc", "athlon", "pentium3", "cortex-a57"))
@pytest.mark.slow
def test_nested_linux_is_exact(guest):
    counted, expected = count_and_sample(guest, "nested")
    assert counted == expected


def in_host(directory, script, *options):
    modules = built("boot", "x86_64")["kvm_modules"]
    return launch(
        "run", "epyc", "--cpu", "EPYC,svm=on,npt=on", *options, "--", "sh",
        "-c", f"for file in {modules}/*.ko; do insmod $file; done; {script}",
        cwd=directory)


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    return compile_bare(tmp_path_factory.mktemp("driver"), "driver")


@pytest.mark.slow
def test_bare_metal_guests_in_the_rig(driver):
    """In one boot of the host, which takes most of the time."""
    result = in_host(driver.parent, shlex.join([
        "/usr/bin/python3", "-B", str(TOP / "tests/guest/in_rig.py"),
        built("qemu", "x86_64")["qemu"], "driver"]))
    assert result.returncode == 0, result.stderr
    seen = json.loads(result.stdout)
    print(seen)
    base = {"clean": [1], "done": []}

    assert seen["native"] == base | EXACT | {"d1": [100000]}
    assert seen["filtered"] == base | {"count": [INSTRUCTIONS], "d1": [0]}
    assert "event 0xd1 is not modelled" in seen["denied"]
    # Linux's driver would find six counters, of which one never moves.
    assert seen["beside-watchdog"] == [
        1000 * n + 2 * INSTRUCTIONS for n in range(4)]
    assert seen["translated"] == base | EXACT | {"d1": [0]}
    assert seen["host-perf"] == base | EXACT | {"rdmsr": []}
    # 32 MiB in lines of 64 bytes, which no cache of the host's holds.
    assert seen["uncore"]["uncore"][0] == pytest.approx(2**19, rel=0.05)

    assert seen["migrate"] == [
        [1000 * n + 2 * INSTRUCTIONS for n in range(counters)]
        for counters in (6, 2, 2)]
    assert seen["reset"] == [["clean 1", "sample 19 0"] * 2] * 2
    assert seen["descriptors"] == 1

    causes = {"model": "cannot carry the nehalem PMU", "p4": "RDPMC",
              "v2": "perfmon-v2=off", "irqchip": "use on or split",
              "paranoid": "perf_event_paranoid", "fewer": "or give 4"}
    for name, cause in causes.items():
        assert cause in seen["refusals"][name]


@pytest.mark.parametrize("host, message", [
    ("vpmu=off", "KVM has no PMU on this host"),
    ("perfctr-core=off", "KVM has only 4 and 0"),
])
@pytest.mark.slow
def test_a_poor_host_is_refused(tmp_path, host, message):
    result = in_host(tmp_path, shlex.join([
        built("qemu", "x86_64")["qemu"], "-accel", "kvm", "-nodefaults",
        "-display", "none", "-cpu", "EPYC,vpmu=on"]), "--set", host)
    assert result.returncode == 1 and message in result.stderr


def on_this_machine(driver, cpu, words, accel="kvm"):
    if not os.access("/dev/kvm", os.R_OK | os.W_OK):
        pytest.skip("this machine has no usable /dev/kvm")
    return subprocess.run(
        bare_line(built("qemu", "x86_64")["qemu"], driver, "-accel", accel,
                  "-bios", "qboot.rom", "-cpu", f"{cpu},check=off,vpmu=on",
                  "-append", words), stdin=subprocess.DEVNULL,
        capture_output=True, text=True, timeout=LIMIT)


def test_msr_exits_on_this_machine(driver):
    result = on_this_machine(
        driver, "pentium3,vpmu-host-perf=on,vpmu-cycles=clock", "rdmsr cycles")
    if "may not use the host's perf" in result.stderr:
        pytest.skip("perf_event_paranoid forbids this user the host's perf")
    seen = parse(result.stdout)
    # At 1 GHz, 100,000 rounds take more than 10 microseconds.
    assert seen["clean"] == [1] and seen["cycles"][0] > 10000, result.stderr


@pytest.mark.parametrize("cpu, accel, message", [
    ("pentium4", "kvm", "RDPMC would fault|KVM has no PMU"),
    ("pentium3", "kvm,kernel-irqchip=off", "use on or split"),
    ("pentium3,vpmu-skid=5", "kvm", "use -accel tcg"),
    ("pentium3,vpmu-cycles=penalties", "kvm", "needs the models"),
])
def test_refusals_on_this_machine(driver, cpu, accel, message):
    result = on_this_machine(driver, cpu, "", accel)
    assert result.returncode == 1 and re.search(message, result.stderr)


@pytest.mark.on(named("epyc", "skylake", "athlon", "pentium3"))
def test_linux_on_this_machines_pmu(guest, driver):
    cpu = {"epyc": "EPYC", "skylake": "Skylake-Client"}.get(
        guest.machine.name, guest.machine.name)
    probe = on_this_machine(driver, cpu, "")
    lack = re.search(HOST_LACKS, probe.stderr)
    if lack:
        pytest.skip(lack[0])
    assert "done" in probe.stdout, probe.stderr
    counted, expected = count_and_sample(guest, "kvm")
    assert counted == pytest.approx(expected, rel=HARDWARE_TOLERANCE, abs=1)
