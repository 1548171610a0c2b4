# SPDX-License-Identifier: GPL-2.0-or-later
"""Hyper-threads, the uncore and last branch records, under Linux."""

import re

import pytest

from machines import named, offered
from samples import check_records, RECORD, SHOW, check_samples, places, symbols

# Read off programs/x86/chain.S.
CHAIN = [("call1", "outer"), ("outer", "inner"), ("leave2", "back2"),
         ("back2", "back1"), ("back1", "over"), ("again", "top")]
SAMPLES = (10 * 300000 + 4) // 100003


@pytest.mark.on(named("pentium4"))
@pytest.mark.slow
def test_both_threads_count_and_sample_at_once(guest):
    rounds = 20_000_000
    guest.build_spin(rounds)
    output = guest.run(
        "cat /sys/devices/system/cpu/cpu0/topology/thread_siblings_list\n"
        "for cpu in 0 1; do taskset -c $cpu perf stat -x, -o stat$cpu "
        "-e instructions:u,branches:u ./spin & done; wait\n"
        f"for cpu in 0 1; do taskset -c $cpu {RECORD} -e instructions:u "
        "-c 100003 -o /run/$cpu ./spin & done; wait\n"
        f"for cpu in 0 1; do {SHOW} -i /run/$cpu >$cpu; done",
        "--smp", 2)
    assert output == "0-1\n"
    for cpu in "01":
        assert guest.stat(f"stat{cpu}") == {"instructions:u": 5 * rounds + 4,
                                            "branches:u": rounds + 1}
        check_samples(guest.machine, places(guest.read(cpu)), rounds, 100003)


def per_package(guest, name):
    rows = [line.split(",") for line in guest.read(name).splitlines()
            if line.startswith("CPU")]
    return [int(row[1]) for row in rows]


@pytest.mark.on(named("nehalem"))
def test_each_package_has_its_uncore(guest):
    """The loop touches 4 KiB a round, which its fault has to clear."""
    rounds = 16384
    stat = "perf stat -x, -a -A"
    guest.build_workload()
    uptimes = guest.run(
        f"cat /proc/uptime; {stat} -o clock -e uncore/clockticks/ sleep 1\n"
        "cat /proc/uptime\n" + "\n".join(
            f"{stat} -o {cpu} -e uncore/qmc_normal_reads_any/ taskset -c {cpu} "
            f"./workload run faults {rounds} 1" for cpu in (0, 1)),
        "--smp", 2, "--qemu-arg=-smp", "--qemu-arg=2,sockets=2,cores=1",
        "--set", "vpmu-hz=1000000")

    # At 1 MHz, for the second of sleep and for no longer than perf took.
    start, end = (float(line.split()[0]) for line in uptimes.splitlines())
    assert all(1e6 <= ticks < (end - start + 0.01) * 1e6
               for ticks in per_package(guest, "clock"))
    lines = rounds * 4096 // 64
    for cpu in 0, 1:
        reads = per_package(guest, str(cpu))
        print(f"{lines} lines on CPU {cpu}: {reads}")
        assert 0.85 < reads[cpu] / lines < 1.25 and reads[1 - cpu] < lines / 10


@pytest.mark.on(named("nehalem"))
@pytest.mark.slow
def test_sandy_bridge_has_an_uncore(guest):
    guest.build_workload()
    guest.run("perf stat -x, -a -A -o out -e uncore_cbox/clockticks/ -e "
              "uncore_arb/event=0x81,umask=1/ ./workload run wide 300000 1",
              "--cpu", "SandyBridge,hypervisor=off")
    ticks, requests = per_package(guest, "out")
    assert ticks > 0 and 0.9 < requests / 300000 < 1.5


