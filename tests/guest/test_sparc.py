# SPDX-License-Identifier: GPL-2.0-or-later
"""What only SPARC has."""

import re
import subprocess

import pytest

from families import sparc
from harness import LIMIT, Qemu, built, compile_for, launch, wait_until

FAMILY = ["III", "III-Cu", "IIIi", "IIIi-plus", "IV", "IV-plus"]


def sun4u(cpu, *options):
    return [built("qemu", "sparc64")["qemu"], "-M", "sun4u", "-nodefaults",
            "-display", "none", "-cpu", cpu, *options]


@pytest.mark.parametrize("options", [
    [], ["-icount", "shift=0"], ["-accel", "tcg,one-insn-per-tb=on"],
], ids=["plain", "icount", "one-insn-per-tb"])
def test_bare_metal(tmp_path, options):
    expected = [
        # User, supervisor, and their sum.
        402, 202, 604,
        # The upper counter was stopped after 10 of 20 instructions.
        10 << 32 | 20,
        # A user's PIC; privileged_opcode for PCR; privileged_action for PIC.
        77, 0x11, 0x11, 0x37, 0x37,
        # PC, nPC and the sum, for an overflow by a branch, by its delay slot,
        # and by a branch that annuls its slot.
        12, 20, 1001, 20, 24, 1001, 28, 32, 1001,
        # Demap-all spares a locked entry.
        0, 1 << 63 | 0x40,
    ]
    compile_for("sparc64", tmp_path / "prom", "-nostdlib", "-static",
                "-fno-pic", "-Wa,-Av9b", "-Wl,-n,--build-id=none",
                "-Wl,-Ttext=0xffd00000", "sparc/bare.S")
    with Qemu(sun4u("Sun-UltraSparc-III,vpmu=on", "-bios",
                    str(tmp_path / "prom"), *options),
              tmp_path / "console") as qemu:
        wait_until(lambda: "600d" in qemu.monitor("xp /1gx 0xff8"), "the end")
        dump = qemu.monitor(f"xp /{len(expected)}gx 0x1000")
    assert [int(word, 16) for word in re.findall(r"0x\w+", dump)] == expected


@pytest.mark.on(sparc.MACHINES)
@pytest.mark.without_perf
@pytest.mark.slow
def test_one_event_stops_and_the_other_counts_on(guest):
    compile_for("sparc64", guest.directory / "pair", "-static", "sparc/pair.c",
                "sparc/loops.S")
    counts = list(map(int, guest.run("./pair").split()))
    both, stopped, again = counts[0::2]
    assert counts[1::2] == [200000, 400000, 600000]
    # Five instructions a round, and a little of the C library.
    assert 500000 < both < 501000 and stopped == both
    assert 500000 < again - stopped < 501000


@pytest.mark.on(sparc.MACHINES)
def test_a_task_that_never_yields_is_still_read_in_time(guest):
    """Linux loses 2^32 events if 2^31 pass with no context switch."""
    guest.build_spin(900_000_000)
    guest.run("echo -1 >/proc/sys/kernel/sched_rt_runtime_us\n"
              "chrt -f 50 perf stat -x, -o out -e instructions:u ./spin",
              # 2^31 instructions take two seconds, whatever the host's speed.
              "--qemu-arg=-icount", "--qemu-arg=shift=0")
    assert guest.stat("out") == {"instructions:u": 4_500_000_004}


@pytest.mark.on(sparc.MACHINES)
def test_cycles_follow_time_and_check_reports_only_a_bad_event(guest):
    guest.build_spin(200_000_000)
    result = launch(
        "run", "ultrasparc3", "--timeout", LIMIT - 10, "--set", "vpmu-check=on",
        "--set", "vpmu-hz=200000000", "--qemu-arg=-icount",
        "--qemu-arg=shift=0", "--", "sh", "-ec",
        "perf stat -x, -o busy -e cycles,task-clock ./spin\n"
        "perf record -q -o /dev/null ./spin\n"
        "perf stat -x, -o bad -e r3f0002 true", cwd=guest.directory)
    assert result.returncode == 0, result.stderr
    assert re.findall(r"vpmu check: (.*?), cpu", result.stderr) == [
        "unmodelled-event: PCR.SL, value 0x3f0002"]
    assert guest.stat("bad") == {"r3f0002": 0}
    busy = guest.stat("busy")
    assert busy["cycles"] / 200_000 == pytest.approx(float(busy["task-clock"]),
                                                     rel=0.1)


@pytest.mark.parametrize("cpu", FAMILY)
def test_firmware_has_our_properties_and_the_users(tmp_path, cpu):
    script = ('dev / ." sums " " stick-frequency" active-package '
              "get-package-property drop decode-int . 2drop device-end")
    with Qemu(sun4u(f"Sun-UltraSparc-{cpu},vpmu=on", "-serial", "stdio",
                    "-prom-env", "use-nvramrc?=true", "-prom-env",
                    "auto-boot?=false", "-prom-env", f"nvramrc={script}"),
              tmp_path / "console") as qemu:
        qemu.wait_for("0 >")
        assert f"sums {100_000_000:x}" in qemu.output()


@pytest.mark.parametrize("cpu, message", [
    ("TI-UltraSparc-IIi", "use -cpu Sun-UltraSparc-III"),
    ("Sun-UltraSparc-III,vpmu-counters=1", "cannot honour vpmu-counters"),
])
def test_impossible_cpus_are_refused(cpu, message):
    result = subprocess.run(sun4u(f"{cpu},vpmu=on"), capture_output=True,
                            text=True, timeout=LIMIT)
    assert result.returncode == 1 and message in result.stderr
