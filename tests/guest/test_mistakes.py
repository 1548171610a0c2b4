# SPDX-License-Identifier: GPL-2.0-or-later
"""Finding a driver's mistakes: the reports, info pmu and gdb."""

import re
import shutil
import subprocess

import pytest

from harness import LIMIT, PROGRAMS, VPMU, built, launch
from machines import named
from models import MODELS, Bench, port_words

# The rule that each function of programs/buggy/ breaks.  The last leaves its
# counter running.
COMMON = {"forgets_enable": "not-enabled", "forgets_mode": "no-mode",
          "forgets_interrupt": "no-interrupt",
          "forgets_to_negate": "period-sign",
          "mistypes_event": "unmodelled-event",
          "forgets_to_stop": "left-running"}
BUGS = {
    "x86": {"wrong_global_bit": "not-enabled",
            "forgets_reload_handler": "not-reloaded",
            "forgets_status_handler": "unacknowledged",
            "forgets_unmask_handler": "masked-lvtpc",
            "one_selector_too_many": "no-register",
            "sets_reserved_bit": "reserved-bits",
            "writes_48_bits": "sign-extension"} | COMMON,
    "ppc": {"negates_as_on_x86": "starts-overflowed",
            "forgets_reload_handler": "not-reloaded",
            "sets_reserved_bit": "reserved-bits"} | COMMON,
    "arm": {"wrong_global_bit": "not-enabled",
            "one_selector_too_many": "no-register"} | COMMON,
}


def build_buggy(guest):
    arch = guest.machine.arch
    source = guest.directory / "driver"
    shutil.copytree(PROGRAMS / "buggy", source)
    (source / "Kbuild").write_text("obj-m := buggy.o\nccflags-y := -g\n")
    parts = built("boot", arch, "modules")
    cross = ["ARCH=powerpc", f"CROSS_COMPILE={parts['cc'][:-3]}"]
    subprocess.check_call(["make", "-s", "-C", parts["kernel_build"],
                           f"M={source}", *cross * (arch == "ppc64le")])


def run_bugs(guest, names, *options):
    return launch("run", guest.machine.name, "--timeout", LIMIT - 10, *options,
                  "--", "sh", "-ec", 'for bug; do insmod driver/buggy.ko '
                  'bug=$bug; rmmod buggy; done', "sh", *names,
                  cwd=guest.directory)


def blamed(errors):
    """Each report's rule, and the first function that it names."""
    return re.findall(r"(?m)^vpmu: ([a-z-]+): .*\nvpmu:     in (.*)$", errors)


@pytest.mark.on(named("skylake", "power9", "cortex-a57"))
@pytest.mark.slow(but=["power9"])
@pytest.mark.without_perf
def test_each_planted_bug_is_reported_with_its_function(guest):
    bugs = BUGS[guest.machine.family]
    build_buggy(guest)
    result = run_bugs(guest, [name.removesuffix("_handler") for name in bugs],
                      "--check=fail")
    assert result.returncode == 123, result.stderr
    assert blamed(result.stderr) == [
        (rule, f"{name} [buggy]") for name, rule in bugs.items()], result.stderr
    assert "complained" not in result.stderr


@pytest.mark.on(named("skylake", "power9", "cortex-a57"))
@pytest.mark.slow(but=["power9"])
@pytest.mark.without_perf
def test_a_correct_driver_passes_and_a_warning_fails(guest):
    build_buggy(guest)
    result = run_bugs(guest, ["correct"], "--check=fail")
    assert (result.returncode, result.stderr) == (0, "")
    for option, status in ("--check=fail", 123), ("--check", 0):
        result = run_bugs(guest, ["warns"], option)
        assert result.returncode == status
        assert re.search(r"WARNING: .* warns(_handler)?\+", result.stderr)


@pytest.mark.on(named("skylake"))
@pytest.mark.slow
def test_reports_in_a_guest_that_repeats(guest):
    build_buggy(guest)
    result = run_bugs(guest, ["forgets_to_stop"], "--check", "--repeatable")
    assert blamed(result.stderr) == [("left-running",
                                      "forgets_to_stop [buggy]")]


@pytest.mark.on(named("skylake"))
@pytest.mark.slow
def test_an_oops_is_shown(guest):
    build_buggy(guest)
    result = launch("run", "skylake", "--check=fail", "--", "sh", "-c",
                    "insmod driver/buggy.ko bug=oopses; true",
                    cwd=guest.directory)
    assert result.returncode == 123
    assert re.search(r"RIP: .*oopses\+", result.stderr)