def record_chain(guest, *runs):
    """As a real-time task, since Linux wipes the LBR at a context switch."""
    guest.build("x86/chain.S", "-nostdlib", "-DROUNDS=300000")
    guest.run("\n".join(
        f"chrt -f 50 perf record -q -e instructions:u -c 100003 {options} "
        f"-o /run/data ./chain\nperf script -i /run/data -F {fields} >{i}"
        for i, (options, fields) in enumerate(runs)))
    return [guest.read(str(i)) for i in range(len(runs))]


@pytest.mark.on(offered("nehalem", "skylake", "icelake", "sapphire-rapids",
                        "zen4"))
@pytest.mark.slow(but=["skylake"])
def test_branch_records(guest):
    depth = 16 if guest.machine.name in ("nehalem", "zen4") else 32
    every, calls, conditional = record_chain(
        guest, *((f"{option} --switch-events",
                  "brstacksym --show-switch-events")
                 for option in ("-b", "-j any_call,u", "-j cond,u")))
    check_records(every, SAMPLES, CHAIN, depth)
    # Against an erratum, on Nehalem Linux records the jump too, and drops it.
    check_records(calls, SAMPLES, CHAIN[:2],
                  *([10, 11] if guest.machine.name == "nehalem" else [depth]))
    check_records(conditional, SAMPLES, CHAIN[5:], depth)


@pytest.mark.on(offered("skylake", "sapphire-rapids"))
@pytest.mark.slow
def test_call_graph_from_branch_records(guest):
    callers = {"inner": ["outer", "call1"], "leave2": ["outer", "call1"],
               "outer": ["call1"], "back2": ["call1"]}
    leaves, stacks = record_chain(guest, ("--call-graph lbr", "ip,sym -G"),
                                  ("--call-graph lbr", "ip,sym"))
    # perf puts the newest call's target first, in place of the sample's PC.
    seen = {place: symbols(stack.strip("\n"))[1:] for place, stack in
            zip(symbols(leaves), stacks.strip("\n").split("\n\n"))}
    assert len(seen) == 10
    assert seen == {place: callers.get(place, []) for place in seen}


REMAP = """
import mmap, os, time
done = time.monotonic() + 3
child = os.fork()
os.sched_setaffinity(0, [int(child == 0)])
if child:
    config = os.open("/sys/bus/pci/devices/0000:00:1f.2/config", os.O_WRONLY)
    while time.monotonic() < done:
        os.pwrite(config, bytes([0]), 4)
        os.pwrite(config, bytes([2]), 4)
    os.wait()
else:
    hpet = mmap.mmap(os.open("/dev/hpet", os.O_RDONLY), 4096, access=1)
    words, seen = memoryview(hpet).cast("I"), set()
    while time.monotonic() < done:
        seen.update(words[0] for _ in range(100))
    print(*(hex(word >> 16) for word in seen))
"""


@pytest.mark.on(named("skylake"))
@pytest.mark.slow
def test_one_cpu_moves_a_device_while_another_reads_one(guest):
    """The HPET's vendor never changes, whatever becomes of AHCI's BAR."""
    (guest.directory / "remap.py").write_text(REMAP)
    assert guest.run("/usr/bin/python3 remap.py", "--smp", 2) == "0x8086\n"


PROBE = """
import os, struct, sys
msr = os.open("/dev/cpu/0/msr", os.O_RDONLY)
for index in sys.argv[1:]:
    try:
        print(*struct.unpack("Q", os.pread(msr, 8, int(index, 16))))
    except OSError:
        print("fault")
"""


@pytest.mark.on(named("nehalem", "skylake", "epyc"))
@pytest.mark.slow(but=["skylake"])
def test_software_can_probe_the_msrs(guest):
    last, beyond = {"nehalem": ("c4 68f 1a6", "c5 690 1a7 dc0 c0010000"),
                    "skylake": ("c4 69f ddf", "c5 6a0 40 30c 3b0"),
                    "epyc": ("c001020b", "c001020c c0000300 c1 38f")}[
                        guest.machine.name]
    (guest.directory / "probe.py").write_text(PROBE)
    present, absent, (first, second, info) = map(str.split, guest.run("".join(
        f"echo $(/usr/bin/python3 probe.py {indices})\n"
        for indices in (last, beyond, "10 10 ce"))).splitlines())
    assert "fault" not in present and set(absent) == {"fault"}
    assert 0 < int(first) < int(second)
    if guest.machine.name != "epyc":
        bus = {"nehalem": 133.33, "skylake": 100}[guest.machine.name]
        mhz = re.search(r"Detected ([\d.]+) MHz", guest.read("dmesg"))[1]
        assert (int(info) >> 8 & 0xff) * bus == pytest.approx(float(mhz),
                                                              abs=0.6 * bus)


