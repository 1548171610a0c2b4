# SPDX-License-Identifier: GPL-2.0-or-later

pmu_qtests += { 'sparc64': files('sparc64-test.c') }
