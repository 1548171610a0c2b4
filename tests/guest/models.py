# SPDX-License-Identifier: GPL-2.0-or-later
"""Each register model, and a QEMU in which to drive it with no guest."""

import socket
from dataclasses import dataclass, replace

from harness import LIMIT, Qemu, built


@dataclass(frozen=True)
class Model:
    name: str
    cpu: str
    # Writes after which a counter of user instructions interrupts in three.
    arming: tuple
    target: str = "x86_64"
    board: str = "pc-i440fx-10.0"
    memory: str = "16M"
    accel: str = "qtest"
    vcpu_count: int = 1

    @property
    def space(self):
        """That of its privileged registers."""
        return self.arming[-1][0]

    def words(self, *settings, qemu=None):
        return [qemu or built("qemu", self.target)["qemu"], "-nodefaults",
                "-display", "none", "-accel", self.accel, "-M", self.board,
                "-m", self.memory, "-smp", str(self.vcpu_count),
                "-cpu", ",".join([self.cpu, "vpmu=on", *settings])]

    def __str__(self):
        return self.name


LVTPC = ("apic", 0x340, 0x400)
INTEL = (LVTPC, ("msr", 0xc1, -3), ("msr", 0x186, 0x5100c0))
AMD = (LVTPC, ("msr", 0xc0010004, 2**48 - 3), ("msr", 0xc0010000, 0x5100c0))
P4 = (LVTPC, ("msr", 0x3b8, 0x4000204), ("msr", 0x30c, 2**40 - 3),
      ("msr", 0x36c, 0x4039000))
POWER = (("spr", 798, 0x2000000), ("spr", 787, 2**31 - 3),
         ("spr", 795, 0x44008011))
MPC7450 = (("spr", 953, 2**31 - 3), ("spr", 952, 0x44008080))
ARM = (("sysreg", 0x3ec0, 0x80000008), ("sysreg", 0x3e80, 2**32 - 3),
       ("sysreg", 0x09e1, 1), ("sysreg", 0x39c1, 1), ("sysreg", 0x39c0, 1))
RISCV = (("csr", 0x320, 5), ("csr", 0xb03, 2**64 - 3),
         ("csr", 0x323, 0x6c << 56 | 2))

PSERIES = ("pseries-10.0,cap-cfpc=broken,cap-sbbc=broken,cap-ibs=broken,"
           "cap-ccf-assist=off")


def sparc(name, cpu, pcr):
    return Model(name, f"Sun-UltraSparc-{cpu}",
                 (("asr", 17, 2**64 - (3 << 32)), ("asr", 16, pcr)),
                 "sparc64", "sun4u")


MODELS = {model.name: model for model in [
    Model("p6", "pentium3", INTEL),
    Model("p4", "pentium4", P4),
    Model("core2", "core2duo", INTEL),
    Model("nehalem", "Nehalem", INTEL),
    Model("westmere", "Westmere", INTEL),
    Model("sandybridge", "SandyBridge", INTEL),
    Model("haswell", "Haswell", INTEL),
    Model("broadwell", "Broadwell", INTEL),
    Model("skylake", "Skylake-Client", INTEL),
    Model("icelake", "Icelake-Server-v4", INTEL),
    Model("sapphire-rapids", "SapphireRapids", INTEL),
    Model("k7", "athlon", AMD),
    Model("zen", "EPYC", AMD),
    Model("perfmon-v2", "EPYC-Genoa", AMD + (("msr", 0xc0000301, 1),)),
    *(Model(cpu, cpu, POWER, "ppc64", PSERIES, "512M")
      for cpu in ("power8", "power9", "power10")),
    Model("mpc7450", "7450", MPC7450, "ppc64", "mac99", "64M"),
    sparc("ultra3", "III", 0x944),
    sparc("ultra4-plus", "IV-plus", 0x944),
    sparc("niagara1", "T1", 0x4),
    sparc("niagara2", "T2", 0x2ff << 19 | 0x34),
    *(Model(name, cpu, ARM, "aarch64", "virt-10.0") for name, cpu in [
        ("pmuv3", "cortex-a57"), ("pmuv3p1", "neoverse-n1"),
        ("pmuv3p5", "max")]),
    Model("sscofpmf", "rv64", RISCV, "riscv64", "virt"),
    Model("sscofpmf-rv32", "rv32", (("csr", 0xb83, 2**32 - 1),
                                    ("csr", 0x723, 0x6c << 24), *RISCV),
          "riscv64", "virt"),
]}

