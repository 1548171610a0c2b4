# SPDX-License-Identifier: GPL-2.0-or-later
"""The fixtures of saved state.  Run this to write those that are missing.

A fixture has the devices' state but no memory, and so no firmware.
"""

import lzma
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from harness import TOP, wait_until
from models import MODELS, Bench, port_words, smmu_words

FIXTURES = TOP / "tests/fixtures"

# Such a stream has no configuration section.
HEADLESS = ["-global", "migration.send-configuration=off"]

LANE_EVENT = 0x70c << 16
PORT_PAYLOAD = 0x123456789

# Parts that a stream has only if they were used: a model, and its registers.
UNITS = {
    "amd-l3": ("zen", {0xc001023a: 0xff0f000000400106, 0xc001023b: 2**47 + 5}),
    "haswell-lbr": ("haswell", {0x1c8: 0x2c4, 0x1c9: 15, 0x68f: 5 << 61 | 7,
                                0x6cf: 2**64 - 9}),
    "skylake-lbr": ("skylake", {0x1c9: 31, 0x69f: 2**64 - 7, 0x6df: 9,
                                0xddf: 2**63 + 3}),
    "amd-fabric": ("perfmon-v2", {0xc001025e: 0x740fe1f, 0xc001025f: 2**47}),
    "amd-lbr": ("perfmon-v2", {0xc000010e: 0x1fd, 0xc000010f: 0x40,
                               0xc001031e: 2**63 + 7, 0xc001031f: 2**63 + 9}),
    "ibs-op": ("ibs", {0xc0011033: 0x500060100, 0xc0011034: 0x401000}),
    "arch-lbr": ("sapphire-rapids", {0x14ce: 0x7f0007, 0x151f: 7, 0x161f: 9,
                                     0x121f: 2**63 + (5 << 56)}),
    "metrics": ("icelake", {0x30c: 2550, 0x329: 0x502d1e64}),
    "pebs-5": ("sapphire-rapids", {0x600: 2**64 - 4096, 0x3f1: 2**33 + 1,
                                   0x3f2: 0x1f00000b, 0x3f6: 30}),
    "spe-buffer": ("spe", {0x9a1: 0x40001040, 0x9a0: 0x40002001, 0x993: 0x1001,
                           0x992: 77, 0x994: 0x20006, 0x996: 30, 0x990: 0x3b}),
    "brbe-controls": ("brbe", {0x21900: 0xc0013b, 0x21901: 0x7e0000,
                               0x21911: 0x401000, 0x991: 0x40}),
}

# Counter 3 counts the TLB misses of stream 8, and is two short of overflowing.
SMMU = {0x00c: 2**32 - 2, 0x40c: 2, 0xa0c: 8, 0xc00: 8, 0xe04: 1}


# The fixtures that were saved under TCG, where a CPU has all of its features.
TCG_MODELS = {
    "arm-max-tcg": replace(MODELS["pmuv3p5"], accel="tcg"),
    "power9-idle": replace(MODELS["power9"], accel="tcg", vcpu_count=2),
    "riscv-max-tcg": replace(MODELS["sscofpmf"], accel="tcg", cpu="max"),
    "x86-clock": replace(MODELS["skylake"], accel="tcg", vcpu_count=2),
    "x86-stock-tsc": replace(MODELS["skylake"], accel="tcg"),
}

# Only "x86-clock" has vpmu's clock, with this TSC, and its order of vCPUs.
CLOCK_OPTIONS = ["-icount", "shift=2"]
CLOCK_SETTING = "tsc-frequency=1500000000"

# The memory of "power9-idle", as words by address.  vCPU 0 increments the word
# at TICK_COUNT in each decrementer interrupt, and waits in H_CEDE in between.
# vCPU 1 is never started.
TICK_COUNT = 0x2000
IDLE_NIP = 0x91c
IDLE_PROGRAM = {
    0x100: [0x48000902],                # ba 0x900
    0x900: [0x3c600100, 0x7c7603a6,     # lis r3, 0x100; mtdec r3
            0x80a02000, 0x38a50001,     # lwz r5, TICK_COUNT(0); addi r5, r5, 1
            0x90a02000,                 # stw r5, TICK_COUNT(0)
            0x386000e0, 0x44000022,     # li r3, H_CEDE; sc 1
            0x48000000],                # b .
}

