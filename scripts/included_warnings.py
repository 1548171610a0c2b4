# SPDX-License-Identifier: GPL-2.0-or-later
"""Fail on a compiler warning in those of our files that QEMU's files include.

usage: included_warnings.py BUILD FILE...

Each FILE is a path in QEMU's tree.  QEMU's files are compiled without -Werror,
which would otherwise leave our .c.inc files unchecked.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from tidy import get_compile_commands

WARNING_PATTERN = re.compile(r"(?m)^([^:\n]+):\d+:\d+: warning: .*$")


def main(build: Path, files: list[str]) -> None:
    commands = get_compile_commands(build)
    warnings = []
    for file in files:
        command = commands[os.path.realpath(build / "../src" / file)]
        result = subprocess.run(
            [*command, "-fsyntax-only", "-fdiagnostics-plain-output"],
            cwd=build, capture_output=True, text=True)
        if result.returncode:
            sys.exit(result.stderr)
        # The overlay's files are links into the checkout.
        warnings += [match[0] for match in WARNING_PATTERN.finditer(
            result.stderr) if (build / match[1]).is_symlink()]
    if warnings:
        sys.exit("\n".join(warnings))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
