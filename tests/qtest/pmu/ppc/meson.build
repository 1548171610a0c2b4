# SPDX-License-Identifier: GPL-2.0-or-later

pmu_qtests += {
  'ppc64': files('ppc64-test.c', 'power-registers.c', 'power-sample.c',
                 'mpc7450.c'),
}
