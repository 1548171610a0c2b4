# SPDX-License-Identifier: GPL-2.0-or-later
"""Run clang-tidy on those files that have not passed it as they now stand.

usage: tidy.py STAMPS JOBS BUILD FILE...

A file stands as it did if its command and its preprocessed text, comments
included, are the same.  Each that passes leaves a stamp of those in STAMPS.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CONFIG = Path(__file__).resolve().parents[1] / ".clang-tidy"
TIDY = ["clang-tidy-22", "--quiet", f"--config-file={CONFIG}"]
LENIENCE = ["-Wno-unknown-warning-option", "-Wno-unused-command-line-argument",
            "-Wno-gnu-variable-sized-type-not-at-end",
            "-Wno-missing-format-attribute"]
ONLY_GCC = re.compile(r"-f(trivial-auto-var-init|zero-call-used-regs|"
                      r"zero-init-padding-bits)=|-fno-link-libatomic")


def get_compile_commands(build: Path) -> dict[str, list[str]]:
    """
    For each source file, its command less its files.  Of several targets that
    is aarch64's: where the page size is a constant, the analyzer objects to
    QEMU's own TARGET_PAGE_MASK.
    """
    found = {}
    entries = json.loads((build / "compile_commands.json").read_text())
    entries.sort(key=lambda entry: "-aarch64-" in entry["output"])
    for entry in entries:
        words = shlex.split(entry["command"])
        source = os.path.realpath(build / entry["file"])
        found[source] = words[:words.index("-MD")] + [entry["file"]]
    return found


def check(command: list[str], build: Path, stamps: Path, tool: bytes) -> bool:
    text = subprocess.check_output([*command, "-E", "-C", "-dD"], cwd=build)
    key = hashlib.sha256(tool + shlex.join(command).encode() + text)
    stamp = stamps / key.hexdigest()
    if stamp.exists():
        return True
    flags = [word for word in command[1:-1] if not ONLY_GCC.match(word)]
    flags.append("--target=" + subprocess.check_output(
        [command[0], "-dumpmachine"], text=True).strip())
    result = subprocess.run([*TIDY, command[-1], "--", *flags, *LENIENCE],
                            cwd=build, capture_output=True, text=True)
    if result.returncode:
        print(result.stdout + result.stderr, end="")
        return False
    stamp.touch()
    return True


def main(stamps: str, jobs: str, build: str, *files: str) -> None:
    known = get_compile_commands(Path(build))
    tool = b"".join([subprocess.check_output([TIDY[0], "--version"]),
                     CONFIG.read_bytes(), Path(__file__).read_bytes()])
    chosen = [known.get(os.path.realpath(file)) or
              sys.exit(f"tidy.py: {build} does not compile {file}")
              for file in files]
    with ThreadPoolExecutor(int(jobs)) as pool:
        passed = list(pool.map(
            lambda command: check(command, Path(build), Path(stamps), tool),
            chosen))
    sys.exit(not all(passed))


if __name__ == "__main__":
    main(*sys.argv[1:])
