# SPDX-License-Identifier: GPL-2.0-or-later
"""Linux 7, compiled with our fragments.  "make check-linux7" runs this."""

import pytest

from harness import built
from machines import named
from samples import check_sampler


@pytest.mark.on(named("pentium3", "power9", "ultrasparc3"))
def test_it_counts_and_samples(guest):
    kernel = built("kernel", guest.machine.arch, "trixie-backports")["kernel"]
    guest.build_sampler(2_000_000)
    release, output = guest.run("uname -r; ./sampler 10007 ./spin",
                                "--kernel", kernel).split("\n", 1)
    assert release.startswith("7.")
    check_sampler(guest, output, 2_000_000, 10007)
