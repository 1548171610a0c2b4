# SPDX-License-Identifier: GPL-2.0-or-later
"""What docs/devel/architecture.md says of who calls whom."""

import graphlib
import json
import os
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from harness import TOP, built

MAX_SOURCE_FILES = 25


def read_symbols(objects, selection):
    """Return the global symbols of each source in `objects`."""
    symbols = defaultdict(set)
    for line in subprocess.check_output(
            ["nm", "--extern-only", "--print-file-name", selection,
             *objects.values()], text=True).splitlines():
        symbols[Path(line.split(":")[0])].add(line.split()[-1])
    return {source: symbols[path] for source, path in objects.items()}


def find_objects(build, library_pattern):
    """Return the object file of each of our sources, by its relative path."""
    objects = {}
    for entry in json.loads(Path(build, "compile_commands.json").read_text()):
        if re.search(library_pattern, entry["output"]):
            source = Path(build, entry["file"]).resolve()
            if source.is_relative_to(TOP):
                objects[source.relative_to(TOP)] = Path(build, entry["output"])
    return objects


def find_calls(objects):
    """Return the pairs of sources of which the first uses the second."""
    defined = read_symbols(objects, "--defined-only")
    used = read_symbols(objects, "--undefined-only")
    return {(caller, callee) for caller in objects for callee in objects
            if used[caller] & defined[callee]}


def find_qemu_calls(target):
    built("qemu", target)
    objects = find_objects(built("tree")["build"], f"libvpmu-(system|{target})")
    return find_calls(objects)


def check_no_cycles(calls, tree):
    """In each directory, a subdirectory counts as one node."""
    graphs = defaultdict(graphlib.TopologicalSorter)
    for caller, callee in calls:
        directory = Path(os.path.commonpath([caller, callee]))
        if directory.is_relative_to(tree):
            graphs[directory].add(caller.relative_to(directory).parts[0],
                                  callee.relative_to(directory).parts[0])
    assert graphs
    for graph in graphs.values():
        graph.prepare()


@pytest.mark.parametrize("target", ["x86_64", "aarch64", "ppc64", "riscv64",
                                    "sparc64"])
def test_the_overlay_has_no_call_cycle(target):
    calls = find_qemu_calls(target)
    for tree in "accel/tcg/pmu", "hw/pmu", "hw/virtio", "target":
        check_no_cycles(calls, tree)


def test_the_core_calls_neither_the_engine_nor_a_target():
    pairs = {(caller.parts[0], callee.parts[0])
             for caller, callee in find_qemu_calls("x86_64")}
    assert {pair for pair in pairs if len(set(pair)) == 2} == {
        ("accel", "hw"), ("target", "hw"), ("target", "accel")}


def test_the_launcher_has_no_call_cycle():
    objects = find_objects(built("launcher")["build"], r"/vpmu\.p/")
    check_no_cycles(find_calls(objects), "tools/vpmu")


def test_the_init_has_no_call_cycle(tmp_path):
    objects = {source.relative_to(TOP): tmp_path / f"{index}.o" for
               index, source in enumerate((TOP / "guest/init").rglob("*.c"))}
    for source, path in objects.items():
        subprocess.check_call(["cc", "-std=gnu2x", "-c", "-D_GNU_SOURCE",
                               "-o", path, source], cwd=TOP)
    check_no_cycles(find_calls(objects), "guest/init")


def test_no_directory_has_too_many_sources():
    file_counts = Counter(
        path.parent.relative_to(TOP)
        for tree in ("accel", "guest", "hw", "include", "target", "tools")
        for path in (TOP / tree).rglob("*")
        if path.suffix in (".c", ".h", ".inc"))
    assert file_counts
    assert {directory: count for directory, count in file_counts.items()
            if count > MAX_SOURCE_FILES} == {}


def test_the_overlap_assertion_names_every_cflag():
    """A cflag that a new QEMU adds must be in tcg-compat.h's assertion."""
    header = Path(built("tree")["src"], "include/exec/translation-block.h")
    defined = set(re.findall(r"#define (CF_\w+) +0x", header.read_text()))
    asserted = re.search(r"(?s)#define PMU_QEMU_CFLAGS(.*?)\n\n",
                         (TOP / "accel/tcg/pmu/tcg-compat.h").read_text())[1]
    assert "CF_STEP_ATOMIC" in defined
    assert set(re.findall(r"CF_\w+", asserted)) == defined


def test_only_the_overlay_is_c23_with_warnings_as_errors():
    build = Path(built("headers")["build"])
    flags = {True: set(), False: set()}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = (build / entry["file"]).resolve()
        if source.suffix == ".c" and "tests" not in Path(entry["output"]).parts:
            words = entry["command"].split()
            flags[source.is_relative_to(TOP)].add(tuple(
                [word for word in words if re.fullmatch(pattern, word)][-1]
                for pattern in ("-std=.*", "-W(no-)?error")))
    assert flags[True] == {("-std=gnu23", "-Werror")}
    assert {errors for _, errors in flags[False]} == {"-Wno-error"}
