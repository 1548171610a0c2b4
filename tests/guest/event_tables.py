# SPDX-License-Identifier: GPL-2.0-or-later
"""The events that perf and Linux name, read from their source."""

import json
import re
from pathlib import Path

from harness import built

CACHE_ROW = re.compile(
    r"\[ *C\((\w+) *\) *\]\s*=\s*(?:\{\s*)?(0x\w+)?(?:, *(PIC_\w+))?")


def source(path):
    return Path(built("linux")["source"], path)


def json_events(directory):
    for file in sorted(source(f"tools/perf/pmu-events/arch/{directory}")
                       .glob("*.json")):
        entries = json.loads(file.read_text())
        for entry in entries if isinstance(entries, list) else []:
            if "Unit" not in entry and "MetricExpr" not in entry:
                yield entry


def number(entry, field):
    return int(entry.get(field, "0").split(",")[0], 0)


def perf_x86(directory):
    """Yields a name, a selector and an offcore response."""
    for entry in json_events(f"x86/{directory}"):
        code = number(entry, "EventCode")
        # Event 0 stands for the fixed counters.
        if "EventName" in entry and (code or "amd" in directory):
            yield entry["EventName"].lower(), (
                code & 0xff | code >> 8 << 32 | number(entry, "UMask") << 8 |
                number(entry, "EdgeDetect") << 18 |
                number(entry, "Invert") << 23 |
                number(entry, "CounterMask") << 24), number(entry, "MSRValue")


def perf_power(directory):
    for entry in json_events(f"powerpc/{directory}"):
        yield entry["EventName"].lower(), number(entry, "EventCode")


def perf_arm(directory):
    standard = {entry["EventName"].lower(): entry
                for entry in json_events("arm64")}
    for entry in json_events(f"arm64/{directory}"):
        entry = standard.get(entry.get("ArchStdEvent", "").lower(), entry)
        if "EventCode" in entry:
            yield entry["EventName"].lower(), number(entry, "EventCode")


def initializer(path, table):
    return re.search(rf"(?s)\b{table}\b[^;=]*=\s*\{{(.*?)\n\}};",
                     source(path).read_text())[1]


def linux_table(path, table):
    """
    Of generic events, or of cache events.  Yields a name such as
    "linux.l1d.op_read.result_miss", a code, and on SPARC a counter.
    """
    text = re.sub(r"\[PERF_COUNT_HW_(\w+)\]", r"[C(GENERIC)]= [C(\1)]",
                  initializer(path, table))
    cache = op = ""
    for key, code, counter in CACHE_ROW.findall(text):
        if code and int(code, 16) or counter:
            name = ".".join(filter(None, ["linux", cache, op, key]))
            yield name.lower(), int(code, 16), counter
        elif key.startswith("OP_"):
            op = key
        elif not key.startswith("RESULT_") and not code:
            cache, op = key, ""


def linux_power(generation):
    text = source(f"arch/powerpc/perf/{generation}-events-list.h").read_text()
    for name, code in re.findall(r"EVENT\((PM_\w+),\s*(0x\w+)", text):
        yield name.lower(), int(code, 16)


def linux_mpc7450():
    """Its cache table has only numbers, and the alternatives only comments."""
    path = "arch/powerpc/perf/mpc7450-pmu.c"
    for name, code, _ in linux_table(path, "mpc7450_generic_events"):
        yield name, code
    for table in "mpc7450_cache_events", "event_alternatives":
        for line in initializer(path, table).splitlines():
            name = re.search(r"PM_\w+|OP_\w+|$", line)[0].lower()
            for code in re.findall(r"0x\w+", line):
                yield name, int(code, 16)
