# SPDX-License-Identifier: GPL-2.0-or-later
"""Arm's Statistical Profiling Extension.  test_memory_sampling.py has more."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from harness import LIMIT, built, compile_for, launch
from machines import offered
from samples import predicted_samples, symbols
from test_arm import board, run

N1, N2 = offered("neoverse-n1"), offered("neoverse-n2")
ROUNDS, INTERVAL = 2_000_000, 4096

each_kernel = pytest.mark.parametrize("distro", [
    "trixie", pytest.param("trixie-backports", marks=pytest.mark.slow)])


def profile(terms, command, interval=INTERVAL, options=""):
    return (f"perf record -q {options} -e arm_spe/{terms}/u -c {interval} "
            f"-o /run/data {command}\n")


def for_qemu(words):
    return [f"--qemu-arg={word}" for word in words.split()]


def show(fields="ip,sym"):
    return f"perf script -i /run/data --itrace=i1i -F {fields}"


def expected(guest, interval=INTERVAL):
    return predicted_samples(replace(guest.machine, samples_cause=True), ROUNDS,
                             interval)


@pytest.mark.on(N1 + N2)
@each_kernel
@pytest.mark.slow(but=["neoverse-n2"])
def test_one_record_for_each_interval(guest, distro):
    guest.build_spin(ROUNDS)
    guest.run(profile("jitter=0", "./spin") + f"{show()} >samples\n"
              "perf record -q -e arm_spe/pa_enable=1/ -o /run/data ls\n"
              "perf report -i /run/data -D >/run/dump\n"
              "sed -n 's/^\\.  [0-9a-f]\\{8\\}:.\\{49\\} *//p' /run/dump |"
              "cut -d' ' -f1 | sort -u >packets",
              "--distro", distro, "--check=fail")
    assert symbols(guest.read("samples")) == expected(guest)
    assert set(guest.read("packets").split()) == set(
        "PC CONTEXT EV LAT OTHER LD ST B TGT VA PA DATA-SOURCE PAD TS".split())


@pytest.mark.on(N2)
@pytest.mark.slow
def test_a_buffer_that_wraps_loses_nothing(guest):
    """perf must empty it in time, so it has the priority.  It holds 1,024."""
    guest.build_spin(ROUNDS)
    output = guest.run(profile("jitter=0", "./spin", 1024, "-r 50 -m 16,16") +
                       show())
    assert symbols(output) == expected(guest, 1024)
    assert len(output.splitlines()) > 9 * 1024


@pytest.mark.on(N2)
@pytest.mark.slow
def test_jitter_repeats_from_run_to_run(guest):
    """It adds 127.5 on average.  1,280 alone would sample one instruction."""
    guest.build_spin(ROUNDS)
    first, second = (symbols(guest.run(profile("jitter=1", "./spin", 1280) +
                                       show())) for _ in range(2))
    assert first == second
    assert len(first) == pytest.approx(5 * ROUNDS / (1280 + 127.5), rel=0.01)
    assert min(Counter(first)[f"step{n}"] for n in range(5)) > len(first) / 6


@pytest.mark.on(N2)
@pytest.mark.slow
def test_filters_thin_the_records_and_not_the_interval(guest):
    guest.build_spin(ROUNDS)
    guest.build("reader.c")
    runs = {"branches": ("branch_filter=1", "./spin"),
            "stores": ("store_filter=1", "./spin"),
            "near": ("load_filter=1,min_latency=30", "./reader 16 2000000"),
            "far": ("load_filter=1,min_latency=30", "./reader 4096 2000000"),
            "hits": ("event_filter=0x8", "./reader 16 2000000"),
            "misses": ("event_filter=0x8", "./reader 128 2000000")}
    guest.run("".join(profile(f"jitter=0,{terms}", command) +
                      f"{show()} >{name}\n"
                      for name, (terms, command) in runs.items()))
    found = {name: Counter(symbols(guest.read(name))) for name in runs}
    assert found["branches"] == {"step4": expected(guest).count("step4")}
    assert not found["stores"]
    for few, all_loads in ("near", "far"), ("hits", "misses"):
        assert found[few]["read_lines"] < 5
        assert found[all_loads]["read_lines"] == pytest.approx(
            2000000 / INTERVAL, rel=0.1)


@pytest.mark.on(N1)
@each_kernel
@pytest.mark.slow
@pytest.mark.parametrize("name", ["Arm SPE trace", "Arm SPE doesn"])
def test_perfs_own_tests(guest, distro, name):
    """
    They sleep for a second, and need a real core's work to be done by then.
    So here each second of their sleep lasts three billion instructions.
    """
    (guest.directory / "sleep").write_text(
        "#!/bin/sh\nexec /bin/sleep $(($1 * 3))\n")
    (guest.directory / "sleep").chmod(0o755)
    output = guest.run(f"PATH=$PWD:$PATH perf test '{name}' 2>&1", "--distro",
                       distro, "--package", "coreutils",
                       *for_qemu("-icount shift=0"))
    assert re.findall(r"Check Arm SPE.*: (Ok|FAILED|Skip)", output) == ["Ok"]


def test_a_bad_buffer_is_reported_and_not_written(tmp_path):
    compile_for("arm64", tmp_path / "bare", "-static", "-nostdlib",
                "-Wl,-Ttext=0x40200000,--build-id=none,-n", "arm/spe-faults.S")
    result = run(board("neoverse-n1,vpmu=on,vpmu-precise=on,vpmu-check=on",
                       "-serial", "stdio", "-kernel", tmp_path / "bare"))
    # A stage 1 fault that has lost data, at level 1; or an external abort.
    fault = 0x24 << 26 | 1 << 19 | 1 << 17
    assert [int(word, 16) for word in result.stdout.split()[1::2]] == [
        0x20001, 4096, 0xb0,
        fault | 0x0d, 0, 0,
        fault | 0x05, 0, 0,
        fault | 1 << 18 | 0x10, 0, 0]
    assert "bad-buffer: PMBPTR_EL1, value 0x80400000" in result.stderr


@pytest.mark.on(N1)
@pytest.mark.parametrize("mode", ["vhe", "nvhe"])
@pytest.mark.slow
def test_a_guest_under_kvm_cannot_reach_it(guest, mode):
    """The host profiles all along, and gets nothing of the guest's."""
    guest.build("arm/kvm-guest.c")
    guest.build_spin(ROUNDS)
    result = launch(
        "run", guest.machine.name, "--timeout", LIMIT - 10, "--append",
        "kvm-arm.mode=nvhe" * (mode == "nvhe") or "quiet",
        *for_qemu("-M virtualization=on"), "--", "sh", "-ec",
        "perf record -q -e arm_spe// -c 4096 -o /run/data "
        "sh -c './kvm-guest; ./spin'\n" + show() + " >samples; dmesg >dmesg",
        cwd=guest.directory)
    assert (result.returncode, result.stdout) == (0, "7 0\n"), result.stderr
    assert ("VHE mode" in guest.read("dmesg").replace("nVHE", "")) == (
        mode == "vhe")
    guest.check_log(guest.read("dmesg"))
    assert not re.search(r"\b777000\w{4}\b", guest.read("samples"))
    assert guest.read("samples").count(" step") == pytest.approx(
        5 * ROUNDS / INTERVAL, rel=0.05)


@pytest.mark.on(N2)
@pytest.mark.parametrize("options", ["-M secure=on,virtualization=on",
                                     "-M gic-version=2",
                                     "-bios /usr/share/AAVMF/AAVMF_CODE.fd"])
@pytest.mark.slow
def test_other_boards_and_acpi_describe_both_units(guest, options):
    """Each needs its interrupt: a small buffer fills, and cycles overflow."""
    built("packages", "qemu-efi-aarch64")
    guest.build_spin(ROUNDS)
    output = guest.run(
        profile("jitter=0", "./spin", 1024, "-r 50 -m 16,16") +
        f"{show()} >samples\n"
        "perf stat -a -e smmuv3_pmcg/cycles/ -o /dev/null sleep 3\n"
        "cat /proc/interrupts; ls /sys/firmware", *for_qemu(options))
    assert ("acpi" in output.split()) == ("-bios" in options)
    assert symbols(guest.read("samples")) == expected(guest, 1024)
    assert re.search(r"(?m)^ *\d+: +[1-9].* smmuv3-pmu$", output)


def test_a_core_with_no_spe():
    result = launch("run", "cortex-a57", "--set", "vpmu-precise=on", "--",
                    "true")
    assert result.returncode == 125 and "this core has no SPE" in result.stderr
