# SPDX-License-Identifier: GPL-2.0-or-later
"""
Select each event that perf or Linux names, and see what it counts.

Run this file to write the launcher's table of the names of absent events.
"""

import re
import tempfile
from dataclasses import replace
from pathlib import Path

import event_tables as tables
from absent_events import ABSENT_RESPONSES
from harness import TOP
from models import MODELS, Bench

NAMES_FILE = TOP / "tools/vpmu/session/absent-events.txt"
MAX_NAMES_PER_CODE = 3

INTEL, AMD = "arch/x86/events/intel/core.c", "arch/x86/events/amd/core.c"
USR_EN = 0x410000
ANY_READ = 0x13f_ff01 | 1 << 32
OFFCORE_CODES = 0x1b7, 0x12a

# For each of our models: perf's directories, and Linux's tables.
X86 = {
    "p6": ("", "arch/x86/events/intel/p6.c",
           "p6_perfmon_event_map p6_hw_cache_event_ids"),
    "core2": ("", INTEL, "core2_hw_cache_event_ids"),
    "nehalem": ("nehalemep nehalemex", INTEL, "nehalem_hw_cache_event_ids"),
    "westmere": ("westmereep-dp westmereep-sp westmereex", INTEL,
                 "westmere_hw_cache_event_ids"),
    "sandybridge": ("sandybridge jaketown ivybridge ivytown", INTEL,
                    "snb_hw_cache_event_ids"),
    "haswell": ("haswell haswellx", INTEL, "hsw_hw_cache_event_ids"),
    "broadwell": ("broadwell broadwellde broadwellx", INTEL,
                  "hsw_hw_cache_event_ids"),
    "skylake": ("skylake skylakex cascadelakex", INTEL,
                "skl_hw_cache_event_ids"),
    "icelake": ("icelake icelakex tigerlake rocketlake", INTEL,
                ""),
    "sapphire-rapids": ("sapphirerapids emeraldrapids", INTEL,
                        "glc_hw_cache_event_ids"),
    "k7": ("", AMD, "amd_perfmon_event_map amd_hw_cache_event_ids"),
    "zen": ("amdzen1", AMD,
            "amd_zen1_perfmon_event_map amd_hw_cache_event_ids_f17h"),
    "perfmon-v2": ("amdzen2 amdzen3 amdzen4 amdzen5", AMD,
                   "amd_zen2_perfmon_event_map amd_zen4_perfmon_event_map "
                   "amd_hw_cache_event_ids_f17h"),
}

POWER = "power8", "power9", "power10"

# Linux's table, and the shifts of the two counters' events in PCR.
SPARC = {"ultra3": ("ultra3", (4, 11)), "ultra4-plus": ("ultra3", (4, 11)),
         "niagara1": ("niagara1", (4, None)), "niagara2": ("niagara2", (6, 19))}

ARM = {"cortex-a35": "arm/cortex-a35", "cortex-a53": "arm/cortex-a53",
       "cortex-a55": "arm/cortex-a55", "cortex-a57": "arm/cortex-a57-a72",
       "cortex-a76": "arm/cortex-a76", "cortex-a710": "arm/cortex-a710",
       "neoverse-n1": "arm/neoverse-n1", "neoverse-v1": "arm/neoverse-v1",
       "neoverse-n2": "arm/neoverse-n2-v2", "a64fx": "fujitsu/a64fx"}


class EventProbe:
    """
    Selects events on a PMU that has stalls.

    counts: from an event's name to what its codes count, None if nothing
    absent_codes: (model, code, name) for each that QEMU reports as absent
    silent_names: the events that count nothing, and are not reported
    """

    def __init__(self, model, directory, *setup_writes):
        self.words = model.words("vpmu-cycles=penalties")
        self.directory = directory
        self.setup_writes = setup_writes
        self.counts, self.absent_codes, self.silent_names = {}, set(), set()
        self.start_qemu()

    def start_qemu(self):
        self.bench = Bench(self.words, self.directory)
        self.bench.write(*self.setup_writes)
        self.reported = self.bench.command("query-pmu-unmodelled")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.bench.__exit__()

    def get_new_reports(self):
        known_count = len(self.reported)
        self.reported = self.bench.command("query-pmu-unmodelled")
        return self.reported[known_count:]

    def select(self, name, counter, *writes):
        self.bench.write(*writes)
        event = self.bench.pmu()["counters"][counter].get("event")
        self.counts.setdefault(name, set()).add(event)
        if event:
            return
        reports = self.get_new_reports()
        # QEMU reports each code once, and at most 64.
        if not reports and self.reported:
            self.bench.__exit__()
            self.start_qemu()
            self.bench.write(*writes)
            reports = self.get_new_reports()
        if reports:
            self.absent_codes.add((reports[-1]["model"], reports[-1]["code"],
                                   name))
        else:
            self.silent_names.add(name)