@pytest.mark.on(named("skylake"))
@pytest.mark.parametrize("cycles", [
    "instructions", pytest.param("penalties", marks=pytest.mark.slow)])
@pytest.mark.slow
def test_reference_cycles_are_the_time_stamps_while_not_halted(guest, cycles):
    guest.build_spin(100_000_000)
    stat = "perf stat -x, -a -e ref-cycles,msr/tsc/"
    guest.run(f"{stat} -o busy ./spin\n{stat} -o idle sleep 2",
              "--set", f"vpmu-cycles={cycles}")
    busy, idle = guest.stat("busy"), guest.stat("idle")
    assert busy["ref-cycles"] == pytest.approx(busy["msr/tsc/"], rel=0.2)
    assert idle["ref-cycles"] < idle["msr/tsc/"] / 2


@pytest.mark.on(named("skylake"))
def test_xsave_is_a_load_too(guest):
    guest.build_workload()
    assert guest.run(f"./workload count special2 1000 4:{0x81d0}:u "
                     f"4:{0x82d0}:u").split() == ["1000", "1000"]


@pytest.mark.on(named("skylake"))
@pytest.mark.slow
def test_no_branch_records_without_their_format(guest):
    assert "doesn't support" in guest.run(
        "! perf record -b -o /run/data true 2>&1", "--set", "pdcm=off")


@pytest.mark.on(named("epyc"))
def test_amds_l3_counters_follow_a_stream(guest):
    """64 MiB pass through the L3 once; 1 MiB stays there, but leaves the L2."""
    events = "-e amd_l3/event=4,umask=0xff/ -e l3_comb_clstr_state.request_miss"
    guest.build_workload(["mov N, %rax", "shl $6, %rax", "and $0xfffff, %eax",
                          "mov (MEMORY, %rax), %eax"])
    guest.run(
        f"perf stat -a -x, -o stream {events} taskset 2 ./workload run fill "
        f"{2**20} 1\n"
        f"perf stat -a -x, -o small {events} taskset 1 ./workload run "
        f"generated {2**22} 1", "--smp", 2)
    assert re.search(r"6 +amd_l3 counters detected", guest.read("dmesg"))

    def counts(name):
        return [int(line.split(",")[0])
                for line in guest.read(name).splitlines() if "l3" in line]

    # The kernel clears each page first, and knows it by another address.
    accesses, misses = counts("stream")
    assert 2**20 <= misses <= accesses < 3 * 2**20
    accesses, misses = counts("small")
    assert accesses == pytest.approx(2**22, rel=0.1) and misses < accesses / 10


@pytest.mark.on(offered("epyc", "zen4"))
@pytest.mark.slow
def test_amds_fabric_counts_what_memory_serves(guest):
    """32 MiB are read twice, and fit in no cache.  All is on one channel."""
    name = {"epyc": "dram_channel_data_controller_",
            "zen4": "local_processor_read_data_beats_cs"}[guest.machine.name]
    guest.build("reader.c")
    guest.run("".join(f"perf stat -a -x, -o {passes} -e {name}0,{name}1 "
                      f"./reader 32768 {passes << 19}\n" for passes in (1, 3)))
    once, thrice = (list(guest.stat(file).values()) for file in "13")
    assert thrice[0] - once[0] == pytest.approx(2 << 19, rel=0.1)
    assert thrice[1] == 0
