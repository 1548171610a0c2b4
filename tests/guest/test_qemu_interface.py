# SPDX-License-Identifier: GPL-2.0-or-later
"""What vpmu relies on in QEMU, where a change would still compile."""

import re
import struct
import subprocess
from dataclasses import replace

import pytest

from harness import (LIMIT, Qemu, built, compile_for, launch, symbols_of,
                     wait_until)
from machines import named
from models import MODELS, Bench


def compile_flat_image(output, *arguments):
    compile_for("x86_64", output.with_suffix(".o"), "-c", *arguments)
    subprocess.check_call(["objcopy", "-O", "binary", "-j", ".text",
                           output.with_suffix(".o"), output])


@pytest.mark.parametrize("threading", ["multi", "single"])
def test_a_counting_tb_obeys_its_own_vcpus_exit_request(tmp_path, threading):
    compile_flat_image(tmp_path / "bios", "-DRESET_ITERATION=1000",
                       "x86/exit-request.S")
    with Qemu([built("quick", "x86_64")["qemu"], "-nodefaults", "-display",
               "none", "-accel", f"tcg,thread={threading}", "-cpu",
               "Nehalem,vpmu=on,check=off", "-bios", tmp_path / "bios",
               "-action", "reboot=shutdown,shutdown=pause"],
              tmp_path / "console") as qemu:
        wait_until(lambda: qemu.command("query-status")["status"] == "shutdown",
                   "the reset")
        assert f"EBX={1000:08x}" in qemu.monitor("info registers")
        # Two instructions before the loop, six in each iteration, and four.
        assert qemu.command("query-pmu")[0]["counters"][0]["value"] == 6006


@pytest.mark.on(named("nehalem"))
def test_an_exclusively_stepped_instruction_counts_and_overflows(guest):
    """With 2 vCPUs, QEMU runs a misaligned atomic in a TB with no exit test."""
    rounds, period = 300, 37
    guest.build_workload(["atomic: lock incl 63(MEMORY)", "after: nop"])
    guest.build("sampler.c")
    assert guest.count("generated", rounds, {"all": 0xc0, "loads": 0x10b},
                       "--smp", 2) == {"all": 4 * rounds, "loads": rounds}

    # One overflow in four falls on the atomic, as 4 and 37 are coprime.
    samples = guest.run(f"./sampler {period} ./workload run generated "
                        f"{period * rounds} 1", "--smp", 2).split()
    address = symbols_of(guest.directory / "workload")["after"]
    assert samples.count(f"{address:x}") == pytest.approx(rounds, rel=0.01)


def test_arms_newest_instructions(tmp_path):
    compile_for("arm64", tmp_path / "bare", "-static", "-nostdlib",
                "-Wl,-Ttext=0x40200000,--build-id=none,-n",
                "-Wl,--no-warn-rwx-segments", "arm/extensions.S")
    output = subprocess.check_output(
        [built("quick", "aarch64")["qemu"], "-nodefaults", "-display", "none",
         "-M", "virt,virtualization=on", "-cpu", "max,vpmu=on", "-serial",
         "stdio", "-kernel", tmp_path / "bare"], text=True, timeout=LIMIT,
        stdin=subprocess.DEVNULL)
    assert {name: int(number, 16) for name, number in
            map(str.split, output.splitlines())} == {
        "branches": 4, "taken": 3,
        "loads": 2 + 3, "stores": 2 + 5, "scalable-accesses": 3 + 5,
        # FAMAX, FAMIN and FADDQV compute, on 4 elements in 128 bits.
        "single": 3, "half": 0, "fixed-operations": 4,
        "scalable-operations": 2 * 4, "scalable": 3,
        # The MSR that stops the counter counts too.
        "waits": 4 + 1, "before-trap": 3}


@pytest.mark.on([replace(*named("riscv64"), cpu="rv64,zalasr=on")])
@pytest.mark.slow
def test_zalasr_loads_and_stores_are_not_atomic_updates(guest):
    """They are LW.AQ a2, (a1) and SW.RL a2, (a1), in the opcode of the AMOs."""
    guest.build_workload([".insn r 0x2f, 2, 0x1a, a2, MEMORY, x0"] * 2 +
                         [".insn r 0x2f, 2, 0x1d, x0, MEMORY, a2"])
    assert guest.count("generated", 100, {
        "loads": 0x106, "stores": 0x107, "atomics": 0x10b}) == {
        "loads": 200, "stores": 100, "atomics": 0}


