# SPDX-License-Identifier: GPL-2.0-or-later
"""Run this to write the pages of docs/reference/events/ from the models."""

import tempfile
from dataclasses import replace
from pathlib import Path

from harness import TOP
from models import MODELS, Bench

HEAD = """# {title} events

`tests/guest/event_pages.py` writes this page from the models' own tables, which
`vpmu list MACHINE` prints too. [Counting](../counting.md) defines the events,
and [{page}](../{page}.md) says how to read a code. Codes are hexadecimal. An
event in italics is modelled. Stalls count only while cycles include them.
"""

# For each page: its title, and its columns' titles with a model for each.
PAGES = {
    "intel": ("Intel", "x86", {
        "P6": "p6", "Core 2": "core2", "Nehalem, Westmere": "nehalem",
        "Sandy Bridge, Ivy Bridge": "sandybridge", "Haswell": "haswell",
        "Broadwell": "broadwell", "Skylake": "skylake", "Ice Lake": "icelake",
        "Sapphire Rapids": "sapphire-rapids"}),
    "pentium4": ("Pentium 4", "x86-shared", {"Codes": "p4"}),
    "amd": ("AMD", "x86", {"K7 to family 16h": "k7", "Zen 1": "zen",
                           "Zen 2 and 3": "EPYC-Rome", "Zen 4": "perfmon-v2"}),
    "power": ("PowerPC", "power", {"POWER8": "power8", "POWER9": "power9",
                                   "POWER10": "power10", "MPC7450": "mpc7450"}),
    "sparc": ("SPARC", "sparc", {"ultra3": "ultra3", "ultra4+": "ultra4-plus",
                                 "niagara1": "niagara1",
                                 "niagara2": "niagara2"}),
    "arm": ("Arm", "arm", {"Cortex-A53": "cortex-a53", "Cortex-A57": "pmuv3",
                           "Neoverse N1": "pmuv3p1", "Neoverse N2": "spe",
                           "max": "pmuv3p5"}),
    "riscv": ("RISC-V", "riscv", {"Codes": "sscofpmf"}),
}


def path_of(name):
    return TOP / f"docs/reference/events/{name}.md"


def text_of(name, directory):
    title, page, columns = PAGES[name]
    rows = {}
    for column, model in columns.items():
        model = MODELS.get(model) or replace(
            MODELS["zen" if name == "amd" else "pmuv3"], cpu=model)
        precise = ["vpmu-precise=auto"] * (model.target == "x86_64")
        with Bench(model.words("vpmu-cycles=penalties", *precise),
                   directory) as bench:
            events = bench.command("query-pmu-events")
        # Of two rows with one code, the first is the one that counts.
        for code, event in sorted({event["code"]: event for event in
                                   events[::-1] if "code" in event}.items()):
            rows.setdefault((event["kind"], event["event"]), {}).setdefault(
                column, []).append(f"{code:x}")

    table = [["Counts", *columns], ["---"] * (1 + len(columns))] + [
        [counts if kind == "exact" else f"*{counts}*",
         *(" ".join(codes.get(column, [])) for column in columns)]
        for (kind, counts), codes in sorted(rows.items())]
    return HEAD.format(title=title, page=page) + "\n" + "".join(
        f"| {' | '.join(row)} |\n" for row in table)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for each in PAGES:
            path_of(each).write_text(text_of(each, Path(scratch)))
