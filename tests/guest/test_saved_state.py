# SPDX-License-Identifier: GPL-2.0-or-later
"""Saved state: that of earlier versions loads, and bad state is refused."""

import platform
import re
import subprocess

import pytest

from harness import LIMIT, PROGRAMS, wait_until
from models import MODELS, Bench, check_armed, port_words, smmu_words
from saved_state import (CLOCK_OPTIONS, HEADLESS, LANE_EVENT, MTIMECMP,
                         PORT_PAYLOAD, RISCV_CSRS, TCG_MODELS, TICK_COUNT,
                         UNITS, fixture, save, write_idle_program)

INCOMING = [*HEADLESS, "-incoming", "defer"]
END_OF_FILE = "stream error: -5"
each_model = pytest.mark.parametrize("model", MODELS.values(), ids=str)


def load(bench, directory, name):
    (directory / "state").write_bytes(fixture(name))
    bench.load(directory / "state")


def refusal(words, directory, state):
    (directory / "state").write_bytes(state)
    result = subprocess.run(
        [*words, *HEADLESS, "-incoming", f"file:{directory}/state"],
        capture_output=True, text=True, errors="replace", timeout=LIMIT)
    assert result.returncode == 1, result.stderr
    assert "load of migration failed" in result.stderr
    return result.stderr


@each_model
def test_the_fixture_loads_and_counts_on(model, tmp_path):
    with Bench(model.words() + INCOMING, tmp_path) as bench:
        load(bench, tmp_path, model.name)
        assert "cpreg" not in bench.output()
        check_armed(bench)


@pytest.mark.parametrize("name", UNITS)
def test_a_units_fixture_loads_and_is_saved_again(name, tmp_path):
    model, registers = UNITS[name]
    (tmp_path / "state").write_bytes(fixture(name))
    for _ in range(2):
        with Bench(MODELS[model].words() + INCOMING, tmp_path) as bench:
            bench.load(tmp_path / "state")
            assert {index: int(bench.qtest("pmu-read", 0, MODELS[model].space,
                                           index), 16)
                    for index in registers} == registers
            save(bench, tmp_path / "state")


def start_tcg_model(name, directory):
    return Bench([*TCG_MODELS[name].words(), "-S", *INCOMING], directory)


@pytest.mark.parametrize("name", ["arm-max-tcg", "riscv-max-tcg"])
def test_a_tcg_fixture_loads_and_is_saved_again(name, tmp_path):
    (tmp_path / "state").write_bytes(fixture(name))
    for _ in range(2):
        with start_tcg_model(name, tmp_path) as bench:
            bench.load(tmp_path / "state")
            assert "warning" not in bench.output()
            save(bench, tmp_path / "state")
            check_armed(bench)


def find_tsc_frequency(state):
    """Return its offset: after the subsection's name, version and bias."""
    return state.index(b"timer/vpmu") + len("timer/vpmu") + 4 + 8


def reload_tsc_frequency(name, directory, *options):
    """Load a fixture, and return the frequency in a state saved from that."""
    with Bench([*TCG_MODELS[name].words(), "-S", *options, *INCOMING],
               directory) as bench:
        load(bench, directory, name)
        state = save(bench, directory / "again")
        check_armed(bench)
    return int.from_bytes(state[find_tsc_frequency(state):][:8])


def test_a_loaded_guest_keeps_its_tsc_frequency(tmp_path):
    assert reload_tsc_frequency("x86-clock", tmp_path,
                                *CLOCK_OPTIONS) == 1_500_000_000


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it reads the TSC")
def test_a_state_without_our_clock_keeps_the_hosts_tsc_frequency(tmp_path):
    subprocess.run(["cc", "-O2", "-o", tmp_path / "host-ticks",
                    PROGRAMS / "host-ticks.c"], check=True)
    expected_hz = int(subprocess.check_output([tmp_path / "host-ticks"]))
    assert reload_tsc_frequency("x86-stock-tsc", tmp_path) == pytest.approx(
        expected_hz, rel=0.01)


def test_a_tsc_frequency_of_0_is_refused(tmp_path):
    state = bytearray(fixture("x86-clock"))
    offset = find_tsc_frequency(state)
    state[offset:offset + 8] = bytes(8)
    assert "frequency of 0 Hz" in refusal(
        TCG_MODELS["x86-clock"].words() + CLOCK_OPTIONS, tmp_path, state)


@pytest.mark.parametrize("setting", ["sme=off", "pauth=off"])
def test_an_old_max_is_refused_by_one_with_fewer_features(setting, tmp_path):
    assert "of device 'cpu'" in refusal(
        TCG_MODELS["arm-max-tcg"].words(setting), tmp_path,
        fixture("arm-max-tcg"))


def test_riscvs_old_layout_keeps_its_registers_and_timer(tmp_path):
    def read_csr(name):
        return int(re.search(rf"(?m)^ {name} +(\w+)",
                             bench.monitor("info registers"))[1], 16)

    with start_tcg_model("riscv-max-tcg", tmp_path) as bench:
        load(bench, tmp_path, "riscv-max-tcg")
        assert {name: (number, read_csr(name))
                for name, (number, _) in RISCV_CSRS.items()} == RISCV_CSRS
        assert int(bench.qtest("readq", MTIMECMP[0]), 16) == MTIMECMP[1]

        def is_timer_pending():
            return read_csr("mip") >> 7 & 1

        assert not is_timer_pending()
        # The reset vector gets "j .", as the fixture has no firmware.
        bench.qtest("writel 0x1000 0x6f")
        bench.command("cont")
        wait_until(is_timer_pending, "the machine timer's interrupt")