@pytest.mark.on(named("skylake", "power9", "cortex-a57"))
@pytest.mark.slow
def test_gdb_finds_a_module_and_the_registers(guest):
    register, value = {"x86": ("IA32_PERFEVTSEL0", 0x4000c0),
                       "ppc": ("MMCR1", 0x2000000),
                       "arm": ("PMEVTYPER0_EL0", 0xc0000008)
                       }[guest.machine.family]
    group = "" if guest.machine.family == "x86" else "pmu"
    built("packages", "gdb-multiarch")
    build_buggy(guest)
    run = subprocess.Popen(
        [VPMU, "run", guest.machine.name, "--gdb", "--timeout", str(LIMIT),
         "--", "sh", "-c", "insmod driver/buggy.ko; rmmod buggy;"
         "insmod driver/buggy.ko bug=forgets_mode"], cwd=guest.directory,
        text=True, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
    advice = next(line for line in run.stderr if "waiting for: " in line)
    output = subprocess.check_output(
        advice.split("waiting for: ")[1].strip().replace(
            "gdb", "gdb-multiarch", 1) +
        " -batch -ex 'break forgets_mode' -ex continue -ex 'break measure'"
        f" -ex continue -ex 'info registers {group}' -ex detach",
        shell=True, text=True, timeout=LIMIT)
    assert re.search(r"forgets_mode \(\) at .*driver/\w+\.h:\d+", output)
    assert re.search(f"(?m)^pmu_{register} +{value:#x} ", output)
    assert run.wait(LIMIT) == 0


@pytest.mark.on(named("power9"))
@pytest.mark.without_perf
def test_linux_starts_a_power_counter_overflowed(guest):
    """As it takes a new period while the event runs."""
    (guest.directory / "period.c").write_text("""
        #include <linux/perf_event.h>
        #include <sys/ioctl.h>
        #include <sys/syscall.h>
        #include <unistd.h>
        int main(void)
        {
            struct perf_event_attr attr = { .size = sizeof(attr),
                .config = PERF_COUNT_HW_INSTRUCTIONS,
                .sample_period = 1 << 20 };
            return ioctl(syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0),
                         PERF_EVENT_IOC_PERIOD, &attr.sample_period);
        }""")
    subprocess.check_call([built("boot", "ppc64le")["cc"], "-static", "-o",
                           "period", "period.c"], cwd=guest.directory)
    result = launch("run", "power9", "--check", "--", "./period",
                    cwd=guest.directory)
    assert result.returncode == 0
    assert blamed(result.stderr) == [("starts-overflowed", "power_pmu_start")]


# For the models that have no module above: lines of a record after which a
# counter is silent, with the rule that they break and the monitor's reason.
WAIT = "count user instructions=20000"
SILENT = [
    ("p6", "write EVNTSEL0 0x100c0; WAIT; read PERFCTR0",
     "not-enabled", "EVNTSEL0 lacks EN"),
    ("p6", "write EVNTSEL0 0x4000c0; WAIT; read RDPMC:PERFCTR0",
     "no-mode", "neither USR nor OS"),
    ("p4", "write MSR_CRU_ESCR0 0x4000204; write MSR_IQ_CCCR0 0x38000; WAIT;"
     "read MSR_IQ_COUNTER0", "not-enabled", "lacks ENABLE"),
    ("p4", "write MSR_CRU_ESCR0 0x4000200; write MSR_IQ_CCCR0 0x39000; WAIT;"
     "read MSR_IQ_COUNTER0", "no-mode", "neither USR nor OS"),
    ("p4", "write MSR_CRU_ESCR0 0x4000204; write MSR_IQ_COUNTER0 -99;"
     "write MSR_IQ_CCCR0 0x39000; WAIT", "no-interrupt", "with no interrupt"),
    ("nehalem", "write IA32_FIXED_CTR_CTRL 2; WAIT; read IA32_FIXED_CTR0",
     "not-enabled", "IA32_PERF_GLOBAL_CTRL is clear"),
    ("nehalem", "write MSR_UNCORE_PERFEVTSEL0 0x400f2c; WAIT;"
     "read MSR_UNCORE_PMC0", "not-enabled", "the global control"),
    ("nehalem", "write IA32_PERFEVTSEL0 0x4100fe",
     "unmodelled-event", "is not modelled"),
    ("k7", "write PERFCTR0 1000; write PERFEVTSEL0 0x5100c0",
     "period-sign", f"overflows in {2**48 - 1000}\r"),
    ("k7", "write msr:0xc0010200 0 fault", "no-register", "has no event"),
    ("zen", "write LVTPC 0x400; write PERF_CTR5 -9; write PERF_CTL5 0x5100c0;"
     "WAIT; interrupt; handler; return", "not-reloaded", "instructions"),
    ("zen", "write L3_PERF_CTL0 0x40ff04; WAIT; read L3_PERF_CTR0",
     "not-enabled", "selects no thread"),
    ("perfmon-v2", "write PERF_CNTR_GLOBAL_CTL 0; write PERF_CTL1 0x4100c0;"
     "WAIT; read PERFCTR1", "not-enabled", "PERF_CNTR_GLOBAL_CTL is clear"),
    ("mpc7450", "write MMCR0 0x80000080; WAIT; read PMC1",
     "not-enabled", "MMCR0 has FC"),
    ("mpc7450", "write MMCR0 0x60000080; WAIT; read UPMC1",
     "no-mode", "both FCS and FCP"),
    ("mpc7450", "write PMC1 0x7fffff00; write MMCR0 0x4008080; WAIT; interrupt;"
     "write PENDING 0; write MMCR0 0x4008080; interrupt",
     "not-reloaded", "instructions"),
    ("ultra3", "write PIC 0xffffff00; write PCR 0x14; WAIT; interrupt; handler;"
     "return", "not-reloaded", "instructions"),
    ("niagara2", "write PIC 0xffffff00; write PCR 0xbfc4; WAIT",
     "no-interrupt", "with no interrupt"),
    ("pmuv3", "write PMEVCNTR1_EL0 -9; write PMEVTYPER1_EL0 8;"
     "write PMINTENSET_EL1 2; write PMCNTENSET_EL0 2; write PMCR_EL0 1; WAIT;"
     "interrupt; handler; write PMOVSCLR_EL0 2; return",
     "not-reloaded", "instructions"),
    ("sscofpmf", "write mcountinhibit -1; write mhpmevent3 2; WAIT;"
     "read hpmcounter3", "not-enabled", "its bit of mcountinhibit is set"),
    ("sscofpmf", "write mhpmevent3 0x7c00000000000002; WAIT; read hpmcounter3",
     "no-mode", "inhibited in every mode"),
    ("sscofpmf", "write minstret -99; WAIT",
     "no-interrupt", "with no interrupt"),
    ("sscofpmf", "write mhpmevent3 0x8000000000000002; write mhpmcounter3 -99;"
     "WAIT", "no-interrupt", "with no interrupt"),
    ("sscofpmf", "write mhpmcounter3 1000; write mhpmevent3 2",
     "period-sign", f"overflows in {2**64 - 1000}\r"),
    ("sscofpmf", "write mhpmcounter3 -99; write mhpmevent3 2; WAIT; interrupt;"
     "handler; write mhpmevent3 2; return", "not-reloaded", "instructions"),
    ("sscofpmf", "write mhpmcounter3 -99; write mhpmevent3 2; WAIT; interrupt;"
     "handler; write mhpmcounter3 -99; return; WAIT", "unacknowledged", "OF"),
    ("sscofpmf", "write mcyclecfg 1", "reserved-bits", "cycles"),
    ("sscofpmf-rv32", "write mhpmevent3 0xbad",
     "unmodelled-event", "is not modelled"),
]


@pytest.mark.parametrize("model, lines, rule, reason", SILENT, ids=[
    f"{model}-{rule}" for model, _, rule, _ in SILENT])
def test_a_rule_on_each_model(model, lines, rule, reason, tmp_path):
    with Bench(MODELS[model].words("vpmu-check=on"), tmp_path) as bench:
        lines = lines.replace("WAIT", WAIT.replace("user", bench.user))
        replies = [bench.qtest("pmu-play", 0, line.strip().lower())
                   for line in lines.split(";")]
        assert list(filter(None, replies)) == [f"breaks {rule}"]
        assert reason in bench.monitor("info pmu")


@pytest.mark.parametrize("model, counter, status", [
    ("nehalem", "ia32_pmc0", "ia32_perf_global_status"),
    ("perfmon-v2", "perf_ctr0", "perf_cntr_global_status")])
@pytest.mark.parametrize("reads_status", [False, True])
def test_only_a_driver_that_reads_the_status_must_clear_it(
        model, counter, status, reads_status, tmp_path):
    with Bench(MODELS[model].words("vpmu-check=on"), tmp_path) as bench:
        bench.qtest("pmu-play", 0, "write lvtpc 0x400")
        bench.write(*MODELS[model].arming)
        for line in 2 * ["count user instructions=3", "interrupt", "handler",
                         *[f"read {status} 1"] * reads_status,
                         "write lvtpc 0x400", f"write {counter} -3", "return"]:
            assert "differs" not in bench.qtest("pmu-play", 0, line)
        assert [report["rule"] for report in bench.command(
            "query-pmu-mistakes")] == ["unacknowledged"] * reads_status


def test_a_read_at_once_is_no_mistake(tmp_path):
    with Bench(MODELS["skylake"].words("vpmu-check=on"), tmp_path) as bench:
        for line in ("write ia32_perfevtsel0 0x100c0",
                     "count kernel instructions=100", "read ia32_pmc0 0"):
            assert bench.qtest("pmu-play", 0, line) == ""


def test_a_period_that_was_read_back_may_be_loaded_again(tmp_path):
    """As Linux's watchdog does on sparc64."""
    with Bench(MODELS["ultra3"].words("vpmu-check=on"), tmp_path) as bench:
        for line in ("write pic 0xffffff00", "read pic 0xffffff00",
                     "write pcr 0x14", WAIT.replace("user", bench.user),
                     "interrupt", "handler", "write pic 0xffffff00", "return"):
            assert bench.qtest("pmu-play", 0, line) == ""


@pytest.mark.parametrize("model", MODELS.values(), ids=str)
def test_every_register_shows_what_qtest_reads(model, tmp_path):
    with Bench(model.words(), tmp_path) as bench:
        bench.write(*model.arming)
        pmu, = bench.command("query-pmu")
        names = [register["name"] for register in pmu["registers"]]
        assert len(names) == len(set(names))
        for register in pmu["registers"]:
            if register["space"] != "mark":
                assert int(bench.qtest("pmu-read", 0, register["space"],
                                       register["index"]), 16
                           ) == register["value"], register
        assert all(("event" in counter) != ("reason" in counter)
                   for counter in pmu["counters"])
        assert any(counter["interrupts"] and counter["to-overflow"] == 3
                   for counter in pmu["counters"])


def test_registers_are_decoded(tmp_path):
    with Bench(MODELS["skylake"].words(), tmp_path) as bench:
        bench.write(*MODELS["skylake"].arming)
        assert re.search(r"IA32_PERFEVTSEL0 +0x5100c0 EVENT=0xc0 USR INT EN\r",
                         bench.monitor("info pmu"))


def test_the_root_port_under_qtest(tmp_path):
    time_control, time_low, lane_control, lane_data = 0x10, 0x14, 0x8, 0xc
    with Bench(port_words("check=on") + ["-trace", "dwc_pcie_pmu_inject_*"],
               tmp_path) as bench:
        def write(offset, value):
            assert bench.qtest("pmu-write dwc des", offset, value) == ""

        assert "stopped: TIME_BASED_ANAL_CTL lacks START" in bench.monitor(
            "info pmu")
        write(lane_control, 0x70c020c)
        bench.qtest("pmu-inject dwc 0x70c lane2 7")
        bench.command("pmu-inject-pcie", id="dwc", event=0x70c, lane=2, count=1)
        assert int(bench.qtest("pmu-read dwc des", lane_data), 16) == 8
        assert "event 0x70c lane 2 count 1\n" in bench.output()
        assert "0008  event 0x70c of lane 2" in bench.monitor("info pmu")
        assert bench.qtest("pmu-read dwc des 0x20") == "fault"

        for reads in True, False:
            write(time_control, 0x21000001)
            assert "unread" not in bench.output()
            bench.qtest("pmu-inject dwc 0x21 time 5")
            write(time_control, 0x21000000)
            if reads:
                assert int(bench.qtest("pmu-read dwc des", time_low), 16) == 5
        write(time_control, 0x21000001)
        assert "vpmu check: unread: " in bench.output()