def probe_x86(model, directory):
    directories, path, names = X86[model]
    selector = 0xc0010000 if path == AMD else 0x186
    events = {(name, code, ANY_READ) for table in names.split()
              for name, code, _ in tables.linux_table(path, table)}
    for perf_directory in directories.split():
        events |= set(tables.perf_x86(perf_directory))

    with EventProbe(MODELS[model], directory) as probe:
        for name, code, response in sorted(events):
            writes = [("msr", selector, code | USR_EN | 1 << 17)]
            if path == INTEL and code in OFFCORE_CODES:
                # One Westmere's table calls local what Linux calls remote.
                if (re.search(ABSENT_RESPONSES, name) or
                        response & ~0xff == 0x2000):
                    continue
                writes.insert(0, ("msr", 0x1a6, response))
            probe.select(name, 0, *writes)
    return probe


def get_power_writes(generation, code):
    """As Linux's isa207_compute_mmcr(), for an event on its own."""
    n = max(code >> 16 & 0xf, 1) - 1
    if n >= 4:
        return n, ("spr", 798, 0)
    unit, marked = code >> 12 & 0xf, code >> 8 & 1
    mmcr1 = unit << 60 - 4 * n | (code & 0xff) << 24 - 8 * n
    mmcr1 |= ((code >> 11 & 1) << 35 - n if generation == "power8"
              else (code >> 10 & 3) << 38 - 2 * n)
    writes = [("spr", 798, mmcr1), ("spr", 786, marked)]
    if generation == "power10":
        writes += [("spr", 754, (code >> 45 & 0x7fff) << 49 - 15 * n),
                   ("spr", 785, (code >> 40 & 0x1f) << 3)]
    return n, *writes


def probe_power(model, directory):
    with EventProbe(MODELS[model], directory, ("spr", 795, 0)) as probe:
        for name, code in sorted({*tables.perf_power(model),
                                  *tables.linux_power(model)}):
            probe.select(name, *get_power_writes(model, code))
    return probe


def probe_mpc7450(directory):
    fields = [(952, 6), (952, 0), (956, 27), (956, 22), (956, 17), (956, 11)]
    with EventProbe(MODELS["mpc7450"], directory) as probe:
        for name, code in tables.linux_mpc7450():
            n = max(code >> 8, 1) - 1
            spr, shift = fields[n]
            probe.select(name, n, ("spr", 952, 0), ("spr", 956, 0),
                         ("spr", spr, (code & 0x7f) << shift))
    return probe


def probe_sparc(model, directory):
    path = "arch/sparc/kernel/perf_event.c"
    table, shifts = SPARC[model]
    with EventProbe(MODELS[model], directory) as probe:
        for kind in "perfmon_event_map", "cache_map":
            for name, code, pic in tables.linux_table(path, f"{table}_{kind}"):
                n = int(pic == "PIC_UPPER")
                probe.select(f"{model}.{name}", n,
                             ("asr", 16, 4 | code << (shifts[n] or 0)))
    return probe


def probe_arm(cpu, directory):
    with EventProbe(replace(MODELS["pmuv3"], cpu=cpu), directory,
                    ("sysreg", 0x39c1, 1), ("sysreg", 0x39c0, 1)) as probe:
        for name, code in tables.perf_arm(ARM[cpu]):
            probe.select(name, 0, ("sysreg", 0x3ec0, code))
    return probe


def get_perf_names(probe):
    """
    Return the absent codes that have a name of their own in perf's tables.
    perf has none for the MPC7450, and an offcore code has hundreds.
    """
    return {(model, code, name) for model, code, name in probe.absent_codes
            if model != "mpc7450" and not re.search(
                r"(^|\.)linux\.|^(offcore_response|ocr)\b", name)}


def write_names_file(directory):
    names = {}
    for probe_family, models in ((probe_x86, X86), (probe_power, POWER),
                                 (probe_arm, ARM)):
        for each in models:
            for model, code, name in get_perf_names(
                    probe_family(each, directory)):
                names.setdefault((model, code), set()).add(name)
    NAMES_FILE.write_text(
        "# MODEL CODE NAME, written by tests/guest/event_probes.py\n" + "".join(
            f"{model} {code:x} "
            f"{' or '.join(sorted(aliases)[:MAX_NAMES_PER_CODE])}\n"
            for (model, code), aliases in sorted(names.items())))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_names_file(Path(scratch))
