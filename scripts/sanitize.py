# SPDX-License-Identifier: GPL-2.0-or-later
"""Recompile an emulator's overlay objects with sanitizers, and relink it.

usage: sanitize.py BUILD OUTPUT EMULATOR JOBS LOCK
"""

import fcntl
import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FLAGS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all",
         "-fno-omit-frame-pointer", "-O1", "-g1", "-Wno-error",
         "-static-libasan", "-static-libubsan"]


def compile_again(build: Path, output: Path, rule: dict[str, str]) -> None:
    old, new = build / rule["output"], output / rule["output"]
    if new.exists() and new.stat().st_mtime > old.stat().st_mtime:
        return
    new.parent.mkdir(parents=True, exist_ok=True)
    partial = new.with_suffix(".partial")
    words = shlex.split(rule["command"])
    words[words.index("-o") + 1] = str(partial)
    words[words.index("-MF") + 1] = str(new.with_suffix(".d"))
    print(rule["file"], flush=True)
    subprocess.check_call(words + FLAGS, cwd=build)
    partial.rename(new)


def main(build: Path, output: Path, name: str, jobs: int, lock: Path) -> None:
    rules = {rule["output"]: rule for rule in json.loads(
        subprocess.check_output(["ninja", "-C", build, "-t", "compdb", "-x"]))}
    link = shlex.split(rules[name]["command"])
    # The overlay's files are links into the checkout.
    ours = [word for word in link if word.endswith(".o") and
            (build / rules[word]["file"]).is_symlink()]
    if not ours:
        sys.exit(f"{name} has no object of the overlay")
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(lambda word: compile_again(build, output, rules[word]),
                      ours))

    link = [str(output / word) if word in ours else word for word in link]
    link[link.index("-o") + 1] = str(output / f"{name}.new")
    with lock.open("w") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        subprocess.check_call(link + FLAGS, cwd=build)
    (output / f"{name}.new").rename(output / name)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], int(sys.argv[4]),
         Path(sys.argv[5]))