def test_an_idle_power_vcpu_wakes_and_a_stopped_one_stays_stopped(tmp_path):
    def is_stopped(index):
        arguments, results = 0x3000, 0x3100
        bench.qtest("writel", arguments, index)
        bench.qtest("rtas query-cpu-stopped-state 1", arguments, 2, results)
        return bench.readl(results + 4) == 0

    with start_tcg_model("power9-idle", tmp_path) as bench:
        load(bench, tmp_path, "power9-idle")
        write_idle_program(bench)
        assert [is_stopped(0), is_stopped(1)] == [False, True]
        bench.command("cont")
        wait_until(lambda: bench.readl(TICK_COUNT) >= 3, "decrementer ticks")


def test_the_ports_fixture_loads_and_counts_on(tmp_path):
    with Bench(port_words() + INCOMING, tmp_path) as bench:
        load(bench, tmp_path, "dwc-pcie")
        bench.command("pmu-inject-pcie", id="dwc", event=0x21, count=1)
        des = bench.find_des()
        assert (bench.readl(des + 0x18) << 32 | bench.readl(des + 0x14) ==
                PORT_PAYLOAD + 1)


def test_a_loaded_port_takes_a_clear_command_literally(tmp_path):
    """The fixture's lane counter was started by the enable field."""
    with Bench(port_words() + INCOMING, tmp_path) as bench:
        load(bench, tmp_path, "dwc-pcie-lanes")
        control = bench.find_des() + 0x08
        bench.qtest("writel", control, LANE_EVENT | 1)
        assert bench.readl(control) == LANE_EVENT | 1 << 7


def test_the_smmus_fixture_loads_and_counts_on(tmp_path):
    with Bench(smmu_words() + INCOMING, tmp_path) as bench:
        load(bench, tmp_path, "smmu")
        bench.qtest("pmu-inject smmu tlb_miss stream8 5")
        assert [int(bench.qtest("pmu-read smmu pmcg", offset), 16)
                for offset in (0x00c, 0xc80)] == [3, 8]


@pytest.mark.parametrize("name", ["pmuv3p1", "nehalem", "skylake", "zen"])
def test_a_fixture_loads_where_the_launcher_adds_precision(name, tmp_path):
    with Bench(MODELS[name].words("vpmu-precise=auto") + INCOMING,
               tmp_path) as bench:
        load(bench, tmp_path, name)
        check_armed(bench)


def test_the_fixture_with_a_pending_interrupt_keeps_it(tmp_path):
    with Bench(MODELS["power9"].words() + INCOMING, tmp_path) as bench:
        load(bench, tmp_path, "power9-inputs")
        again = save(bench, tmp_path / "again")
    # The version; no pins, which POWER9 does not keep; PPC_INTERRUPT_EXT.
    assert b"ppc-vpmu/inputs" + b"".join(
        number.to_bytes(4) for number in (1, 0, 8)) in again


@each_model
def test_truncated(model, tmp_path):
    state = fixture(model.name)
    for rest in (14, 40):
        errors = refusal(model.words(), tmp_path,
                         state[:state.index(b"cpu/vpmu") + rest])
        assert "of device 'cpu'" in errors and END_OF_FILE in errors


@pytest.mark.parametrize("name, width, top", [
    ("p6", 40, 40), ("p4", 40, 40), ("skylake", 48, 48), ("zen", 48, 48),
    ("power9", 32, 31), ("mpc7450", 32, 31), ("ultra3", 32, 32),
    ("pmuv3", 32, 32),
])
def test_a_counter_out_of_range(tmp_path, name, width, top):
    before, marker, after = fixture(name).partition(b"cpu/vpmu")
    value = 2**top - 3
    assert value.to_bytes(8) in after
    after = after.replace(value.to_bytes(8), (value | 1 << width).to_bytes(8))
    assert "does not fit" in refusal(MODELS[name].words(), tmp_path,
                                     before + marker + after)


@pytest.mark.parametrize("saved, loading", [
    ("p6", "k7"), ("p6", "p4"), ("p4", "p6"), ("haswell", "broadwell"),
    ("zen", "perfmon-v2"), ("power9", "power10"), ("ultra3", "ultra4-plus"),
    ("niagara2", "niagara1"), ("pmuv3", "pmuv3p1"),
])
def test_another_models(tmp_path, saved, loading):
    assert "the saved PMU" in refusal(MODELS[loading].words(), tmp_path,
                                      fixture(saved))


@pytest.mark.parametrize("name", ["nehalem", "power9", "ultra3", "pmuv3"])
def test_a_cpu_without_a_pmu(tmp_path, name):
    assert "add vpmu=on" in refusal(MODELS[name].words("vpmu=off"), tmp_path,
                                    fixture(name))


def test_the_port_refuses(tmp_path):
    state = fixture("dwc-pcie")
    assert "time-counter-bits" in refusal(port_words("time-counter-bits=32"),
                                          tmp_path, state)
    assert "Failed to load dwc" in refusal(
        port_words(), tmp_path,
        state[:state.index(PORT_PAYLOAD.to_bytes(8)) + 4])
