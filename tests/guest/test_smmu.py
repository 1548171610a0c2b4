# SPDX-License-Identifier: GPL-2.0-or-later
"""The SMMU's counter group, under Linux."""

import pytest

from machines import offered
from models import MODELS
from test_arm import run

# The disk's stream is its PCI address.
DISK, PAGES = 0x18 << 3, 4096


@pytest.mark.on(offered("neoverse-n2"))
@pytest.mark.parametrize("distro", [
    "trixie", pytest.param("trixie-backports", marks=pytest.mark.slow)])
@pytest.mark.slow(but=["neoverse-n2"])
def test_a_read_shows_for_its_stream_only(guest, distro):
    """
    Each page is mapped anew, and so misses once, in a walk of four levels.  So
    does a little of each request besides its data.
    """
    streams = {"own": f"{DISK}", "next": f"{DISK + 1}",
               "span": f"{DISK + 3},filter_span=1",
               "other-span": f"{DISK + 11},filter_span=1"}
    events = "transaction", "tlb_miss", "trans_table_walk_access"
    guest.run("".join(
        f"perf stat -a -x, -o {name} " + " ".join(
            f"-e smmuv3_pmcg/{event},filter_enable=1,filter_stream_id={stream},"
            f"name={event}/" for event in events) +
        " dd if=/dev/vda of=/dev/null bs=1M iflag=direct "
        f"count={PAGES // 256}\n"
        for name, stream in streams.items()), "--distro", distro,
        "--check=fail")
    for name in "own", "span":
        transactions, misses, reads = map(guest.stat(name).get, events)
        assert PAGES <= misses < 1.1 * PAGES
        assert transactions >= misses and reads == 4 * misses
    for name in "next", "other-span":
        assert guest.stat(name) == dict.fromkeys(events, 0)


@pytest.mark.on(offered("neoverse-n2"))
@pytest.mark.slow
def test_the_driver_extends_a_counter_by_its_interrupt(guest):
    """A cycle is a nanosecond, so 32 bits last for 4.3 s."""
    guest.run("perf stat -a -x, -o stat -e smmuv3_pmcg/cycles,name=cycles/,"
              "duration_time sleep 5")
    counts = guest.stat("stat")
    assert counts["cycles"] == pytest.approx(counts["duration_time"], rel=0.05)


@pytest.mark.parametrize("options, cause", [
    ([], "add iommu=smmuv3"),
    (["-M", "iommu=smmuv3", "-device", "smmuv3-pmcg"], "group already")])
def test_a_group_needs_an_smmu_of_its_own(options, cause):
    result = run(MODELS["pmuv3"].words() + [*options, "-device", "smmuv3-pmcg"])
    assert result.returncode == 1 and cause in result.stderr
