# SPDX-License-Identifier: GPL-2.0-or-later
"""Floating-point and vector events, as the manuals define them."""

from dataclasses import replace

import pytest

from harness import symbols_of
from machines import named

ROUNDS = 50


def check(guest, codes, instructions, *options):
    """Each instruction is there once more than the last, so no two cancel."""
    guest.build_workload([line for times, text in enumerate(instructions, 1)
                          for line in [text] * times])
    expected = dict.fromkeys(codes, 0)
    for times, events in enumerate(instructions.values(), 1):
        for event in events.split():
            name, _, weight = event.partition("*")
            expected[name] += ROUNDS * times * int(weight or 1)
    assert guest.count("generated", ROUNDS, codes, *options) == expected


@pytest.mark.on(named("skylake"))
def test_intel(guest):
    check(guest, {"sd": 0x1c7, "ss": 0x2c7, "pd": 0x4c7, "ps": 0x8c7,
                  "ypd": 0x10c7, "yps": 0x20c7, "double": 0x15c7}, {
        "mulsd %xmm1, %xmm0": "sd double", "sqrtss %xmm1, %xmm0": "ss",
        "addpd (MEMORY), %xmm0": "pd double", "maxps %xmm1, %xmm0": "ps",
        "vdivpd %ymm1, %ymm2, %ymm0": "ypd double",
        "vrcpps %ymm1, %ymm0": "yps", "haddps %xmm1, %xmm0": "ps",
        "addsubpd %xmm1, %xmm0": "pd double", "dpps $255, %xmm1, %xmm0": "ps*2",
        "vfmadd231sd %xmm1, %xmm2, %xmm0": "sd*2 double*2",
        "vfnmsub132ps %ymm1, %ymm2, %ymm0": "yps*2",
        "xorps %xmm1, %xmm0": "", "cvtsi2sd %eax, %xmm0": "",
        "ucomisd %xmm1, %xmm0": "", "fadd %st(0), %st": ""})


@pytest.mark.on(named("skylake"))
def test_a_million_multiplications_by_name(guest):
    event = "fp_arith_inst_retired.scalar_double:u"
    guest.build_workload(["mulsd %xmm1, %xmm0"])
    guest.run(f"perf stat -x, -o out -e {event} "
              "./workload run generated 1000000 1")
    assert guest.stat("out") == {event: 1000000}


@pytest.mark.on(named("nehalem"))
@pytest.mark.slow
def test_nehalem(guest):
    check(guest, {"x87": 0x110, "any-x87": 0x2c0, "packed": 0x1010,
                  "double": 0x8010, "divides": 0x1840114}, {
        "fmul %st(0), %st": "x87 any-x87", "fchs": "any-x87",
        "fsqrt": "x87 any-x87 divides", "fcmovb %st(0), %st": "any-x87",
        "fidivl (MEMORY)": "x87 any-x87 divides",
        "divpd %xmm1, %xmm0": "packed double divides", "subss %xmm1, %xmm0": "",
        "xor %edx, %edx; div %edi": "divides"})


@pytest.mark.on(named("epyc"))
@pytest.mark.parametrize("cpu", [
    "EPYC", pytest.param("EPYC-Rome", marks=pytest.mark.slow)])
def test_amd(guest, cpu):
    """The first Zen has the four bits twice, for each precision."""
    both = 0x11 if cpu == "EPYC" else 1
    check(guest, {"add": both << 8 | 3, "mul": both << 9 | 3,
                  "div": both << 10 | 3, "mac": both << 11 | 3, "all": 0xff03,
                  "integer": 0xd4}, {
        "mulsd %xmm1, %xmm0": "mul all", "subps %xmm1, %xmm0": "add*4 all*4",
        "vsqrtpd %ymm1, %ymm0": "div*4 all*4",
        "vfmadd231ps %ymm1, %ymm2, %ymm0": "mac*16 all*16",
        "xor %edx, %edx; div %edi": "integer"}, "--cpu", cpu)


@pytest.mark.on(named("epyc"))
def test_an_overflow_by_a_weight_has_no_skid(guest):
    """A round has 1 + 16 + 4 operations, so the places follow by division."""
    guest.build_workload([
        "first: addss %xmm1, %xmm0", "second: vfmadd231ps %ymm1, %ymm2, %ymm0",
        "third: mulps %xmm1, %xmm0", "last: nop"])
    output = guest.run("perf record -q -e rff03:u -c 1009 -o /run/data "
                       "./workload run generated 10000 1\n"
                       "perf script -i /run/data -F ip")
    symbols = symbols_of(guest.directory / "workload")
    after = ["second"] + ["third"] * 16 + ["last"] * 4
    assert [int(address, 16) for address in output.split()] == [
        symbols[after[(n - 1) % 21]] for n in range(1009, 210001, 1009)]


@pytest.mark.on(named("cortex-a57"))
def test_armv8(guest):
    check(guest, {"vfp": 0x75, "ase": 0x74}, {
        "fmul d0, d1, d2": "vfp", "fcmp s0, s1": "vfp", "scvtf d0, x2": "vfp",
        "fadd v0.4s, v1.4s, v2.4s": "ase", "add v0.8b, v1.8b, v2.8b": "ase",
        ".arch armv8-a+crypto; aese v0.16b, v1.16b": "", "ldr q0, [x1]": "",
        "udiv x2, x3, x4": ""})


