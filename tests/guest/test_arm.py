# SPDX-License-Identifier: GPL-2.0-or-later
"""What only Arm's PMU does."""

import subprocess

import pytest

from families import arm
from harness import LIMIT, Qemu, built, compile_for, launch
from machines import named

A57 = named("cortex-a57")
V3P5 = [machine for machine in arm.VARIANTS if machine.label == "pmuv3p5"]


def board(cpu, *options):
    return [built("qemu", "aarch64")["qemu"], "-nodefaults", "-display", "none",
            "-M", "virt,gic-version=3", "-cpu", cpu, *options]


def run(words):
    return subprocess.run(words, capture_output=True, text=True, timeout=LIMIT,
                          stdin=subprocess.DEVNULL)


@pytest.mark.parametrize("cpu", ["cortex-a53", "max"])
def test_bare_metal(tmp_path, cpu):
    compile_for("arm64", tmp_path / "bare", "-static", "-nostdlib",
                "-Wl,-Ttext=0x40200000,--build-id=none,-n", "arm/bare.S")
    result = run(board(f"{cpu},vpmu=on,vpmu-check=on", "-serial", "stdio",
                       "-kernel", tmp_path / "bare"))
    assert result.stderr == ""
    assert {name: int(number, 16) for name, number in
            map(str.split, result.stdout.splitlines())} == {
        "interrupts-1": 1, "after-1": 1, "interrupts-2": 1, "after-2": 2,
        "interrupts-3": 1, "after-3": 3,
        "increments": 2, "exceptions": 3, "returns": 4, "contexts": 5,
        "tables": 6,
        # Ten NOPs and SVC; ERET, B, and the MSR that stops them.
        "el0": 11, "el1": 3, "both": 14}


@pytest.mark.on(A57)
def test_aarch32_programs(guest):
    a32 = {"inst_retired": 11, "br_retired": 5, "pc_write_retired": 3,
           "br_immed_retired": 3, "br_return_retired": 1, "ld_retired": 2,
           "st_retired": 1}
    t32 = {"inst_retired": 9, "br_retired": 4, "pc_write_retired": 3,
           "br_immed_retired": 3, "br_return_retired": 1, "ld_retired": 0,
           "st_retired": 1}
    script = ""
    for rounds in 1000, 2000:
        compile_for("arm64", guest.directory / "object", "-c",
                    f"-DROUNDS={rounds}", "arm/aarch32.S")
        program = guest.directory / f"program{rounds}"
        subprocess.check_call(["aarch64-linux-gnu-objcopy", "-O", "binary",
                               guest.directory / "object", program])
        program.chmod(0o755)
        script += "".join(f"perf stat -x, --append -o {rounds} -e {event}:u "
                          f"./{program.name}\n" for event in a32)
    guest.run(script)
    once, twice = guest.stat("1000"), guest.stat("2000")
    assert {event: twice[event] - once[event] for event in once} == {
        f"{event}:u": 1000 * (a32[event] + t32[event]) for event in a32}


@pytest.mark.on(A57 + V3P5)
@pytest.mark.slow
def test_a_long_event_passes_32_bits(guest):
    """By CHAIN, or by a 64-bit counter: either way with no interrupt."""
    guest.build_spin(900_000_000)
    interrupts = guest.run(
        "perf stat -x, -o out -e armv8_pmuv3/inst_retired,long/u ./spin\n"
        "grep arm-pmu /proc/interrupts", "--set", "vpmu-check=on")
    assert list(guest.stat("out").values()) == [4_500_000_004]
    assert interrupts.split()[1] == "0"


@pytest.mark.on(V3P5)
@pytest.mark.slow
def test_every_advertised_event_moves(guest):
    """
    Linux lists all but SW_INCR and CHAIN, which other tests cover.  A task's
    counters see CONTEXTIDR written only in a switch straight to its own child,
    and a real-time priority keeps other tasks from coming between the two.
    """
    guest.build_workload()
    names = guest.run(
        "for event in $(ls /sys/bus/event_source/devices/armv8_pmuv3/events)\n"
        "do echo $event; chrt -f 50 perf stat -x, --append -o out "
        "-e armv8_pmuv3/$event/ ./workload run wide 100 2; done",
        "--set", "vpmu-cycles=penalties", "--package", "util-linux").split()
    counts = guest.stat("out")
    assert len(names) == len(counts) == 46
    assert [name for name in names if not counts[f"armv8_pmuv3/{name}/"] > 0
            ] == []


@pytest.mark.on(A57)
@pytest.mark.parametrize("nmi", [0, 1])
@pytest.mark.slow
def test_pseudo_nmis_sample_with_interrupts_off(guest, nmi):
    """
    The scheduler picks the next task with interrupts off.  Debian's kernel is
    built without pseudo-NMIs.
    """
    output = guest.run(
        "perf record -q -a -e instructions:k -c 10007 -o /run/data -- "
        "perf bench sched pipe -l 3000 >/dev/null\n"
        "perf script -i /run/data -F ip,sym",
        "--kernel", built("kernel", "arm64")["kernel"],
        "--append", f"irqchip.gicv3_pseudo_nmi={nmi}")
    assert ("using NMIs" in guest.read("dmesg")) == nmi
    inside = output.count("pick_next_task_fair") + output.count("update_curr")
    print(f"{inside} of {len(output.splitlines())} samples")
    assert len(output.splitlines()) > 100
    assert inside > 10 if nmi else inside == 0


@pytest.mark.on(A57)
@pytest.mark.slow
def test_linux_passes_the_checks(guest):
    guest.build_spin(2_000_000)
    result = launch(
        "run", guest.machine.name, "--set", "vpmu-check=on", "--set",
        "vpmu-counters=2", "--set", "vpmu-firmware-counter=on", "--", "sh",
        "-ec", "perf stat -o out -e cycles,instructions,branches ./spin\n"
        "perf record -q -o /run/data -e cycles,branches ./spin; dmesg",
        cwd=guest.directory)
    assert (result.returncode, result.stderr) == (0, "")
    assert "PMU driver, 3 " in result.stdout


@pytest.mark.parametrize("cpu, message", [
    ("cortex-a15", "needs a CPU with a PMUv3"),
    ("cortex-a57,pmu=off", "without pmu=off"),
    ("cortex-a57,vpmu-counters=7", "at most 6"),
    ("cortex-a57,vpmu-counter-bits=20", "cannot honour vpmu-counter-bits"),
])
def test_impossible_cpus_are_refused(cpu, message):
    result = run(board(f"{cpu},vpmu=on"))
    assert result.returncode == 1 and message in result.stderr


@pytest.mark.parametrize("cpu, message", [
    ("cortex-a57", "add vpmu=on"),
    ("cortex-a53,vpmu=on,vpmu-counters=4", "use the same -cpu option"),
    ("cortex-a57,vpmu=on", "use the same -cpu option"),
])
def test_another_pmu_refuses_the_state(tmp_path, cpu, message):
    with Qemu(board("cortex-a57,vpmu=on,vpmu-counters=4", "-S"),
              tmp_path / "console") as qemu:
        qemu.save(tmp_path / "state")
    result = run(board(cpu, "-S", "-incoming", f"file:{tmp_path}/state"))
    assert result.returncode == 1 and message in result.stderr