@pytest.mark.parametrize("base, cpu, pmu", [
    ("pmuv3", "cortex-a72", "pmuv3"), ("pmuv3", "neoverse-n2", "pmuv3p5"),
    ("zen", "EPYC-Turin", "zen"), ("sscofpmf", "thead-c908", "sscofpmf"),
    ("sscofpmf", "xiangshan-kunminghu", "sscofpmf"),
    ("sscofpmf", "mips-p8700", "zihpm"),
])
def test_a_cpu_model_is_identified_under_qtest(tmp_path, base, cpu, pmu):
    with Bench(replace(MODELS[base], cpu=cpu).words(), tmp_path) as bench:
        assert bench.pmu()["model"] == pmu


def test_an_unknown_cpu_model_is_refused():
    result = subprocess.run(replace(MODELS["skylake"], cpu="DiamondRapids",
                                    board="q35").words(),
                            capture_output=True, text=True, timeout=LIMIT)
    assert result.returncode == 1
    assert "no PMU for GenuineIntel family 19" in result.stderr


@pytest.mark.on(named("nehalem", "skylake"))
def test_the_cache_sizes_that_baselines_depend_on(guest):
    """
    glibc's start-up and its copy thresholds follow CPUID leaf 2, whose
    descriptors were 0x2c, 0x7d and 0x4d when format 1 was released.
    """
    assert guest.run("for level in 1_D 2_ 3_\n"
                     "do getconf LEVEL${level}CACHE_SIZE; done").split() == [
        str(size << 10) for size in (32, 2048, 16384)]


@pytest.mark.parametrize("board", ["q35", "pc-q35-10.0"])
def test_pdcm_on_gives_full_width_writes(tmp_path, board):
    """IA32_PERF_CAPABILITIES has FW_WRITE in bit 13."""
    with Bench(replace(MODELS["skylake"], board=board).words("pdcm=on"),
               tmp_path) as bench:
        assert int(bench.qtest("pmu-read 0 msr 0x345"), 16) >> 13 & 1


@pytest.mark.parametrize("name", ["nehalem", "power9", "ultra3", "pmuv3",
                                  "sscofpmf"])
def test_the_monitor_reads_the_registers_of_a_running_vcpu(tmp_path, name):
    model = replace(MODELS[name], accel="tcg", memory="512M")
    with Bench(model.words(), tmp_path) as bench:
        assert bench.command("query-status")["running"]
        assert "CPU#0" in bench.monitor("info registers")


def test_a_register_dump_has_a_running_harts_current_counts(tmp_path):
    """The hart inhibits minstret and spins, so it soon stops syncing."""
    program = (0x32025073,  # csrwi mcountinhibit, 4
               0x0000006f)  # j .
    (tmp_path / "bios").write_bytes(struct.pack("<2I", *program))
    words = replace(MODELS["sscofpmf"], accel="tcg").words("vpmu-cycles=clock")

    def read_register(name):
        dump = bench.monitor("info registers")
        return int(re.search(rf" {name} +(\w+)", dump)[1], 16)

    with Bench([*words, "-bios", tmp_path / "bios"], tmp_path) as bench:
        wait_until(lambda: read_register("mcountinhibit") == 4, "the loop")
        # Half a second at the default of 2 GHz.
        wait_until(lambda: read_register("mcycle") > 10**9, "a current mcycle")


@pytest.mark.parametrize("name, register", [
    ("nehalem", "IA32_PMC0"), ("power9", "PMC1"), ("ultra3", "PCR"),
    ("pmuv3", "PMCR_EL0"), ("sscofpmf", "minstret")])
@pytest.mark.slow
def test_gdb_gets_the_pmus_registers(tmp_path, name, register):
    built("packages", "gdb-multiarch")
    socket = tmp_path / "gdb"
    # gdb accepts QEMU's description of SPARC only in that architecture.
    setup = ["-ex", "set endian big", "-ex", "set architecture sparc:v9"]
    with Bench([*replace(MODELS[name], accel="tcg").words(), "-S", "-gdb",
                f"unix:{socket},server=on,wait=off"], tmp_path):
        assert f"pmu_{register} " in subprocess.check_output(
            ["gdb-multiarch", "-batch", *(setup if name == "ultra3" else []),
             "-ex", f"target remote {socket}", "-ex", "info all-registers"],
            text=True, timeout=LIMIT)


def test_the_launchers_monitors_cause_no_warning(tmp_path):
    launch("build", "nehalem", check=True)
    for options in [], ["--qmp", "qmp", "--monitor", "monitor"]:
        result = launch("run", "nehalem", *options, "--", "true", cwd=tmp_path)
        assert (result.returncode, result.stderr) == (0, "")
