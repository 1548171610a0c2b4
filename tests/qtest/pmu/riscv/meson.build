# SPDX-License-Identifier: GPL-2.0-or-later

pmu_qtests += { 'riscv64': files('riscv64-test.c') }
