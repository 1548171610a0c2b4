# SPDX-License-Identifier: GPL-2.0-or-later
"""The inline jump cache must never lead to a stale TB, or to the wrong one."""

import pytest

from harness import parse
from machines import offered

# As in programs/stale-code.c.
ROUND_COUNT, CALL_COUNT = 50, 20
CASES = "modified", "remapped", "protected", "forked", "cross-modified"


@pytest.mark.on(offered("pentium3", "nehalem", "cortex-a57", "neoverse-n2",
                        "power9", "mpc7450", "riscv64"))
@pytest.mark.without_perf
@pytest.mark.slow(but=["nehalem", "power9"])
def test_a_call_reaches_the_present_code(guest):
    """
    QEMU also traces each miss at which a target had predicted the wrong flags.
    That covers all the code of the boot.
    """
    machine = guest.machine
    has_breakpoints = machine.family in ("x86", "arm")
    guest.build("stale-code.c", "-pthread")
    output = guest.run(
        "./stale-code" + " breakpoint" * has_breakpoints,
        "--smp", machine.cpus, "--qemu-arg=-trace",
        "--qemu-arg=pmu_jump_cache_mismatch", "--qemu-arg=-D",
        "--qemu-arg=qemu.log")

    call_count = ROUND_COUNT // 2 * CALL_COUNT
    expected = {case: [call_count * (1 + 100)] for case in CASES}
    if has_breakpoints:
        expected["breakpoint"] = [call_count]
    assert parse(output) == expected
    assert guest.read("qemu.log") == ""
