# SPDX-License-Identifier: GPL-2.0-or-later
"""Debian's rr, which diverges if a single count is off."""

import re

import pytest

from harness import compile_for
from machines import offered

COMMANDS = """
set confirm off
set breakpoint pending on
break exit
continue
delete
break milestone
reverse-continue
print signals
quit
"""


def options_for(machine):
    """
    Linux refuses periods below 32 on any Nehalem, real or not, and Debian 12's
    rr insists on a period of 1.  Debian 13's knows better, and the newest CPUs.
    """
    return ["--package", "rr"] * (
        machine.name in ("nehalem", "sapphire-rapids", "zen4"))


@pytest.mark.on(offered("nehalem", "skylake", "icelake", "sapphire-rapids",
                        "epyc", "zen4"))
@pytest.mark.slow(but=["skylake"])
def test_record_replay_and_reverse(guest):
    compile_for("x86_64", guest.directory / "racy", "-g", "-pthread", "racy.c")
    (guest.directory / "commands").write_text(COMMANDS)
    session = guest.run("rr record ./racy >recorded\n"
                        "rr replay -a >replayed\n"
                        "rr replay <commands 2>&1", *options_for(guest.machine))

    assert "signal 9: " in guest.read("recorded")
    assert guest.read("replayed") == guest.read("recorded")
    # Back at the start, no signal has been counted.
    assert re.search(r"(?s)Breakpoint 1, .*exit.*Breakpoint 2, milestone.*"
                     r"\$1 = 0\n", session), session