# Those whose CPU has precise sampling only if it is asked for.
MODELS |= {name: replace(MODELS[base], name=name,
                         cpu=f"{MODELS[base].cpu},vpmu-precise=on")
           for name, base in [("pebs-1", "nehalem"), ("pebs-3", "skylake"),
                              ("ibs", "perfmon-v2")]}
MODELS |= {name: replace(MODELS["pmuv3"], name=name, cpu=cpu) for name, cpu in [
    ("spe", "neoverse-n2,vpmu-precise=on"),
    ("brbe", "max,vpmu-precise=on,vpmu-brbe=on")]}

# The port on q35.  Its config space is at CONFIG once find_des() has run.
PORT = Model("dwc-pcie", "Nehalem", (), board="pc-q35-10.0")
CONFIG = 0xb0008000


def port_words(*settings, qemu=None):
    return PORT.words(qemu=qemu) + ["-device", ",".join(
        ["dwc-pcie-root-port,id=dwc,addr=1,chassis=1", *settings])]


def smmu_words(*settings, qemu=None):
    return MODELS["pmuv3"].words(qemu=qemu) + [
        "-M", "iommu=smmuv3", "-device", ",".join(["smmuv3-pmcg,id=smmu",
                                                   *settings])]


class Bench(Qemu):
    """A QEMU under both QMP and qtest."""

    def __init__(self, words, directory):
        path, console = directory / "qtest", directory / "console"
        self.user = "el0" if words[0].endswith("aarch64") else "user"
        console.unlink(missing_ok=True)
        super().__init__([*words, "-qtest", f"unix:{path},server=on,wait=off",
                          "-qtest-log", "none"], console)
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(LIMIT)
            connection.connect(str(path))
            self.stream = connection.makefile("rw")

    def qtest(self, *words):
        """Returns what follows "OK"."""
        print(*words, file=self.stream, flush=True)
        reply = self.stream.readline()
        assert reply.startswith("OK"), (words, reply, self.output())
        return reply[2:].strip()

    def write(self, *writes, cpu=0):
        for write in writes:
            assert self.qtest("pmu-write", cpu, *write) == "", write

    def inject(self, count, event="instructions", cpu=0):
        self.command("pmu-inject", event=event, level=self.user, count=count,
                     **{"cpu-index": cpu})

    def pmu(self, cpu=0):
        return self.command("query-pmu")[cpu]

    def counter(self, cpu=0):
        """The one that Model.arming starts."""
        return min((counter for counter in self.pmu(cpu)["counters"]
                    if counter.get("event") == "instructions"),
                   key=lambda counter: counter["to-overflow"])

    def find_des(self):
        """Returns the address of the port's vendor-specific capability."""
        self.qtest("outl 0xcf8 0x80000060")
        self.qtest("outl 0xcfc 0xb0000001")
        at = 0x100
        while (header := self.readl(CONFIG + at)) & 0xffff != 0xb:
            at = header >> 20
            assert 0x100 < at < 0xfff
        return CONFIG + at

    def readl(self, address):
        return int(self.qtest("readl", address), 16)


class Client:
    """A connection to the launcher's --qmp."""

    command = Qemu.command

    def __init__(self, path):
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(LIMIT)
            connection.connect(str(path))
            self.qmp = connection.makefile("rw")
        self.qmp.readline()
        self.command("qmp_capabilities")

    def output(self):
        return "QEMU closed the connection"

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.qmp.close()


def stats(qemu, cpu=0):
    results = qemu.command("query-stats", target="vcpu",
                           providers=[{"provider": "vpmu"}])
    results.sort(key=lambda result: result["qom-path"])
    return {stat["name"]: stat["value"] for stat in results[cpu]["stats"]}


def check_armed(bench):
    assert bench.counter()["to-overflow"] == 3
    bench.inject(2)
    assert not bench.pmu()["interrupt-pending"]
    # A Pentium 4 interrupts at the event after the overflow.
    bench.inject(2)
    assert bench.pmu()["interrupt-pending"]