# The CSRs of "riscv-max-tcg": those whose layout has changed since, and their
# neighbours in the stream.  mstatus comes first, to enable the F and V units.
RISCV_CSRS = {
    "mstatus": (0x300, 0x8000000a00006600), "frm": (0x002, 3),
    "vstart": (0x008, 5), "vxsat": (0x009, 1), "vxrm": (0x00a, 2),
    "senvcfg": (0x10a, 1),
    "sscratch": (0x140, 0x1122334455667788), "stimecmp": (0x14d, 2**62 + 9),
    "siselect": (0x150, 0x31), "vsscratch": (0x240, 2**63 + 7),
    "vsiselect": (0x250, 0x32), "mcounteren": (0x306, 5),
    "mscratch": (0x340, 0x8877665544332211), "mtval": (0x343, 2**40 + 3),
    "mtval2": (0x34b, 2**41 + 1), "miselect": (0x350, 0x33),
    "pmpaddr15": (0x3bf, 0x20000fff), "pmpcfg2": (0x3a2, 0x1b << 56),
    "hvictl": (0x609, 0x40050103), "tselect": (0x7a0, 1),
    "tdata2": (0x7a2, 0x80002468),
}
# Its mtimecmp is 0.1 s, at 10 MHz.
MTIMECMP = 0x2004000, 1_000_000


def write_idle_program(bench):
    for address, words in IDLE_PROGRAM.items():
        for index, word in enumerate(words):
            bench.qtest("writel", address + 4 * index, word)


def run_until_idle(bench):
    def is_stopped_while_idle():
        bench.command("cont")
        wait_until(lambda: bench.readl(TICK_COUNT) > 1, "a decrementer tick")
        bench.command("stop")
        return f"NIP {IDLE_NIP:016x}" in bench.monitor("info registers")

    write_idle_program(bench)
    wait_until(is_stopped_while_idle, "H_CEDE")


def get_tcg_state(name, directory, qemu):
    model = TCG_MODELS[name]
    words = (model.words(CLOCK_SETTING, qemu=qemu) + CLOCK_OPTIONS
             if name == "x86-clock" else model.words(qemu=qemu))
    with Bench([*words, "-S"], directory) as bench:
        if name == "power9-idle":
            run_until_idle(bench)
        else:
            bench.write(*model.arming)
        if name == "riscv-max-tcg":
            for number, value in RISCV_CSRS.values():
                bench.qtest("csr set_csr 0", number, value)
            bench.qtest("writeq", *MTIMECMP)
        return save(bench, directory / "state")


def save(bench, path):
    bench.command("stop")
    bench.command("xen-save-devices-state", filename=str(path), live=False)
    return path.read_bytes()


def fixture(name):
    return lzma.decompress((FIXTURES / f"{name}.xz").read_bytes())


def state_of(name, directory, qemu=None):
    if name in TCG_MODELS:
        return get_tcg_state(name, directory, qemu)
    if name == "power9-inputs":
        with Bench(MODELS["power9"].words(qemu=qemu), directory) as bench:
            bench.write(*MODELS["power9"].arming)
            cpu = bench.command("query-cpus-fast")[0]["qom-path"]
            bench.qtest("set_irq_in", cpu, "unnamed-gpio-in", 0, 1)
            return save(bench, directory / "state")
    if name in UNITS:
        model, writes = UNITS[name]
        with Bench(MODELS[model].words(qemu=qemu), directory) as bench:
            bench.write(*((MODELS[model].space, *write)
                          for write in writes.items()))
            return save(bench, directory / "state")
    if name == "smmu":
        with Bench(smmu_words(qemu=qemu), directory) as bench:
            bench.write(*(("pmcg", *write) for write in SMMU.items()),
                        cpu="smmu")
            return save(bench, directory / "state")
    if name in MODELS:
        with Bench(MODELS[name].words(qemu=qemu), directory) as bench:
            bench.write(*MODELS[name].arming)
            return save(bench, directory / "state")
    with Bench(port_words(qemu=qemu), directory) as bench:
        if name == "dwc-pcie-lanes":
            bench.qtest("writel", bench.find_des() + 0x08, LANE_EVENT | 3 << 2)
        bench.qtest("writel", bench.find_des() + 0x10, 0x21000001)
        bench.command("pmu-inject-pcie", id="dwc", event=0x21,
                      count=PORT_PAYLOAD)
        return save(bench, directory / "state")


def main(qemu=None, *names):
    """With arguments: the QEMU that is to write them, and which."""
    for name in names or [*MODELS, *UNITS, *TCG_MODELS, "dwc-pcie",
                          "dwc-pcie-lanes", "power9-inputs", "smmu"]:
        path = FIXTURES / f"{name}.xz"
        if not path.exists():
            with tempfile.TemporaryDirectory() as directory:
                path.write_bytes(lzma.compress(
                    state_of(name, Path(directory), qemu)))
            print(path)


if __name__ == "__main__":
    main(*sys.argv[1:])