@pytest.mark.on([replace(*named("cortex-a57"), cpu="max,pauth=off")])
@pytest.mark.slow
def test_armv9(guest):
    check(guest, {"hp": 0x8014, "sp": 0x8018, "dp": 0x801c, "fma": 0x8028,
                  "sve": 0x8006, "scale": 0x80c0, "fixed": 0x80c1}, {
        ".arch armv9-a+fp16; fmul d0, d1, d2": "dp fixed",
        "fmaxnm s0, s1, s2": "sp fixed", "fsqrt h0, h1": "hp fixed",
        "fnmadd d0, d1, d2, d3": "dp fma fixed*2", "fabs d0, d1": "",
        "fsub v0.2s, v1.2s, v2.2s": "sp fixed*2",
        "fdiv v0.2d, v1.2d, v2.2d": "dp fixed*2",
        "fmla v0.4s, v1.4s, v2.4s": "sp fma fixed*8",
        "fmls v0.2d, v1.2d, v2.d[1]": "dp fma fixed*4",
        "fmul s0, s1, v2.s[1]": "sp fixed", "faddp d0, v1.2d": "dp fixed",
        "fadd v0.8h, v1.8h, v2.8h": "hp fixed*8",
        "fsqrt v0.4s, v1.4s": "sp fixed*4", "fcmeq v0.4s, v1.4s, v2.4s": "",
        "mla v0.4s, v1.4s, v2.s[1]": "",
        "fadd z0.d, z1.d, z2.d": "dp sve scale*2",
        "fdiv z0.s, p0/m, z0.s, z1.s": "sp sve scale*4",
        "fmla z0.h, p0/m, z1.h, z2.h": "hp sve scale*16",
        "fmla z0.s, z1.s, z2.s[1]": "sp fma sve scale*8",
        "add z0.s, z1.s, z2.s": "sve"})


@pytest.mark.on([replace(*named("riscv64"), cpu="rv64,v=on,zfh=on")])
@pytest.mark.slow
def test_riscv(guest):
    """A vector's operations count for 128 bits, as SVE's do."""
    double, single = (f"vsetvli a2, zero, e{bits}, m1, ta, ma;"
                      for bits in (64, 32))
    check(guest, {"fp": 0x200, "v": 0x201, "idiv": 0x203, "fdiv": 0x204,
                  "s": 0x205, "d": 0x206, "ws": 0x209, "wd": 0x20a, "h": 0x20b,
                  "fma": 0x21a, "flops": 0x21c, "load": 0x106,
                  "store": 0x107}, {
        ".option arch, +v, +zfh; fmul.d ft0, ft1, ft2": "fp d",
        "fmin.s ft0, ft1, ft2": "fp s", "fsqrt.h ft0, ft1": "fp h fdiv",
        "fnmadd.d ft0, ft1, ft2, ft3": "fp d fma*2", "fneg.d ft0, ft1": "fp",
        "fcvt.d.l ft0, a2": "fp", "fld ft0, (MEMORY)": "load",
        "remuw a2, a3, a4": "idiv", "mulhu a2, a3, a4": "",
        double + "vfadd.vv v1, v2, v3": "v*2 wd flops*2",
        single + "vfmacc.vf v1, ft0, v3": "v*2 ws flops*8",
        "vfsqrt.v v1, v2": "v ws fdiv flops*4", "vfclass.v v1, v2": "v",
        "vrem.vx v1, v2, a2": "v idiv", "vle32.v v1, (MEMORY)": "v load",
        "vsse32.v v1, (MEMORY), zero": "v store"})


@pytest.mark.on(named("power9"))
@pytest.mark.without_perf
def test_power(guest):
    check(guest, {"1": 0x45050, "2": 0x4d052, "4": 0x45052, "8": 0x4d054,
                  "fma": 0x45054, "sp": 0x4505a, "vector": 0x4d058,
                  "divides": 0x4d04e}, {
        ".machine power9; fmul 1, 2, 3": "1", "fdivs 1, 2, 3": "1 sp divides",
        "fnmsub 1, 2, 3, 4": "2 fma", "fmr 1, 2": "", "xssubdp 1, 2, 3": "1",
        "xssqrtsp 1, 2": "1 sp divides", "xsmaxcdp 1, 2, 3": "1",
        "xvmuldp 1, 2, 3": "2 vector", "xvminsp 1, 2, 3": "4 sp vector",
        "xvnmaddmdp 1, 2, 3": "4 fma vector", "xxlor 1, 2, 3": "",
        "xvmaddasp 1, 2, 3": "8 fma sp vector", "vaddfp 1, 2, 3": "4 sp vector",
        "vmaddfp 1, 2, 3, 4": "8 fma sp vector", "xsaddqp 1, 2, 3": "1"})


@pytest.mark.on(named("mpc7450"))
@pytest.mark.without_perf
@pytest.mark.slow
def test_mpc7450(guest):
    check(guest, {"fpu": 0x30e, "vfpu": 0x109}, {
        ".machine altivec; fmul 1, 2, 3": "fpu", "fmr 1, 2": "fpu",
        "vaddfp 1, 2, 3": "vfpu", "vand 1, 2, 3": ""})


@pytest.mark.on(named("ultrasparc3"))
@pytest.mark.without_perf
@pytest.mark.slow
def test_sparc(guest):
    check(guest, {"add": 0x180002, "multiply": 0x270001}, {
        "faddd %f0, %f2, %f4": "add", "fsubs %f0, %f1, %f2": "add",
        "fmuld %f0, %f2, %f4": "multiply", "fsqrts %f0, %f1": "multiply",
        "fmovd %f0, %f2": ""})
